// Plain JavaScript, so that no loader's start-up is counted in a baseline.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const [which, ...paths] = process.argv.slice(2);
const jsonLines = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

if (which === "remark") {
  const { unified } = await import("unified");
  const parser = unified().use((await import("remark-parse")).default);
  for (const name of readdirSync(paths[0]).filter((name) => name.startsWith("CHANGELOG-"))) {
    parser.parse(readFileSync(join(paths[0], name), "utf8"));
  }
} else if (which === "yaml") {
  (await import("js-yaml")).loadAll(readFileSync(paths[0], "utf8"));
} else {
  const index = new (await import("minisearch")).default({ fields: ["text"] });
  // One document per PR; a note without one stands for itself.
  const texts = new Map(jsonLines(paths[0]).map(({ prs, text }) => [prs[0] ?? text, text]));
  index.addAll([...texts.values()].map((text, id) => ({ id, text })));
  for (const question of readFileSync(paths[1], "utf8").trim().split("\n")) {
    const started = performance.now();
    index.search(question);
    console.log(JSON.stringify({ ms: performance.now() - started }));
  }
}
