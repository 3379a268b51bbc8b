import { listsBy } from "../../base/collections.js";
import { type Catalog, perCatalog } from "../../model/catalog.js";
import type { Change } from "../../model/note.js";

const FLAG = String.raw`(?<![\w-])--[a-z][a-z\d]*(?:[-_][a-z\d]+)*`;
const METRIC = String.raw`\b[a-z][a-z\d]*(?:_[a-z\d]+){2,}\b`;
/** A capital, and another after a small letter or before two: `WatchList`, `CPUManager`, `KMSv2`. */
const CAMEL_CASE = String.raw`\b[A-Z](?:[a-z\d]+[A-Z]|[A-Z\d]+[a-z])[A-Za-z\d]*\b`;

const NAME = new RegExp(`${FLAG}|${METRIC}|${CAMEL_CASE}`, "g");

/** The flags, metrics and CamelCase names in a text. */
export const namesIn = (text: string): string[] => text.match(NAME) ?? [];

/** The programs that have flags, and how people and notes write them. */
export const PROGRAMS = new Map(
  Object.entries({
    kubelet: /\bkubelets?\b/i,
    kubectl: /\bkubectl\b/i,
    kubeadm: /\bkubeadm\b/i,
    "kube-apiserver": /\bapi.?servers?\b/i,
    "kube-scheduler": /\bscheduler\b/i,
    "kube-proxy": /kube.proxy/i,
    "the controller manager": /controller.manager|\bkcm\b/i,
  }),
);

/** The program that a sentence is about, if it names exactly one outside of flags. */
export function programIn(sentence: string): string | undefined {
  const words = sentence.replace(NAME, "");
  const named = [...PROGRAMS].filter(([, pattern]) => pattern.test(words));
  return named.length === 1 ? named[0]?.[0] : undefined;
}

export const SAYS_GATE = /feature[ -]?(?:gate|flag)/i;

const LIST = `${CAMEL_CASE}(?:(?:,? and |, ?)${CAMEL_CASE}){0,30}`;
const GATE = "[Ff]eature[ -]?(?:[Gg]ate|flag)s?";
const GATE_LIST = new RegExp(
  `(${LIST}) (?:alpha |beta |GA )?${GATE}|${GATE}(?:[:=] ?| called | named | )(${LIST})`,
  "g",
);

/** The names that a text calls feature gates. */
export function gatesIn(text: string): string[] {
  if (!SAYS_GATE.test(text)) return [];
  const lists = text.replace(/[`"'*]/g, "").matchAll(GATE_LIST);
  return [...lists].flatMap(([, before, after]) => namesIn(before ?? after ?? ""));
}

/** Every gate that the list or a note names, by its name in lower case. The list's spelling wins. */
export const gateNames = perCatalog((catalog): ReadonlyMap<string, string> => {
  const names = [
    ...catalog.changes.flatMap((change) => gatesIn(change.text)),
    ...(catalog.facts.featureGates ?? []).map((gate) => gate.name),
  ];
  return new Map(names.map((name) => [name.toLowerCase(), name]));
});

const changesByName = perCatalog(({ changes }) =>
  listsBy(changes, ({ text }) => namesIn(text).map((name) => name.toLowerCase())),
);

/** The changes that name a flag, a metric or a CamelCase name, in any letter case. */
export function changesNaming(catalog: Catalog, name: string): readonly Change[] {
  return changesByName(catalog).get(name.toLowerCase()) ?? [];
}
