import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));

/** What each folder may import besides itself, base/ and model/. */
const ALLOWED = {
  base: [],
  model: [],
  derive: [],
  projects: ["derive"],
  store: [],
  question: ["derive"],
  search: ["question", "derive"],
  sync: ["projects", "derive", "store", "search"],
  inventory: [],
  reply: [],
  delivery: ["store", "reply"],
  features: ["question", "search", "inventory", "store", "reply", "delivery"],
  server: ["projects", "sync", "search", "inventory", "store", "features", "reply", "delivery"],
  adapters: [
    "projects",
    "sync",
    "question",
    "search",
    "inventory",
    "store",
    "features",
    "reply",
    "delivery",
    "server",
  ],
  cli: ["adapters"],
};

const HOMES = {
  "@slack/": ["adapters"],
  kysely: ["store"],
  pg: ["store"],
  libsql: ["store"],
  minisearch: ["search"],
};

const imports = readdirSync(SOURCE, { recursive: true })
  .filter((file) => file.endsWith(".ts"))
  .flatMap((file) =>
    [...readFileSync(join(SOURCE, file), "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(
      ([, target]) => ({ file, folder: file.split(sep)[0], target }),
    ),
  );

it("imports point one way", () => {
  const wrong = imports.filter(({ file, folder, target }) => {
    if (!target.startsWith(".")) return false;
    const to = relative(SOURCE, join(SOURCE, dirname(file), target)).split(sep)[0];
    return ![folder, "base", "model", ...ALLOWED[folder]].includes(to);
  });
  expect(imports.length).toBeGreaterThan(100);
  expect(wrong).toEqual([]);
});

it("keeps each large library in its own folder", () => {
  const strays = imports.filter(({ folder, target }) =>
    Object.entries(HOMES).some(
      ([name, homes]) =>
        (name.endsWith("/") ? target.startsWith(name) : target === name) && !homes.includes(folder),
    ),
  );
  expect(strays).toEqual([]);
});
