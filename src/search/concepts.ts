import { dictionarySize, isEnglish } from "../question/dictionary.js";
import { type Glossary, LONGEST_PHRASE, type Phrase, type Relation } from "../question/glossary.js";
import { chunksOf, partsOf, termOf, wholeOf } from "../question/words.js";
import type { SearchIndex } from "./search-index.js";
import { repair, segments } from "./spelling.js";

/** One thing that a question speaks of. A note scores for it once, by the best of its alternatives. */
export interface Concept {
  /** As typed. */
  word: string;
  /** Set for a part of an identifier that is a concept itself. */
  isPart?: boolean;
  weight: number;
  /** The terms and phrases of the notes that stand for it, each with its worth, at most `weight`. */
  alternatives: Map<Phrase, number>;
}

/** A question's words, as the notes of one project understand them. */
export interface ParsedTopic {
  concepts: Concept[];
  /** Whether it is search words and no sentence. */
  isKeywords: boolean;
  /** Every term and short run of terms. */
  phrases: Set<Phrase>;
  /** What each typo was taken for. */
  repairs: Map<string, string>;
  /** Identifiers that no note has, with the terms of their parts. */
  unknownNames: Map<string, string[]>;
  /** Whether it has a word of the notes that is no ordinary English. */
  hasJargon: boolean;
}

const TRUST: Record<Relation, number> = { same: 1, implies: 0.6, close: 0.6 };
/** How much of a word's rarity counts. A word of everyday speech is rare in release notes without saying much. */
const SHARE = { weak: 0.45, everyday: 0.8, english: 0.9, partOfKnown: 0.5, partOfUnknown: 0.8 };
const MOST_RARITY = { everyday: 4, english: 5.5 };
/** A word that no note has counts for more, because it hints at another subject. */
const UNHEARD_OF = 1.3;
const EVERYDAY_DICTIONARY = 10;
/** A name that this many notes use is a word in its own right, and its parts say nothing more. */
const FAMILIAR = 25;
const SHORTEST_RUN_TOGETHER_NAME = 10;
const FIELD_PATH = /^(?:spec|status|metadata)\./;
const PREFIXES = ["re", "sub", "un", "mis", "auto"];
const MOST_CONCEPTS = 60;
const MOST_REPAIRS = 12;

interface Token {
  word: string;
  term: string;
  /** Absent for a filler. */
  concept?: Concept;
}

export const weightOf = (concepts: readonly Concept[]) =>
  concepts.reduce((sum, { weight }) => sum + weight, 0);

export function readConcepts(index: SearchIndex, glossary: Glossary, topic: string): ParsedTopic {
  return new ConceptReader(index, glossary).read(topic);
}

class ConceptReader {
  private readonly concepts = new Map<string, Concept>();
  private readonly tokens: Token[] = [];
  private readonly phrases = new Set<Phrase>();
  private readonly repairs = new Map<string, string>();
  private readonly unknownNames = new Map<string, string[]>();
  /** Words that are neither English nor in any note. */
  private readonly unknownWords: string[] = [];
  private hasJargon = false;
  private repairsLeft = MOST_REPAIRS;

  constructor(
    private readonly index: SearchIndex,
    private readonly glossary: Glossary,
  ) {}

  read(topic: string): ParsedTopic {
    for (const chunk of chunksOf(topic)) {
      const isFlag = topic.includes(`--${chunk}`);
      if (isFlag || partsOf(chunk).length > 1) this.readIdentifier(chunk, isFlag);
      else this.readWord(wholeOf(chunk), 1);
    }
    for (let start = 0; start < this.tokens.length; start++) this.readPhrasesFrom(start);

    const all = [...this.concepts.values()];
    const reach = ({ alternatives }: Concept) => Math.max(0, ...alternatives.values());
    const kept = new Set(all.toSorted((a, b) => reach(b) - reach(a)).slice(0, MOST_CONCEPTS));
    const { phrases, repairs, unknownNames, hasJargon } = this;
    return {
      concepts: all.filter((concept) => kept.has(concept)),
      isKeywords: this.tokens.every(({ concept }) => concept),
      ...{ phrases, repairs, unknownNames, hasJargon },
    };
  }

  /** Reads words joined by separators, both whole and in parts. */
  private readIdentifier(chunk: string, isFlag: boolean): void {
    const typed = isFlag ? `--${chunk}` : chunk;
    const parts = partsOf(chunk);
    const terms = parts.map(termOf);
    const inParts = terms.join(" ");
    // Hyphens and slashes join ordinary words too, and a dotted path may be cut anywhere.
    const isName = isFlag || /_|\/v\d/.test(chunk);
    const occurs = (word: string) =>
      this.index.frequencyOf(termOf(word)) > 0 || this.index.frequencyOf(inParts) > 0;
    const word =
      (isName && !occurs(wholeOf(chunk)) && this.repaired(wholeOf(chunk), typed)) || wholeOf(chunk);
    const term = termOf(word);
    this.phrases.add(term);

    if (!occurs(word) && !this.glossary.alternatives.has(term)) {
      for (const part of parts) this.readWord(part, 1);
      const isUnknownField = FIELD_PATH.test(chunk) && parts.some((part) => this.unknownWords.includes(part));
      if (isName || isUnknownField) this.unknownNames.set(typed, terms);
      return;
    }
    const concept = this.conceptFor(typed, term, 1, [inParts]);
    this.hasJargon ||= isName || /[a-z][.:]+[a-z]{3}/.test(chunk);
    if (parts.length > 1 && this.index.frequencyOf(term) < FAMILIAR) {
      this.asParts(() => {
        for (const part of parts) this.readWord(part, SHARE.partOfKnown);
      });
      return;
    }
    this.tokens.push({ word, term, concept });
    for (const part of terms) this.phrases.add(part);
  }

  private readWord(typed: string, share: number): void {
    const { lists, words, alternatives } = this.glossary;
    if (lists.filler.has(typed) || /^[a-z]$/.test(typed)) {
      this.tokens.push({ word: typed, term: termOf(typed) });
      return;
    }
    const isListed = words.has(typed) || alternatives.has(termOf(typed));
    const isOrdinary = (word: string) => isEnglish(word) || /^\d/.test(word);
    const isSuspect = !isOrdinary(typed) && !isListed && this.index.frequencyOf(termOf(typed)) < 2;
    const word = (isSuspect && this.repaired(typed, typed)) || typed;
    const term = termOf(word);
    const isNew = !this.concepts.has(term);
    const parts = isNew && !isOrdinary(word) && word.length > 5 ? segments(this.index, word) : [];
    const terms = parts.map(termOf);

    const concept = this.conceptFor(
      typed,
      term,
      share * shareOf(word, this.glossary),
      parts.length > 0 ? [terms.join(" ")] : [],
    );
    this.tokens.push({ word, term, concept });
    this.hasJargon ||= lists.jargon.has(term);
    if (!isNew || isOrdinary(word)) return;

    const isKnown = concept.alternatives.size > 0;
    this.hasJargon ||= isKnown && !lists["other software"].has(term);
    if (isListed || this.index.frequencyOf(term) >= FAMILIAR) return;
    const readParts = (partShare: number) => {
      for (const part of parts) {
        if (!lists.filler.has(part)) this.conceptFor(part, termOf(part), share * partShare, []);
      }
    };
    this.asParts(() => readParts(isKnown ? SHARE.partOfKnown : SHARE.partOfUnknown));
    if (isKnown) return;
    if (parts.length > 1 && word.length >= SHORTEST_RUN_TOGETHER_NAME) this.unknownNames.set(typed, terms);
    else this.unknownWords.push(typed);
  }

  private asParts(read: () => void): void {
    const before = this.concepts.size;
    read();
    for (const concept of [...this.concepts.values()].slice(before)) concept.isPart = true;
  }

  private repaired(word: string, typed: string): string | undefined {
    const repaired =
      this.repairs.get(typed) ?? (this.repairsLeft-- > 0 ? repair(this.index, word) : undefined);
    if (repaired) this.repairs.set(typed, repaired);
    return repaired;
  }

  /** The concept of a term. It is as rare as the commonest of its names: "svc" says no more than "service". */
  private conceptFor(word: string, term: string, share: number, spellings: Phrase[]): Concept {
    const known = this.concepts.get(term);
    if (known) return known;
    const listed = this.glossary.alternatives.get(term) ?? [];
    const synonyms = listed.filter(({ relation }) => relation === "same").map(({ phrase }) => phrase);
    // A rare name that the notes have whole means that name, and its words in a row only resemble it.
    const frequency = this.index.frequencyOf(term);
    const isExact = frequency > 0 && (frequency < FAMILIAR || word.includes("_"));
    const names = [term, ...(isExact ? [] : spellings), ...synonyms];
    const uses = Math.max(...names.map((name) => this.index.frequencyOf(name)));
    const rarity = this.index.rarity(uses);
    const size = dictionarySize(word);
    const usual = size === EVERYDAY_DICTIONARY ? MOST_RARITY.everyday : size ? MOST_RARITY.english : rarity;
    const ceiling = uses === 0 && listed.length === 0 ? usual * UNHEARD_OF : usual;
    const concept: Concept = { word, weight: share * Math.min(rarity, ceiling), alternatives: new Map() };
    this.concepts.set(term, concept);
    for (const name of names) this.offer(concept, name, "same", share);
    for (const spelling of spellings) this.offer(concept, spelling, "close", share);
    for (const { phrase, relation } of listed) this.offer(concept, phrase, relation, share);
    if (size) for (const relative of relativesOf(term)) this.offer(concept, relative, "close", share);
    return concept;
  }

  /** A common word that stands in for a rare one scores only as the common word. */
  private offer(concept: Concept, phrase: Phrase, relation: Relation, share: number): void {
    const frequency = this.index.frequencyOf(phrase);
    if (frequency === 0) return;
    const worth = TRUST[relation] * Math.min(concept.weight, share * this.index.rarity(frequency));
    concept.alternatives.set(phrase, Math.max(worth, concept.alternatives.get(phrase) ?? 0));
  }

  /** Lets several words stand for one: "garbage collection" for gc, "cron job" for CronJob. */
  private readPhrasesFrom(start: number): void {
    const listed = (phrase: Phrase) => this.glossary.alternatives.get(phrase) ?? [];
    for (let end = start + 1; end <= Math.min(start + LONGEST_PHRASE, this.tokens.length); end++) {
      const run = this.tokens.slice(start, end);
      const phrase = run.map(({ term }) => term).join(" ");
      this.phrases.add(phrase);
      if (run.length === 1) continue;
      const concepts = run.flatMap(({ concept }) => concept ?? []);
      const alternatives = [...listed(phrase)];
      const joined = run.map(({ word }) => word).join("");
      // "In place" is in-place, but "a way" is not away.
      const mayJoin =
        concepts.length === run.length || (concepts.length > 0 && joined.length > 5 && !isEnglish(joined));
      if (mayJoin && this.index.frequencyOf(termOf(joined)) > 0) {
        alternatives.push({ phrase: termOf(joined), relation: "same" }, ...listed(termOf(joined)));
      }
      if (alternatives.length > 0 && concepts.length === 0) {
        concepts.push(this.conceptFor(run.map(({ word }) => word).join(" "), phrase, SHARE.weak, []));
      }
      for (const concept of concepts) {
        for (const { phrase, relation } of alternatives) this.offer(concept, phrase, relation, 1);
      }
    }
  }
}

function shareOf(word: string, { lists }: Glossary): number {
  if (lists.weak.has(termOf(word)) || /^\d+$/.test(word)) return SHARE.weak;
  const size = dictionarySize(word);
  return size === EVERYDAY_DICTIONARY ? SHARE.everyday : size ? SHARE.english : 1;
}

/** The stemmer leaves prefixes on, though "recreate" and "create" often tell the same thing. */
function relativesOf(term: string): string[] {
  if (term.length < 4) return [];
  return PREFIXES.map((prefix) =>
    term.startsWith(prefix) ? term.slice(prefix.length) : prefix + term,
  ).filter((relative) => relative.length >= 4);
}
