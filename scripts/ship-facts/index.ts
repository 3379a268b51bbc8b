import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { SHIPPED_FILE, type ShippedFacts } from "../../src/projects/shipped.js";
import { IN_MEMORY } from "../../src/store/url.js";
import { openCatalogs } from "../support.js";
import { packCatalog, printFacts } from "./pack.js";

// `--as-of YYYY-MM-DD` is for a mirror that was written before today.
const { values } = parseArgs({ options: { "as-of": { type: "string" } } });
const last: ShippedFacts = JSON.parse(readFileSync(SHIPPED_FILE, "utf8"));
const [catalog] = await openCatalogs(IN_MEMORY);
const facts = packCatalog(catalog, new Date().toISOString().slice(0, 10));
// The same releases, derived again, are no newer than they were.
facts.date = values["as-of"] ?? (facts.releases.length === last.releases.length ? last.date : facts.date);
writeFileSync(SHIPPED_FILE, printFacts(facts));
console.log(
  `Wrote ${facts.subjects.length} subjects, up to ${facts.releases[0].version}, as of ${facts.date}.`,
);
