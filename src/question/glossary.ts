import { existsSync, readFileSync } from "node:fs";
import type { Project } from "../model/note.js";
import { chunksOf, termOf, wholeOf } from "./words.js";

/** Terms in order, joined by spaces. Most are one term. */
export type Phrase = string;

export type Relation = "same" | "close" | "implies";

const RELATIONS = ["same", "close", "implies"] as const;
const LISTS = [
  "sidelines",
  "field",
  "jargon",
  "versioned",
  "other software",
  "monitoring",
  "filler",
  "weak",
] as const;
type ListName = (typeof LISTS)[number];

export interface Glossary {
  alternatives: ReadonlyMap<Phrase, { phrase: Phrase; relation: Relation }[]>;
  lists: Record<ListName, Set<Phrase>>;
  /** Every word in it, as spelt. */
  words: ReadonlySet<string>;
}

export const LONGEST_PHRASE = 6;

const spellingOf = (entry: string) => chunksOf(entry).map(wholeOf);
const phraseOf = (entry: string) => spellingOf(entry).map(termOf).join(" ");

export function parseGlossary(...sources: string[]): Glossary {
  const alternatives = new Map<Phrase, { phrase: Phrase; relation: Relation }[]>();
  const lists = Object.fromEntries(LISTS.map((name) => [name, new Set()])) as Glossary["lists"];
  const words = new Set<string>();
  let section = "";

  for (const [number, line] of sources.flatMap((source) => [...source.split("\n").entries()])) {
    if (/^\s*(#|$)/.test(line)) continue;
    if (line.startsWith("[")) {
      section = line.trim().slice(1, -1);
      continue;
    }
    const [asked = [], written = asked] = line.split(">").map((side) => side.split(","));
    for (const word of spellingOf(line)) words.add(word);
    const list = LISTS.find((name) => name === section);
    const relation = RELATIONS.find((name) => name === section);
    if (list) {
      // Fillers are kept as spelt: stemmed, "release" would silence "released" and "being" "be".
      for (const entry of asked) lists[list].add(list === "filler" ? entry.trim() : phraseOf(entry));
    } else if (relation) {
      const targets = written.map(phraseOf);
      for (const from of asked.map(phraseOf)) {
        const others = targets.filter((phrase) => phrase !== from).map((phrase) => ({ phrase, relation }));
        alternatives.set(from, [...(alternatives.get(from) ?? []), ...others]);
      }
    } else {
      const known = [...RELATIONS, ...LISTS].map((name) => `[${name}]`).join(", ");
      throw new Error(
        `Line ${number + 1} of the glossary is under no known heading. Put it under one of ${known}.`,
      );
    }
  }
  return { alternatives, lists, words };
}

const loaded = new Map<string | undefined, Glossary>();

function fileText(name: string): string {
  const file = new URL(`../../assets/${name}.txt`, import.meta.url);
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

/** The words of software at large, and with them those of a project that has a glossary of its own. */
export function glossary(project?: Project): Glossary {
  const name = project?.name;
  if (!loaded.has(name)) {
    const files = name ? ["glossary", `glossary-${name}`] : ["glossary"];
    loaded.set(name, parseGlossary(...files.map(fileText)));
  }
  return loaded.get(name) as Glossary;
}

/** Whether one of these phrases belongs to the project alone. */
export function speaksOf(project: Project, phrases: ReadonlySet<Phrase>): boolean {
  return [...glossary(project).lists.field].some((phrase) => phrases.has(phrase));
}
