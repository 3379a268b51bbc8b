import { readFileSync } from "node:fs";
import { listsBy, union } from "../../base/collections.js";
import { type Catalog, perCatalog } from "../../model/catalog.js";
import { type Gate, gatesOf } from "../../model/gates.js";
import type { Change } from "../../model/note.js";
import { coveredThrough, eventsOf, isTakenAt } from "../../model/timeline.js";
import { glossary } from "../../question/glossary.js";
import { chunksOf, termOf, wholeOf, wordsOf } from "../../question/words.js";

/** The words that a gate is known by. */
export interface Profile {
  gate: Gate;
  /** From 0 to 1, how surely each key speaks of this gate. */
  strengths: Map<string, number>;
  /** The keys of its titles and its description. */
  described: Set<string>;
  /** The terms of each thing that it is called: its name, its KEP's title and its aliases. */
  titles: string[][];
  changes: ReadonlySet<Change>;
}

const STRENGTH = { name: 1, title: 0.75, alias: 0.7, description: 0.7, note: 0.45, relatedNote: 0.25 };
/** A longer text says less with each word, and more notes less each. */
const USUAL = { words: 30, notes: 8 };
const CAPITALISED = /\b[A-Z]\w+/g;
const ADDRESS = /https?:\/\/[^\s)>\]]+|\]\([^)]*\)/g;

export function aliasesByGate(): Map<string, string[]> {
  const text = readFileSync(new URL("../../../assets/features.txt", import.meta.url), "utf8");
  return new Map(
    [...text.matchAll(/^(\w+):(.*)/gm)].map(([, gate = "", aliases = ""]) => [gate, aliases.split(";")]),
  );
}

/** An identifier gives its parts in order, so that `CronJobTimeZone` meets "time zone". */
export function searchWords(text: string): string[] {
  const { filler } = glossary().lists;
  return chunksOf(text.replace(ADDRESS, " ")).flatMap((chunk) => {
    const [whole = "", ...parts] = wordsOf(chunk);
    return (parts.length > 0 ? parts : [whole]).filter((word) => !filler.has(word));
  });
}

/** A text's terms, their pairs and its identifiers whole. A title's neighbours are also run together, as in "timezone". */
function keysIn(text: string, words: string[], isTitle: boolean): Set<string> {
  const terms = words.map(termOf);
  const identifiers = chunksOf(text).filter((chunk) => /.[^a-z]/.test(chunk));
  const runs = (length: number) =>
    words.slice(length - 1).map((_, at) => words.slice(at, at + length).join(""));
  return new Set([
    ...terms,
    ...terms.slice(1).map((term, at) => `${terms[at]} ${term}`),
    ...[...identifiers.map(wholeOf), ...(isTitle ? [2, 3].flatMap(runs) : [])].map(termOf),
  ]);
}

const diluted = (count: number, usual: number) => Math.min(1, Math.sqrt(usual / count));

function profileOf(gate: Gate, naming: readonly Change[], aliases: string[]): Profile {
  const { name, description, proposal, related } = gate;
  const changes = union(gate.changes, naming);
  // A note that lists many gates describes none, and one that fixes a bug tells what went wrong.
  const notes = (all: Change[], strength: number) =>
    all.map(({ text, reading, kinds }) => ({
      text,
      strength:
        (strength * diluted(all.length, USUAL.notes) * (kinds.includes("bug") ? 0.5 : 1)) /
        (reading?.gates?.length || 1),
    }));
  const titles = [
    { text: name, strength: STRENGTH.name },
    ...(proposal ? [{ text: proposal.title, strength: STRENGTH.title }] : []),
    ...aliases.map((text) => ({ text, strength: STRENGTH.alias })),
  ];
  const strengths = new Map<string, number>();
  const described = new Set<string>();
  for (const { text, strength } of [
    ...titles,
    { text: description?.text ?? "", strength: STRENGTH.description },
    ...notes(changes, STRENGTH.note),
    ...notes(related, STRENGTH.relatedNote),
  ]) {
    const words = searchWords(text);
    const doubt = 1 - strength * diluted(words.length, USUAL.words);
    for (const key of keysIn(text, words, strength >= STRENGTH.alias)) {
      strengths.set(key, 1 - (1 - (strengths.get(key) ?? 0)) * doubt);
      if (strength >= STRENGTH.description) described.add(key);
    }
  }
  return {
    gate,
    strengths,
    described,
    titles: titles.map(({ text }) => searchWords(text).map(termOf)),
    changes: new Set([...changes, ...related]),
  };
}

/** Notes misspell gates and name those of other tools. One that no list has counts only while the lists lag. */
function isListed(catalog: Catalog, { subject }: Gate): boolean {
  const events = eventsOf(catalog, subject);
  const reach = coveredThrough(catalog, "gate");
  const isNewer = events.every(({ version }) => !reach || !isTakenAt(version, reach));
  return isNewer || events.some(({ source }) => source.type !== "note");
}

export const profilesOf = perCatalog((catalog) => {
  const gates = gatesOf(catalog).filter((gate) => isListed(catalog, gate));
  const names = new Set(gates.map(({ name }) => name));
  const naming = listsBy(names.size > 0 ? catalog.changes : [], ({ text }) =>
    (text.match(CAPITALISED) ?? []).filter((word) => names.has(word)),
  );
  const aliases = aliasesByGate();
  const profiles = gates.map((gate) =>
    profileOf(gate, naming.get(gate.name) ?? [], aliases.get(gate.name) ?? []),
  );
  const byKey = listsBy(profiles, ({ strengths }) => strengths.keys());
  const totals = new Map(
    [...byKey].map(([key, having]) => [
      key,
      having.reduce((sum, { strengths }) => sum + (strengths.get(key) ?? 0), 0),
    ]),
  );
  /** How well a key tells gates apart. */
  const rarity = (key: string) => Math.log(1 + profiles.length / (1 + (totals.get(key) ?? 0)));
  return { byKey, byGate: new Map(profiles.map((profile) => [profile.gate, profile])), rarity };
});
