import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { WEIGHTS } from "../../src/search/weights.js";
import { IN_MEMORY } from "../../src/store/store.js";
import { questionSets } from "../eval/question-sets.js";
import { corpusFolder, openShelves } from "../support.js";
import { leaveOutSections } from "./glossary.js";
import { choicesIn, fitWeights, leaveOutSignals } from "./weights.js";

const HEADER = "/** Written by `npm run fit`: what each signal adds to a log-odds. */";

const { values } = parseArgs({ options: { "leave-out": { type: "boolean" } } });
const questions = Object.values(questionSets(corpusFolder()).tuned).flat();
const [shelf] = await openShelves(IN_MEMORY);

if (values["leave-out"]) {
  const { order, answer } = await choicesIn(shelf, questions);
  leaveOutSignals(order);
  leaveOutSignals(answer);
  await leaveOutSections(shelf, questions);
} else {
  await fitWeights(shelf, questions);
  const literal = JSON.stringify(WEIGHTS, null, 2)
    .replaceAll('"', "")
    .replace(/(?<=[\d}])\n/g, ",\n");
  writeFileSync(
    new URL("../../src/search/weights.ts", import.meta.url),
    `${HEADER}\nexport const WEIGHTS = ${literal};\n`,
  );
  console.log(WEIGHTS);
}
