import { glossary, LONGEST_PHRASE, type Phrase, type Relation } from "./glossary.js";
import { dictionarySize, isEnglish, repair, segments } from "./spelling.js";
import type { TermIndex } from "./term-index.js";
import { chunksOf, partsOf, termOf, wholeOf } from "./words.js";

/** One thing that a question speaks of. A note scores for it once, by the best of its alternatives. */
export interface Concept {
  /** As typed. */
  word: string;
  /** Set for a part of an identifier. */
  isPart?: boolean;
  weight: number;
  /** Each with the score of a note that has it, at most `weight`. */
  alternatives: Map<Phrase, number>;
}

export interface Reading {
  concepts: Concept[];
  /** Every term and run of terms of the question. */
  phrases: Set<Phrase>;
  repairs: Map<string, string>;
  /** Identifiers that no note has, with the terms of their parts. */
  unknownNames: Map<string, string[]>;
  /** Words that are neither English nor in any note. */
  unknownWords: string[];
  /** Whether it has a word of the notes that is no ordinary English. */
  hasJargon: boolean;
  /** Whether it has a word that belongs to Kubernetes alone. */
  inField: boolean;
}

export const T = {
  close: 0.6,
  implies: 0.7,
  weak: 0.45,
  common: 0.8,
  part: 0.6,
  seg: 0.5,
  cap: 7.5,
  usual: 0.9,
  joined: 0.9,
};
const MOST_CHUNKS = 400;
const MOST_CONCEPTS = 40;
const MOST_REPAIRS = 12;
/** A name that this many notes use is a word in its own right, and its parts say nothing more. */
const FAMILIAR = 25;

interface Token {
  word: string;
  term: string;
  /** Absent for a filler. */
  concept?: Concept;
  /** How much of its rarity counts. */
  share: number;
}

export function readConcepts(index: TermIndex, topic: string): Reading {
  return new ConceptReader(index, topic).reading;
}

class ConceptReader {
  readonly reading: Reading = {
    concepts: [],
    phrases: new Set(),
    repairs: new Map(),
    unknownNames: new Map(),
    unknownWords: [],
    hasJargon: false,
    inField: false,
  };
  private readonly byTerm = new Map<string, Concept>();
  private readonly tokens: Token[] = [];
  private repairsLeft = MOST_REPAIRS;

  constructor(
    private readonly index: TermIndex,
    topic: string,
  ) {
    for (const chunk of chunksOf(topic).slice(0, MOST_CHUNKS))
      this.readChunk(chunk, topic.includes(`--${chunk}`));
    this.addPhrases();
    this.reading.inField = [...glossary().lists.field].some((phrase) => this.reading.phrases.has(phrase));
    const all = [...this.byTerm.values()];
    const heaviest = all.toSorted((a, b) => reach(b) - reach(a)).slice(0, MOST_CONCEPTS);
    this.reading.concepts = all.filter((concept) => heaviest.includes(concept));
  }

  private frequencyOf(phrase: Phrase): number {
    return phrase.includes(" ") ? this.index.hitsOf(phrase).documents.length : this.index.frequencyOf(phrase);
  }

  private readChunk(chunk: string, isFlag: boolean): void {
    const parts = partsOf(chunk);
    if (parts.length === 1 && !isFlag) {
      this.readWord(parts[0] as string, 1);
      return;
    }
    const typed = isFlag ? `--${chunk}` : chunk;
    const terms = parts.map(termOf);
    const inParts = terms.join(" ");
    const isName = isFlag || /_|::|\/v\d|[a-z]\.[a-z]{3}/.test(chunk);
    let whole = wholeOf(chunk);
    const isKnown = () => this.frequencyOf(termOf(whole)) > 0 || this.frequencyOf(inParts) > 0;
    if (!isKnown() && isName) whole = this.repaired(whole, typed) ?? whole;
    const term = termOf(whole);
    this.reading.phrases.add(term);
    if (isKnown() || glossary().alternatives.has(term)) {
      const concept = this.conceptFor(typed, term, 1, [inParts]);
      this.reading.hasJargon ||= isName;
      if (parts.length === 1 || this.frequencyOf(term) >= FAMILIAR) {
        this.tokens.push({ word: whole, term, concept, share: 1 });
        for (const part of terms) this.reading.phrases.add(part);
        return;
      }
    } else if (isName && (isFlag || /_|\/v\d/.test(chunk))) this.reading.unknownNames.set(typed, terms);
    const before = this.byTerm.size;
    for (const part of parts) this.readWord(part, isKnown() ? T.part : 1);
    if (isKnown()) this.markParts(before);
  }

  private repaired(word: string, typed: string): string | undefined {
    const repaired = this.repairsLeft-- > 0 ? repair(this.index, word) : undefined;
    if (repaired) this.reading.repairs.set(typed, repaired);
    return repaired;
  }

  private readWord(typed: string, share: number): void {
    const { lists, words } = glossary();
    if (lists.filler.has(typed) || (typed.length === 1 && !/\d/.test(typed))) {
      this.tokens.push({ word: typed, term: termOf(typed), share: 0 });
      return;
    }
    const isPlain = isEnglish(typed) || /^\d/.test(typed);
    const isListed = words.has(typed) || glossary().alternatives.has(termOf(typed));
    const isRare = !isPlain && !isListed && this.frequencyOf(termOf(typed)) < 2;
    const word = (isRare && this.repaired(typed, typed)) || typed;
    const term = termOf(word);
    const frequency = this.frequencyOf(term);
    const isCompound = !isEnglish(word) && !isPlain && word.length > 5 && !this.byTerm.has(term);
    const parts = isCompound ? segments(this.index, word) : [];
    const inParts = parts.map(termOf).join(" ");

    const size = dictionarySize(word);
    const ownShare =
      share *
      (lists.weak.has(term) || /^\d+$/.test(word) ? T.weak : size === 10 ? T.common : size ? T.usual : 1);
    const concept = this.conceptFor(typed, term, ownShare, parts.length > 0 ? [inParts] : []);
    this.tokens.push({ word, term, concept, share: ownShare });
    if (isPlain) return;
    const isKnown = concept.alternatives.size > 0;
    this.reading.hasJargon ||= isKnown && !isEnglish(word) && !lists["other software"].has(term);
    if (!isKnown && !isListed) {
      if (parts.length > 1 && word.length >= 10) this.reading.unknownNames.set(typed, parts.map(termOf));
      else this.reading.unknownWords.push(typed);
    }
    if (frequency >= FAMILIAR || isListed) return;
    const before = this.byTerm.size;
    for (const part of parts)
      if (!lists.filler.has(part)) this.conceptFor(part, termOf(part), share * (isKnown ? T.seg : 0.8), []);
    if (isKnown) this.markParts(before);
  }

  private markParts(from: number): void {
    for (const concept of [...this.byTerm.values()].slice(from)) concept.isPart = true;
  }

  /** The concept of a term, weighed by how many notes have it under any of its names. */
  private conceptFor(word: string, term: string, share: number, spellings: Phrase[]): Concept {
    const known = this.byTerm.get(term);
    if (known) return known;
    const listed = glossary().alternatives.get(term) ?? [];
    const names = [
      term,
      ...spellings,
      ...listed.flatMap(({ phrase, relation }) => (relation === "same" ? phrase : [])),
    ];
    const rarity = this.index.rarity(Math.max(...names.map((name) => this.frequencyOf(name))));
    const weight = share * (isEnglish(word) ? Math.min(rarity, T.cap) : rarity);
    const concept: Concept = { word, weight, alternatives: new Map() };
    this.byTerm.set(term, concept);
    for (const name of names) this.offer(concept, name, "same", share);
    for (const { phrase, relation } of listed) this.offer(concept, phrase, relation, share);
    return concept;
  }

  /** A common word that stands in for a rare one scores only as the common word. */
  private offer(concept: Concept, phrase: Phrase, relation: Relation, share: number): void {
    const frequency = this.frequencyOf(phrase);
    if (frequency === 0) return;
    const trust = relation === "same" ? 1 : T[relation];
    const score = trust * Math.min(concept.weight, share * this.index.rarity(frequency));
    concept.alternatives.set(phrase, Math.max(score, concept.alternatives.get(phrase) ?? 0));
  }

  /** Lets several words stand for one: "garbage collection" for gc, "cron job" for CronJob. */
  private addPhrases(): void {
    this.tokens.forEach((_, start) => {
      for (let length = 1; length <= LONGEST_PHRASE && start + length <= this.tokens.length; length++) {
        const run = this.tokens.slice(start, start + length);
        const phrase = run.map(({ term }) => term).join(" ");
        this.reading.phrases.add(phrase);
        if (length === 1) continue;
        const alternatives = [...(glossary().alternatives.get(phrase) ?? [])];
        const joined = length <= 3 ? termOf(run.map(({ word }) => word).join("")) : "";
        if (this.index.frequencyOf(joined) > 0 && run.some(({ concept }) => concept)) {
          alternatives.push(
            { phrase: joined, relation: "same" },
            ...(glossary().alternatives.get(joined) ?? []),
          );
        }
        if (alternatives.length === 0) continue;
        const concepts = run.flatMap(({ concept }) => concept ?? []);
        if (concepts.length === 0) concepts.push(this.conceptFor(phrase, phrase, T.weak, []));
        for (const concept of concepts) {
          for (const { phrase, relation } of alternatives)
            this.offer(concept, phrase, relation, concepts.length > 1 ? T.joined : 1);
        }
      }
    });
  }
}

/** The most that any note can score for a concept. */
export function reach({ alternatives }: Concept): number {
  return Math.max(0, ...alternatives.values());
}
