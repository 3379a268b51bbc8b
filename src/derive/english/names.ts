import { CAMEL_CASE } from "../../model/subject.js";

const FLAG = String.raw`(?<![\w-])--[a-z][a-z\d]*(?:[-_][a-z\d]+)*`;
const METRIC = String.raw`\b[a-z][a-z\d]*(?:_[a-z\d]+){2,}\b`;
/** An inflected acronym, such as "GAed" or "APIs", and the words for a gate run together have only a name's shape. */
const CAMEL = String.raw`(?!(?:[A-Z]+(?:s|ed)|FeatureGates?)\b)${CAMEL_CASE.source}`;

const NAME = new RegExp(`${FLAG}|${METRIC}|${CAMEL}`, "g");

/** The flags, metrics and CamelCase names in a text. */
export const namesIn = (text: string): string[] => text.match(NAME) ?? [];

export const SAYS_GATE = /feature[ -]?(?:gate|flag)/i;

const LIST = `${CAMEL}(?:(?:,? and |, ?)${CAMEL}){0,30}`;
const GATE = "[Ff]eature[ -]?(?:[Gg]ate|flag)s?";
const GATE_LIST = new RegExp(
  `(${LIST}) (?:alpha |beta |GA |kubeadm[ -]specific )?${GATE}|${GATE}(?:[:=] ?| called | named | )(${LIST})`,
  "g",
);

/** The names that a text calls feature gates. */
export function gatesIn(text: string): string[] {
  if (!SAYS_GATE.test(text)) return [];
  const lists = text.replace(/[`"'*]/g, "").matchAll(GATE_LIST);
  return [...lists].flatMap(([, before, after]) => namesIn(before ?? after ?? ""));
}

const FEATURE = new RegExp(
  `(${CAMEL})\`? (?:alpha |beta )?feature\\b(?![ -]?gate)|\\bfeature \`?(${CAMEL})`,
  "g",
);

export function featuresIn(text: string): string[] {
  return text.includes("feature")
    ? [...text.matchAll(FEATURE)].map(([, before, after]) => before ?? after ?? "")
    : [];
}
