import { readFileSync, writeFileSync } from "node:fs";
import { FIELDS_FILE, lastMinorOfFields } from "../../../src/model/fields.js";
import { isMinor } from "../../../src/model/versions.js";
import { HISTORY_FILE, readHistory } from "../../../src/projects/kubernetes/history.js";
import { minorsFrom } from "../pages.js";
import { fieldTable } from "../rows/fields.js";
import { withPublished } from "../rows/published.js";
import { schemasOf } from "./schemas.js";

const OLDEST = "1.20";

const [newest = lastMinorOfFields()] = process.argv.slice(2);
if (!isMinor(newest) || !(Number(newest.slice(2)) >= Number(lastMinorOfFields().slice(2)))) {
  console.error(
    `"${newest}" is not a minor from ${lastMinorOfFields()} on. Give the newest, as in: npm run history:types -- 1.38`,
  );
  process.exit(2);
}

const head = `# The fields of Kubernetes' kinds and config files. \`npm run history:types\` writes this file: see docs/facts.md.
# Minors: ${OLDEST}..${newest}
#
# A type's line is followed by its members, indented. A type can be:
#   kind 1.21..1.37    what a document's apiVersion and kind name, and the minors that have the type
#   config 1.22..1.36  the same, for a file that a program reads
#   strict=1.31        that program refuses unknown fields from this minor on
#   values             a closed list of values, of which only those that differ between minors are given
# A member is followed by:
#   >Type              its type, after [] for a list and {} for a map
#   +1.25, -1.31       the minors in which it came and went
#   dropped=A,B        what happens to it while one of these gates is off; also refused=
#   harmless=100ms     the value that needs no gate
#   deprecated         the history table or a release note may say more
`;

const all = minorsFrom(OLDEST, newest).map(schemasOf);
const history = withPublished(readFileSync(HISTORY_FILE, "utf8"), all);
const fields = fieldTable(all, readHistory(history));
writeFileSync(HISTORY_FILE, history);
writeFileSync(FIELDS_FILE, head + fields);
console.log(`${fields.match(/^ /gm)?.length} fields and values. Read the difference before you commit it.`);
