import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { FORMAT } from "../src/sync/format.js";
import { fingerprint, RECORD, recordedFingerprints } from "./format.js";

const { values } = parseArgs({ options: { same: { type: "boolean" } } });
const recorded = recordedFingerprints();
const current = await fingerprint();

if (FORMAT in recorded && recorded[FORMAT] !== current && !values.same) {
  console.error(
    `Format ${FORMAT} is recorded with other rules or output. Raise FORMAT in src/sync/format.ts, or add "-- --same" if no release has that format yet or the change cannot alter what is derived.`,
  );
  process.exit(1);
}
writeFileSync(RECORD, `${JSON.stringify({ ...recorded, [FORMAT]: current }, null, 2)}\n`);
console.log(`Recorded format ${FORMAT}.`);
