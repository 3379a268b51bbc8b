import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));

/** What each folder may import besides itself, base/ and model/: only folders that stand above it here. */
const ALLOWED = {
  base: [],
  model: [],
  derive: [],
  projects: ["derive"],
  store: ["derive"],
  question: [],
  search: ["question"],
  sync: ["projects", "derive", "store"],
  inventory: [],
  reply: [],
  assessment: ["reply"],
  delivery: ["store", "reply"],
  fleet: ["store", "assessment", "reply"],
  notifications: ["fleet", "store", "assessment", "reply", "delivery"],
  features: [
    "fleet",
    "question",
    "search",
    "inventory",
    "store",
    "assessment",
    "reply",
    "delivery",
    "notifications",
  ],
  server: [
    "projects",
    "sync",
    "question",
    "search",
    "inventory",
    "store",
    "assessment",
    "reply",
    "delivery",
    "notifications",
    "features",
  ],
  adapters: [
    "projects",
    "sync",
    "question",
    "search",
    "inventory",
    "store",
    "assessment",
    "reply",
    "delivery",
    "notifications",
    "features",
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

const files = readdirSync(SOURCE, { recursive: true })
  .filter((file) => file.endsWith(".ts"))
  .map((file) => ({ file, text: readFileSync(join(SOURCE, file), "utf8") }));

const imports = files.flatMap(({ file, text }) =>
  [...text.matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, target]) => ({
    file,
    folder: file.split(sep)[0],
    target,
  })),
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

it("lets no feature import another", () => {
  const featureOf = (file: string) => /^features\/([^/]+)\//.exec(file.replaceAll(sep, "/"))?.[1];
  const between = imports
    .filter(({ target }) => target.startsWith("."))
    .map(({ file, target }) => ({ file, from: featureOf(file), to: featureOf(join(dirname(file), target)) }))
    .filter(({ from, to }) => from && to);
  expect(between.length).toBeGreaterThan(10);
  expect(between.filter(({ from, to }) => from !== to)).toEqual([]);
});

it("allows no circle of folders", () => {
  const order = Object.keys(ALLOWED);
  const upwards = order.flatMap((folder, level) =>
    ALLOWED[folder].filter((to) => order.indexOf(to) >= level).map((to) => `${folder} → ${to}`),
  );
  expect(upwards).toEqual([]);
});

it("has no circle of files, even through types alone", () => {
  let edges = imports
    .filter(({ target }) => target.startsWith("."))
    .map(({ file, target }) => [file, join(dirname(file), target).replace(/\.js$/, ".ts")]);
  // An import at the end of a chain is in no circle. Dropping those again and again leaves only circles.
  for (let before = 0; before !== edges.length; ) {
    before = edges.length;
    const [importers, imported] = [0, 1].map((end) => new Set(edges.map((edge) => edge[end])));
    edges = edges.filter(([from, to]) => imported.has(from) && importers.has(to));
  }
  expect(edges.map((edge) => edge.join(" → "))).toEqual([]);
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

it("asks outside projects/ what a project declares, and never which one it is", () => {
  const signs = [
    /"kubernetes"|== "SIG"|github\.com\/kubernetes\/|projects\/kubernetes\//,
    /\b(?:project\.(?:name|title)|groupNoun|groupPrefix) [!=]== ["`A-Z]/,
  ];
  const asking = files
    .filter(({ file }) => !file.startsWith(`projects${sep}`))
    .flatMap(({ file, text }) => text.split("\n").map((line) => `${file}: ${line.trim()}`))
    .filter((line) => signs.some((sign) => sign.test(line)));
  expect(asking).toEqual([`${join("server", "settings.ts")}: export const DEFAULT_SOURCES = "kubernetes";`]);
});
