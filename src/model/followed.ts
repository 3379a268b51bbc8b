import { distance } from "fastest-levenshtein";
import { cached, listsBy, unique } from "../base/collections.js";
import { type Catalog, perCatalog } from "./catalog.js";
import { type Feature, featureOfGate, featuresOf } from "./features.js";
import { gatesOf, kepsOf } from "./gates.js";
import type { Change } from "./note.js";

/** What a channel follows: one feature or, under an acronym such as `DRA`, a family of them. */
export interface Followed {
  /** As a subscription stores it: a gate's name, `KEP-2400` or the acronym. */
  name: string;
  features: Feature[];
  isFamily: boolean;
  concerns(change: Change): boolean;
}

const KEP = /^(?:kep[ #-]*|\S*(?:kep\.k8s\.io|\/enhancements\/issues)\/)0*(\d{1,5})\/?$/i;
const MOST_WORDS_IN_A_NAME = 8;
const MOST_SUGGESTED = 3;

export const kepNamed = (words: string) => Number(KEP.exec(words)?.[1]) || undefined;

const squeezed = (words: string) =>
  words
    .toLowerCase()
    .replace(/[^a-z\d]/g, "")
    .replace(/s$/, "");
const wordsOfGate = (name: string) => name.match(/[A-Z]+(?:v\d+|s)?(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];

/** By a gate's name or a KEP's title, however it is spaced. */
const namesBySpelling = perCatalog((catalog) => {
  const titled = featuresOf(catalog).flatMap(({ proposal }) =>
    proposal && !proposal.isAbandoned ? proposal : [],
  );
  // One word, such as "Kustomize", is too easily meant another way.
  const byTitle = listsBy(titled, ({ title }) => (title.includes(" ") ? [squeezed(title)] : []));
  return new Map([
    ...[...byTitle].flatMap(([spelling, [only, other]]) =>
      only && !other ? [[spelling, `KEP-${only.number}`] as const] : [],
    ),
    ...gatesOf(catalog).map(({ name }) => [squeezed(name), name] as const),
  ]);
});

/** The gates that start with an acronym, if several do, and the one that it is short for. */
function familyOf(catalog: Catalog, acronym: string): Feature[] {
  if (!/^[A-Z]{3,5}$/.test(acronym)) return [];
  const all = gatesOf(catalog).map(({ name }) => ({ name, words: wordsOfGate(name) }));
  const starting = all.filter(({ words }) => words[0]?.replace(/v\d+$/, "") === acronym);
  const spelt = all.filter(({ words }) => words.map((word) => word[0]).join("") === acronym);
  return starting.length > 1
    ? unique([...spelt, ...starting].flatMap(({ name }) => featureOfGate(catalog, name) ?? []))
    : [];
}

/** The name under which these words can be followed. */
export function followableName(catalog: Catalog, words: string): string | undefined {
  const number = kepNamed(words);
  if (number) {
    const isKnown =
      featuresOf(catalog).some(({ proposal }) => proposal?.number === number) ||
      catalog.changes.some((change) => kepsOf(change).includes(number));
    return isKnown ? `KEP-${number}` : undefined;
  }
  const acronym = words.toUpperCase();
  return (
    namesBySpelling(catalog).get(squeezed(words)) ??
    (familyOf(catalog, acronym).length > 0 ? acronym : undefined)
  );
}

/** The features that some words name, longest name first, and the other words with a comma in each one's place. */
export function splitFollowed(
  catalog: Catalog,
  words: readonly string[],
  mayBeName: (phrase: string) => boolean,
) {
  const names: string[] = [];
  const rest: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const phrases = words.slice(at, at + MOST_WORDS_IN_A_NAME).map((_, last, all) => all.slice(0, last + 1));
    const phrase = phrases.findLast(
      (some) =>
        some.every((word) => /[\w#]/.test(word)) &&
        followableName(catalog, some.join(" ")) &&
        mayBeName(some.join(" ")),
    );
    if (phrase) {
      names.push(followableName(catalog, phrase.join(" ")) as string);
      at += phrase.length - 1;
    }
    rest.push(phrase ? "," : (words[at] as string));
  }
  return { names: unique(names), rest };
}

/** Gates that are spelt nearly so, or whose name or KEP has the word. The most written about come first. */
export function nearestFollowable(catalog: Catalog, typed: string): string[] {
  const spelling = squeezed(typed).slice(0, 60);
  if (spelling.length < 4) return [];
  const hasWord = (words: readonly string[]) => words.some((word) => squeezed(word) === spelling);
  const near = gatesOf(catalog).filter(
    ({ name, proposal }) =>
      distance(spelling, squeezed(name)) <= Math.min(2, spelling.length / 5) ||
      (spelling.length > 9 && squeezed(name).startsWith(spelling)) ||
      hasWord([...wordsOfGate(name), ...(proposal?.title.split(" ") ?? [])]),
  );
  // A word that many gates have, such as "kubelet", points at none of them.
  return (near.length > 2 * MOST_SUGGESTED ? [] : near)
    .sort((a, b) => b.changes.length - a.changes.length)
    .slice(0, MOST_SUGGESTED)
    .map(({ name }) => name);
}

function resolve(catalog: Catalog, name: string): Followed {
  const number = kepNamed(name);
  const own = number
    ? featuresOf(catalog).find(({ proposal }) => proposal?.number === number)
    : featureOfGate(catalog, name);
  const features = own ? [own] : familyOf(catalog, name);
  const isFamily = !own && features.length > 0;
  const numbers = [number, ...features.map(({ proposal }) => proposal?.number)].filter(Boolean);
  const gates = unique([
    ...(number ? [] : [name]),
    ...features.flatMap(({ gates }) => gates.map((gate) => gate.name)),
  ]);
  // Most notes link to no KEP, and many spell the gate out: "pods with sidecar containers".
  const spellings = gates.map((gate) => `${wordsOfGate(gate).join("[ -]?").replace(/s$/, "")}s?`);
  const mention = new RegExp(
    `\\b(?:${[...spellings, ...numbers.map((kep) => `KEP[ #-]*${kep}`)].join("|")})\\b`,
    "i",
  );
  const known = new Set(features.flatMap(({ changes }) => changes));
  return {
    name,
    features,
    isFamily,
    concerns: (change) =>
      known.has(change) ||
      kepsOf(change).some((kep) => numbers.includes(kep)) ||
      change.notes.some(({ text }) => mention.test(text)),
  };
}

const resolved = perCatalog(() => new Map<string, Followed>());

/** Looked up in each catalog anew, so that a gate which joins the KEP or the family later is followed too. */
export const followed = (catalog: Catalog, name: string) =>
  cached(resolved(catalog), name, () => resolve(catalog, name));

/** A gate and its KEP are two names for one feature. */
export function isSameFeature(catalog: Catalog, a: string, b: string): boolean {
  const [one, other] = [followed(catalog, a), followed(catalog, b)];
  return (
    a === b ||
    (!one.isFamily && !other.isFamily && one.features.some((feature) => other.features.includes(feature)))
  );
}
