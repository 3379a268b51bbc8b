import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));

/** What each folder may import besides itself and notes/. cli/ and config.ts may import anything. */
const ALLOWED = {
  notes: [],
  changelog: [],
  sources: ["changelog"],
  store: [],
  search: [],
  sync: ["sources", "store", "search"],
  lifecycle: [],
  reply: ["lifecycle"],
  notify: ["store", "lifecycle", "reply"],
  chat: ["search", "lifecycle", "notify", "reply", "store"],
  slack: ["chat", "reply", "notify"],
  terminal: ["chat", "reply", "notify"],
};

const HOMES = {
  "@slack/": ["slack"],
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
    if (!target.startsWith(".") || folder === "cli" || folder === "config.ts") return false;
    const to = relative(SOURCE, join(SOURCE, dirname(file), target)).split(sep)[0];
    return ![folder, "notes", ...ALLOWED[folder]].includes(to);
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
