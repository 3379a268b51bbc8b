import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { FORMAT } from "../src/sync/format.js";
import { fingerprint, RECORD, recordedFingerprints } from "./format.js";

const { values } = parseArgs({ options: { same: { type: "boolean" } } });
const recorded = recordedFingerprints();
const current = await fingerprint();

if (FORMAT in recorded && recorded[FORMAT] !== current && !values.same) {
  console.error(
    `Format ${FORMAT} is recorded with other output. Raise FORMAT in src/sync/format.ts, or add "-- --same" if no release has that format yet or only the sample changed.`,
  );
  process.exit(1);
}
writeFileSync(RECORD, `${JSON.stringify({ ...recorded, [FORMAT]: current }, null, 2)}\n`);
console.log(`Recorded format ${FORMAT}.`);
