import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { WEIGHTS } from "../../src/search/weights.js";
import { IN_MEMORY } from "../../src/store/store.js";
import { questionSets } from "../eval/question-sets.js";
import { corpusFolder, openCatalogs } from "../support.js";
import { leaveOutSections } from "./glossary.js";
import { choicesIn, fitWeights, leaveOutSignals } from "./weights.js";

const HEADER = "/** Written by `npm run fit`: what each signal adds to a log-odds. */";

const { values } = parseArgs({ options: { "leave-out": { type: "boolean" } } });
const questions = Object.values(questionSets(corpusFolder()).tuned).flat();
const [catalog] = await openCatalogs(IN_MEMORY);

if (values["leave-out"]) {
  const { order, answer } = await choicesIn(catalog, questions);
  leaveOutSignals(order);
  leaveOutSignals(answer);
  await leaveOutSections(catalog, questions);
} else {
  await fitWeights(catalog, questions);
  const literal = JSON.stringify(WEIGHTS, null, 2)
    .replaceAll('"', "")
    .replace(/(?<=[\d}])\n/g, ",\n");
  writeFileSync(
    new URL("../../src/search/weights.ts", import.meta.url),
    `${HEADER}\nexport const WEIGHTS = ${literal};\n`,
  );
  console.log(WEIGHTS);
}
