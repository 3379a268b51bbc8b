import { sum } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import { addonIn } from "./addon.js";
import type { Classifier } from "./classifier.js";
import { dictionarySize } from "./dictionary.js";
import { glossary } from "./glossary.js";
import { CLUSTER_LIKE, ofType, type Token, textOf } from "./lexer.js";
import { NOTE_TYPES } from "./note-types.js";
import { PART_WORDS, partsIn } from "./programs.js";
import { sigTokensIn } from "./scoping.js";
import { isTechnical } from "./subjects.js";
import { featuresIn } from "./subscription-change.js";
import { termOf } from "./words.js";

interface Rule {
  /** Whether its messages name a topic. In any other, a technical word that no example has makes it a search. */
  hasTopic?: boolean;
  /** It changes something, so "don't" rules it out however like the examples the rest is. */
  changes?: boolean;
  /** The probability from which it is taken. */
  least?: number;
  /** What must hold of a message, however like the examples it is. `others` are the words that they lack. */
  needs?(tokens: readonly Token[], others: readonly Token[], catalog: Catalog): boolean;
}

const USUAL_LEAST = 0.3;
const MOST_UNKNOWN_WORDS = 4;
const MOST_CLAUSES = 5;
/** The size of the dictionary of everyday words. */
const EVERYDAY = 35;
const ASKS_YES_OR_NO =
  /^(?:is|are|was|were|do|does|did|has|have|will|would|can|could|should|if) (?!you\b|u\b)/;

const ASKS_OR_RETELLS =
  /\b(?:what|whats|why|how|when|where|who|if|whether|would|they|their|says?|said|which (?!is|runs)|, (?:is|are|does|do|can|will|should|any\w*) (?!you))\b/;
const FORBIDS =
  /\b(?:dont|do not|never|no need to|not) (?:want to |ever )?(?:(?:un)?subscribe|sign|stop|cancel|remove|forget|drop|delete|mute|turn off|change)\b/;
const NO_REQUEST =
  /^(?:\S+ [.,] )?(?:(?:what|why|which|who)\b(?! about| dont)|(?:is|are|am|do|does|did|has|have) (?!it possible|there a|not|the \w+ digest (?:arrive|come))|(?:latest|recent|thanks for) )|\b(?:was|were|unsubscribed|yesterday|this morning|might|some ?day)\b/;
const CLAUSE_END = /^(?:[,.;:!]|-|so|because|since|therefore|hence)$/;
/** A clause that is this surely a request stands for its message, whatever reason is given beside it. */
const SURE = 0.8;

/** Not a question about subscriptions, a remark on a past post or a passing thought. */
const isRequest = (tokens: readonly Token[]) => !NO_REQUEST.test(textOf(tokens));

/** "Are Windows nodes still supported in 1.35?" is not about 1.35's end of life. */
const namesNoSig = (tokens: readonly Token[]) => sigTokensIn(tokens).every(({ value }) => value === "node");

const has = (tokens: readonly Token[], ...types: Token["type"][]) =>
  tokens.some(({ type }) => types.includes(type));

const namesAddon = (tokens: readonly Token[]) => addonIn(tokens) !== undefined;

export const isOfAddons = (intent: string) => intent.startsWith("addon");

/** Its only topic is the name of a team or a namespace, which may be any word. */
const WITH_NAMES: Rule = { hasTopic: true, needs: (_, others) => others.length <= MOST_UNKNOWN_WORDS };

/** Every intent that has a file of examples in assets/intents/. */
export const RULES = {
  search: { hasTopic: true, least: 0.5 },
  // Whether a gate fits is judged again when it is looked for.
  availability: { hasTopic: true, least: 0.15 },
  list: {
    hasTopic: true,
    // "Was --node removed in 1.30?" asks about one thing.
    needs: (tokens, others) =>
      !others.some(({ word }) => word.startsWith("--")) &&
      (others.length === 0 ||
        !ASKS_YES_OR_NO.test(textOf(tokens)) ||
        /\b(?:any\w*|there|list|see|get)\b/.test(textOf(tokens))),
  },
  usage: { hasTopic: true, least: 0.5 },
  "follow-up": { hasTopic: true },
  skew: { needs: (tokens) => partsIn(textOf(tokens)).length > 0 || /\bskew\b/.test(textOf(tokens)) },
  cves: {},
  nodes: { hasTopic: true, least: 0.5 },
  "addon-fit": { needs: namesAddon },
  "addon-life": { needs: namesAddon },
  "addon-cves": { needs: namesAddon },
  addons: { needs: (tokens) => namesAddon(tokens) || /\badd.?ons?\b/.test(textOf(tokens)) },
  support: { needs: namesNoSig },
  release: { needs: namesNoSig },
  readiness: {},
  blockers: { ...WITH_NAMES, least: 0.4 },
  progress: { ...WITH_NAMES, least: 0.4 },
  "plan-changes": { ...WITH_NAMES, least: 0.45 },
  inventories: { ...WITH_NAMES, least: 0.45 },
  "set-plan": { changes: true, ...WITH_NAMES, least: 0.45 },
  "end-plan": { changes: true, least: 0.4 },
  shares: {},
  share: { changes: true, ...WITH_NAMES, least: 0.45 },
  upgrade: {},
  subscribe: { changes: true, least: 0.4, needs: isRequest },
  unsubscribe: { changes: true, least: 0.4, needs: isRequest },
  subscriptions: {},
  "set-cluster": { hasTopic: true, least: 0.45, needs: statesCluster },
  "forget-cluster": { changes: true, least: 0.45 },
  clusters: {},
  status: {},
  sigs: {},
  help: {},
  greeting: {},
  thanks: {},
  remark: {},
} satisfies Record<string, Rule>;

export type LearnedIntent = keyof typeof RULES;

/** The words of a message that are neither small talk nor part of how this intent is asked for. */
export function unknownTokens(
  classifier: Classifier,
  intent: LearnedIntent,
  tokens: readonly Token[],
): Token[] {
  const isKnown = (word: string) =>
    glossary().lists.filler.has(word) ||
    classifier.explains(intent, word) ||
    CLUSTER_LIKE.test(word) ||
    (intent === "skew" && word.replace(PART_WORDS, "") === "");
  const named = (isOfAddons(intent) && addonIn(tokens)?.tokens) || [];
  return ofType(tokens, "word").filter(
    (token) => /[\p{L}\d]/u.test(token.word) && !isKnown(token.word) && !named.includes(token),
  );
}

/** Those of them that say what it is about. An everyday word does only where a topic stands: "changes around eviction". */
export function topicTokens(
  classifier: Classifier,
  catalog: Catalog,
  intent: LearnedIntent,
  tokens: readonly Token[],
): Token[] {
  const unknown = unknownTokens(classifier, intent, tokens).filter(({ word }) => !/^\d+$/.test(word));
  const topical = unknown.filter((token) => {
    const at = tokens.indexOf(token);
    const standsAsTopic =
      /\b(?:about|around|regarding|for|on|with|what|which)(?: the)?$/.test(
        textOf(tokens.slice(Math.max(0, at - 2), at)),
      ) || /^(?:related|changes|updates|features|fixes)$/.test(tokens[at + 1]?.word ?? "");
    const isInGlossary = glossary(catalog.project).words.has(token.word);
    return (
      isTechnical(catalog, token.word) ||
      (dictionarySize(token.word) ?? Infinity) > EVERYDAY ||
      (standsAsTopic && isInGlossary)
    );
  });
  // "User" belongs with "namespaces".
  return unknown.filter(
    (token) => topical.includes(token) || topical.includes(tokens[tokens.indexOf(token) + 1] as Token),
  );
}

function isDomainWord({ project }: Catalog, { word }: Token): boolean {
  const { words, lists } = glossary(project);
  return words.has(word) && !lists.weak.has(termOf(word));
}

/** "Turn off anonymous auth" names no SIG. A message's first word is its verb. */
function qualifiesSig(catalog: Catalog, tokens: readonly Token[], token: Token): boolean {
  const at = tokens.indexOf(token);
  return (
    at > 0 &&
    isDomainWord(catalog, token) &&
    (tokens[at - 1]?.type === "sig" || tokens[at + 1]?.type === "sig")
  );
}

/** Its only other words are names: "we moved prod to 1.32 and now DNS is flaky" asks for a fix. */
function statesCluster(tokens: readonly Token[], others: readonly Token[], catalog: Catalog): boolean {
  const text = textOf(tokens);
  const versions = ofType(tokens, "version").length;
  const unnamed =
    versions - tokens.filter(({ type, word }) => type === "cluster" || CLUSTER_LIKE.test(word)).length;
  return (
    has(tokens, "version", "provider", "date") &&
    others.length <= versions + 2 &&
    others.filter((token) => isDomainWord(catalog, token)).length <= Math.max(0, unnamed) &&
    ![ASKS_YES_OR_NO, ASKS_OR_RETELLS, NOTE_TYPES.fix.asked].some((pattern) => pattern.test(text))
  );
}

function fittingIntents(
  classifier: Classifier,
  catalog: Catalog,
  tokens: readonly Token[],
  floor = 0,
): LearnedIntent[] {
  return pooled(classifier.rank(catalog, tokens)).flatMap(({ intent: name, chance }) => {
    const intent = name as LearnedIntent;
    const { hasTopic, changes, needs, least = USUAL_LEAST }: Rule = RULES[intent];
    if (chance < Math.max(least, floor) || (changes && FORBIDS.test(textOf(tokens)))) return [];
    const named =
      intent === "subscribe" || intent === "unsubscribe" ? featuresIn(catalog, tokens).tokens : [];
    const others = unknownTokens(classifier, intent, tokens).filter((token) => !named.includes(token));
    // The less like the examples a message is, the fewer other words it may have.
    const isPlain =
      !(changes && others.some((token) => qualifiesSig(catalog, tokens, token))) &&
      others.length <= Math.ceil(MOST_UNKNOWN_WORDS * chance ** 2) &&
      !others.some(({ word }) => isTechnical(catalog, word));
    return (hasTopic || isPlain) && needs?.(tokens, others, catalog) !== false ? intent : [];
  });
}

/** "We own the CSI drivers now, so sign us up for storage." Not where anything else is asked or denied. */
function requestInClause(
  classifier: Classifier,
  catalog: Catalog,
  tokens: readonly Token[],
): LearnedIntent[] {
  const ends = [-1, ...tokens.flatMap(({ word }, at) => (CLAUSE_END.test(word) ? at : [])), tokens.length];
  const clauses = ends.slice(1).map((end, at) => tokens.slice((ends[at] as number) + 1, end));
  if (clauses.length < 2 || clauses.length > MOST_CLAUSES) return [];
  return clauses.flatMap((clause) => {
    const rest = textOf(tokens.filter((token) => !clause.includes(token)));
    const [intent] =
      clause.length > 2 && !/\?|\b(?:what|why|how|when|which|did|does)\b/.test(rest)
        ? fittingIntents(classifier, catalog, clause, SURE)
        : [];
    return intent === "subscribe" || intent === "unsubscribe" ? intent : [];
  });
}

/** The intents of a group ask nearly the same, and so divide a message's probability among them. */
const ALIKE = [
  ["readiness", "blockers", "progress", "plan-changes"],
  ["greeting", "thanks", "remark"],
];

/** Gives the likeliest of each group the probability of them all. */
function pooled(ranked: ReturnType<Classifier["rank"]>) {
  const groups = ALIKE.map((group) => ranked.filter(({ intent }) => group.includes(intent)));
  const chanceOf = (it: (typeof ranked)[number]) =>
    sum((groups.find(([first]) => first === it) ?? [it]).map(({ chance }) => chance));
  return ranked.map((it) => ({ ...it, chance: chanceOf(it) })).sort((a, b) => b.chance - a.chance);
}

/** The intents that a message may have, the likeliest first. The last is always a search. */
export function intentsIn(
  classifier: Classifier,
  catalog: Catalog,
  tokens: readonly Token[],
): LearnedIntent[] {
  const fitting = fittingIntents(classifier, catalog, tokens);
  const isUnclear = [undefined, "search", "availability"].includes(fitting[0]);
  return [...(isUnclear ? requestInClause(classifier, catalog, tokens) : []), ...fitting, "search"];
}
