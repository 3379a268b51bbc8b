import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { newestReleases } from "../../src/model/minors.js";
import { SHIPPED_FILE, shippedCatalog } from "../../src/projects/shipped.js";
import { IN_MEMORY } from "../../src/store/url.js";
import { openCatalogs } from "../support.js";
import { packCatalog, printFacts } from "./pack.js";

// `--as-of YYYY-MM-DD` is for a mirror that was written before today.
const { values } = parseArgs({ options: { "as-of": { type: "string" } } });
const [catalog] = await openCatalogs(IN_MEMORY);
const last = shippedCatalog();
// The same releases, derived again, are no newer than they were.
const isSame = `${[...newestReleases(catalog)]}` === `${[...newestReleases(last)]}`;
const date =
  values["as-of"] ?? (isSame ? last.shippedAsOf : undefined) ?? new Date().toISOString().slice(0, 10);
const facts = packCatalog(catalog, date);
writeFileSync(SHIPPED_FILE, printFacts(facts));
console.log(`Wrote ${facts.subjects.length} subjects, up to ${facts.releases[0].version}, as of ${date}.`);
