import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { ADDON_TABLE } from "../../src/assessment/addons/table.js";
import { messageOf } from "../../src/base/errors.js";
import { type AddonFacts, mergeAddonFacts } from "../../src/model/addon.js";
import { addonCveDocuments } from "../../src/projects/addons/cves.js";
import { addonDocuments } from "../../src/projects/addons/documents.js";
import { goIndex } from "../../src/projects/kubernetes/tables/cve-ranges.js";
import type { SourceDocument } from "../../src/projects/source.js";
import { createFetcher } from "../../src/sync/fetcher/index.js";
import { PAGES, UNLISTED_APIS } from "./pages.js";

const fetcher = createFetcher({ mirror: process.env.SIGWATCH_MIRROR });
const { readOn: _, ...earlier } = existsSync(ADDON_TABLE)
  ? JSON.parse(readFileSync(ADDON_TABLE, "utf8"))
  : {};
let table: Partial<AddonFacts> = mergeAddonFacts(earlier, { addonApis: UNLISTED_APIS });

/** A source that cannot be read keeps its earlier rows, and fails the run. */
async function read(url: string, factsIn: (body: string) => object | undefined) {
  try {
    const facts = factsIn((await fetcher.fetch({ url }))?.body.replaceAll("\r\n", "\n") ?? "") ?? {};
    if (Object.values(facts).flat().length === 0)
      throw new Error("It gives no rows, so its form may have changed.");
    table = mergeAddonFacts(table, facts);
    return facts;
  } catch (error) {
    console.error(`${url}: ${messageOf(error)}`);
    process.exitCode = 1;
    return {};
  }
}

const readDocument = (document: SourceDocument) =>
  read(document.url, (body) => document.read(body, {}).facts);

for (const page of PAGES) {
  const url = `https://github.com/${page.path.replace(/^[^/]+\/[^/]+/, "$&/blob")}`;
  await read(`https://raw.githubusercontent.com/${page.path}`, (body) => page.read(body, url));
}
// What `sync` refreshes comes last, as it does in the running program.
for (const document of [...addonDocuments, ...addonCveDocuments(await readDocument(goIndex))])
  await readDocument(document);
await fetcher.close();

const lists = Object.entries(table).map(([name, rows]) => {
  const lines = rows
    .map((row) => JSON.stringify(row))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  return `"${name}":[\n${lines.join(",\n")}\n]`;
});
const readOn = process.argv[2] ?? new Date().toISOString().slice(0, 10);
writeFileSync(ADDON_TABLE, `{"readOn":"${readOn}",\n${lists.join(",\n")}}\n`);
