/** A note's text, reduced to what survives an editor: no markup, letter case, tense or small words. */
export interface Wording {
  text: string;
  words: Word[];
  /** A 52-bit hash, equal for texts with the same words in the same order. */
  fingerprint: number;
}

export interface Word {
  id: number;
  /** A number or an identifier, which no rewording changes. */
  exact: boolean;
  /** How many wordings have it. */
  uses: number;
  /** The last wording that had it, to count each once. */
  lastUser?: Wording;
}

const LINK_TARGET = /\]\(http[^)\s]*\)/g;
/** Each backport names the release that broke its own branch. */
const REGRESSED_VERSION =
  /\bv?\d+\.\d+(?:\.[\dx]+)?\+? (?=regression)|(?<=regression) (?:introduced )?(?:in|since|from) v?\d+\.\d+(?:\.[\dx]+)?/g;
const WORD = /[\p{L}\d]+(?:(?:-[a-z]+){2,}|(?:[._][\p{L}\d]+)*)/gu;
const EXACT = /[\d_-]|[a-z][A-Z]/;
const SMALL_WORDS = new Set(
  "a an the of to in on for and or is are was were be been has have that this it its with by as now will".split(
    " ",
  ),
);

/** How many wordings have each stem. */
export type WordCounts = [stem: string, uses: number][];

/** Reads each text once, and counts words over all of them, starting from the counts of texts read earlier. */
export function wordingReader(earlier: WordCounts = []) {
  const wordings = new Map<string, Wording>();
  const byStem = new Map<string, Word>(
    earlier.map(([stem, uses], id) => [stem, { id, exact: false, uses, lastUser: undefined }]),
  );
  const bySpelling = new Map<string, Word | null>();

  function wordOf(spelling: string): Word | null {
    let word = bySpelling.get(spelling);
    if (word !== undefined) return word;
    const lower = spelling.toLowerCase();
    const stem = lower.replace(/^v(?=\d)|(?<=\p{L}{3})(?:ing|e[sd]?|s)$/u, "");
    word = SMALL_WORDS.has(lower)
      ? null
      : (byStem.get(stem) ?? { id: byStem.size, exact: false, uses: 0, lastUser: undefined });
    if (word) {
      word.exact ||= EXACT.test(spelling);
      byStem.set(stem, word);
    }
    bySpelling.set(spelling, word);
    return word;
  }

  function read(text: string, isCounted = false): Wording {
    let wording = wordings.get(text);
    if (wording) return wording;
    const unlinked = text.replace(LINK_TARGET, "");
    const bare = text.includes("regression") ? unlinked.replace(REGRESSED_VERSION, "") : unlinked;
    wording = { text, words: [], fingerprint: 0 };
    let [high, low] = [1, 1];
    for (const spelling of bare.match(WORD) ?? [text]) {
      const word = wordOf(spelling);
      if (!word) continue;
      high = Math.imul(high ^ word.id, 0x01000193) ^ (high >>> 15);
      low = Math.imul(low + word.id, 0x5bd1e995) ^ (low >>> 13);
      if (word.lastUser === wording) continue;
      word.lastUser = wording;
      if (!isCounted) word.uses++;
      wording.words.push(word);
    }
    wording.fingerprint = (high >>> 12) * 2 ** 32 + (low >>> 0);
    wordings.set(text, wording);
    return wording;
  }

  return { read, counts: (): WordCounts => [...byStem].map(([stem, { uses }]) => [stem, uses]) };
}

/** Rare words say more. The scale is fixed, so a short changelog is judged like a long one. */
function weightOf(words: readonly Word[]): number {
  return words.reduce((sum, { uses }) => sum + Math.log(1 + 10_000 / uses), 0);
}

/** From 0, nothing in common, to 1, the same words. */
export function similarity(a: Wording, b: Wording): number {
  if (a.fingerprint === b.fingerprint) return 1;
  const inB = new Set(b.words);
  const shared = weightOf(a.words.filter((word) => inB.has(word)));
  return shared && (2 * shared) / (weightOf(a.words) + weightOf(b.words));
}

const OPPOSITES = [
  [/\benabl/i, /\bdisabl/i],
  [/\bincreas/i, /\b(?:decreas|reduc)/i],
  [/^add/i, /^remov/i],
  [/\brevert/i, /^/],
] as const;

/** Whether two similar texts differ in a way that rewording does not explain. */
export function contradict(a: Wording, b: Wording): boolean {
  if (a.fingerprint === b.fingerprint) return false;
  const [onlyA, onlyB] = [wordsMissing(a, b), wordsMissing(b, a)];
  // "azure disk" for "azure file", with all else alike, is a sibling change.
  if (onlyA.length === 1 && onlyB.length === 1) return true;
  if (onlyA.some(({ exact }) => exact) && onlyB.some(({ exact }) => exact)) return true;
  if (namesOtherFlag(a, b) && namesOtherFlag(b, a)) return true;
  return OPPOSITES.some(([one, other]) => {
    const side = ({ text }: Wording) => (one.test(text) ? 1 : other.test(text) ? -1 : 0);
    return side(a) * side(b) < 0;
  });
}

/** A flag such as `--cloud-config` is made of ordinary words, so it is compared whole. */
function namesOtherFlag(one: Wording, other: Wording): boolean {
  return (
    one.text.match(/(?<![\w-])--[a-z][\w-]+/g)?.some((flag) => !other.text.includes(flag.slice(2))) ?? false
  );
}

function wordsMissing(from: Wording, other: Wording): Word[] {
  const present = new Set(other.words);
  return from.words.filter((word) => !present.has(word));
}
