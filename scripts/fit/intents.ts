import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { groupBy, sum, unique } from "../../src/base/collections.js";
import type { Catalog } from "../../src/model/catalog.js";
import { Classifier, featuresOf, MODEL_FILE, type Model } from "../../src/question/classifier.js";
import { RULES } from "../../src/question/intents.js";
import { readMessage } from "../../src/question/message.js";
import { plainQuestion } from "../../src/question/paste.js";
import { wordsIn } from "../../src/question/sentence.js";

/** `intents` are those that would be right. The words of its topic stand in [brackets]. */
interface Example {
  text: string;
  intents: string[];
  /** It is from a set of search questions, which marks no topic and so teaches no words. */
  isBorrowed?: boolean;
}

const INTENTS = Object.keys(RULES);
const EPOCHS = 40;
const STEP = 2;
const RIDGE = 0.0003;
const SMALLEST_WEIGHT = 0.25;
const FOLDS = 5;
/** People add such words to any request, so every example is also learned with them. */
const OPENINGS = [
  "hey",
  "hi ,",
  "hello",
  "ok",
  "so",
  "btw",
  "please",
  "pls",
  "quick question :",
  "thanks .",
  "sorry ,",
  "hey bot ,",
];
const ENDINGS = ["please", "pls", "thanks", ", thank you", "thx", "?", ".", "!", "?"];
const SMALL_TALK = ["greeting", "thanks", "remark"];
/** How often a word is learned as one that no example has, and how often an opening or an ending is added. */
const CHANCE = { unknown: 0.08, padded: 0.15 };

const linesOf = (path: string) =>
  readFileSync(new URL(path, import.meta.url), "utf8")
    .split("\n")
    .filter((line) => line.trim() && !line.startsWith("#"));

export const ownExamples = (): Example[] =>
  INTENTS.flatMap((intent) =>
    linesOf(`../../assets/intents/${intent}.txt`).map((text) => ({ text, intents: [intent] })),
  );

export const hashOf = (examples: Example[]) =>
  createHash("sha256").update(JSON.stringify(examples)).digest("hex").slice(0, 16);

/** The questions that search and availability are tuned on. Those that are set aside stay out. */
function borrowedExamples(): Example[] {
  return ["questions", "reworded", "short", "unanswerable", "availability"].flatMap((name) =>
    linesOf(`../eval/own-${name}.jsonl`).map((line) => {
      const { q, gate } = JSON.parse(line);
      const intents = gate
        ? ["availability"]
        : ["search", "availability", ...(name === "unanswerable" ? SMALL_TALK : [])];
      return { text: q, intents, isBorrowed: true };
    }),
  );
}

/** A seeded generator, so that the same examples give the same model. */
function randomFrom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function wordsByIntent(examples: Example[]): Model["words"] {
  const own = groupBy(
    examples.filter(({ isBorrowed }) => !isBorrowed),
    ({ intents }) => intents[0],
  );
  const wordsOf = ({ text }: Example) =>
    wordsIn(text.toLowerCase().replace(/\[.*?\]|'s\b|'/g, "")).filter((word) => !/\d/.test(word));
  return Object.fromEntries(
    INTENTS.map((intent) => [intent, unique((own.get(intent) ?? []).flatMap(wordsOf)).sort()]),
  );
}

const tokensOf = (catalog: Catalog, text: string, reader: Classifier) =>
  readMessage(catalog, plainQuestion(text.replace(/[[\]]/g, "")), [], reader).tokens;

/** Softmax regression by stochastic gradient descent. The features are too many for the Newton steps of regression.ts. */
export function fitIntents(catalog: Catalog, examples: Example[]): Omit<Model, "hash"> {
  const words = wordsByIntent(examples);
  const reader = new Classifier({ hash: "", words, weights: {} });
  const symbolsOf = (text: string) => reader.symbolsIn(catalog, tokensOf(catalog, text, reader));
  const rows = examples.map(({ text, intents }) => ({ symbols: symbolsOf(text), intents }));
  const [openings, endings] = [OPENINGS.map(symbolsOf), ENDINGS.map(symbolsOf)];
  // A pair of words that one example has would only memorise it, and such pairs are most of all.
  const counts = groupBy(
    rows.flatMap(({ symbols }) => featuresOf(symbols)),
    (feature) => feature,
  );
  const isLearned = (feature: string) => feature.startsWith("=") || (counts.get(feature)?.length ?? 0) > 1;
  const random = randomFrom(1);
  const perhapsOneOf = (choices: string[][]) =>
    random() < CHANCE.padded ? choices[Math.floor(random() * choices.length)] : [];
  const weights = new Map<string, Float64Array>();
  const weightsOf = (feature: string) =>
    weights.get(feature) ??
    (weights.set(feature, new Float64Array(INTENTS.length)).get(feature) as Float64Array);

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const step = STEP * (1 - epoch / EPOCHS);
    const shuffled = rows.map((row) => ({ row, order: random() })).sort((a, b) => a.order - b.order);
    for (const {
      row: { symbols, intents },
    } of shuffled) {
      const blurred = symbols.map((symbol) =>
        symbols.length > 3 && /^[a-z]/.test(symbol) && random() < CHANCE.unknown ? "<word>" : symbol,
      );
      const padded = SMALL_TALK.includes(intents[0])
        ? blurred
        : [...perhapsOneOf(openings), ...blurred, ...perhapsOneOf(endings)];
      const all = featuresOf(padded);
      const features = all.filter(isLearned).map(weightsOf);
      const scale = 1 / Math.sqrt(all.length);
      const powers = INTENTS.map((_, at) =>
        Math.exp(scale * features.reduce((odds, own) => odds + own[at], 0)),
      );
      const right = powers.map((power, at) => (intents.includes(INTENTS[at]) ? power : 0));
      const [total, totalRight] = [sum(powers), sum(right)];
      for (const own of features)
        for (let at = 0; at < own.length; at++)
          own[at] += step * (scale * (right[at] / totalRight - powers[at] / total) - RIDGE * own[at]);
    }
  }

  const kept = [...weights].map(([feature, own]) => {
    const large = INTENTS.map((intent, at) => [intent, Number(own[at].toFixed(1))] as const).filter(
      ([, weight]) => Math.abs(weight) > SMALLEST_WEIGHT,
    );
    return [feature, large] as const;
  });
  const entries = kept.filter(([, large]) => large.length > 0).sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    words,
    weights: Object.fromEntries(entries.map(([feature, large]) => [feature, Object.fromEntries(large)])),
  };
}

export function writeIntentModel(catalog: Catalog): void {
  const examples = ownExamples();
  const model = { hash: hashOf(examples), ...fitIntents(catalog, [...examples, ...borrowedExamples()]) };
  writeFileSync(MODEL_FILE, `${JSON.stringify(model).replace(/(?<=[}\]],)(?=")/g, "\n")}\n`);
  console.log(
    `${examples.length} examples of ${INTENTS.length} intents, ${Object.keys(model.weights).length} features`,
  );
}

/** Reads each example with a model that was fitted without it, and prints those that it misreads. */
export function crossValidateIntents(catalog: Catalog): void {
  const examples = [...ownExamples(), ...borrowedExamples()];
  const misses = Array.from({ length: FOLDS }, (_, fold) => {
    const reader = new Classifier({
      hash: "",
      ...fitIntents(
        catalog,
        examples.filter((_, at) => at % FOLDS !== fold),
      ),
    });
    return examples
      .filter((_, at) => at % FOLDS === fold)
      .flatMap(({ text, intents }) => {
        const [read] = readMessage(catalog, plainQuestion(text.replace(/[[\]]/g, "")), [], reader).intents;
        return intents.includes(read) ? [] : `${intents[0]} read as ${read}: ${text}`;
      });
  }).flat();
  console.log(
    `${misses.sort().join("\n")}\n${examples.length - misses.length} of ${examples.length} read right`,
  );
}
