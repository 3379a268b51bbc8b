import { concatenated, groupBy, listsBy, unique } from "../../base/collections.js";
import type { Group } from "../../model/changes.js";
import { advisoryHeadingOf, cvesIn } from "../../model/cves.js";
import type { Note } from "../../model/note.js";
import { compareVersions, isPatch, minorOf } from "../../model/versions.js";
import { markReverts } from "./reverts.js";
import {
  contradict,
  similarity,
  type Word,
  type WordCounts,
  type Wording,
  wordingReader,
} from "./wording.js";

interface Entry {
  position: number;
  note: Note;
  wording: Wording;
  minor: string;
  patch: boolean;
}

/** Entries known to be one change. Joining moves them all into one bucket and leaves the other empty. */
interface Bucket {
  entries: Entry[];
  /** It is an earlier group, and so has been compared with the other such buckets. */
  isKept?: boolean;
}

/** One PR can have two bullets in a release. Below this similarity they are two changes. */
const SAME_BULLET = 0.6;
const REWORDED = 0.75;
/** Enough when one person opened both PRs at about the same time. */
const REWORDED_BY_AUTHOR = 0.55;
const SAME_DAYS_IN_PRS = 100;
const SAME_WEEKS_IN_PRS = 800;
const SAME_YEAR_IN_PRS = 7000;
/** Bounds on the search for a backport's original, which keep grouping linear. */
const RAREST_WORDS = 4;
const MOST_CANDIDATES = 40;

export interface Grouping {
  groups: Group[];
  wordCounts: WordCounts;
}

/** `earlier` has groups that were made of some of these notes. They stay, unless a new note may belong inside one. */
export function groupNotes(notes: readonly Note[], earlier?: Grouping): Grouping {
  const scope = earlier && regroupingScope(notes, earlier.groups);
  const { added = [...notes.keys()], reopened = [], nearby = [], distant = [] } = scope ?? {};
  const { read, counts } = wordingReader(scope && earlier?.wordCounts);
  const entryAt = (position: number, isCounted: boolean): Entry => {
    const note = notes[position] as Note;
    const { text, version } = note;
    return {
      position,
      note,
      wording: read(text, isCounted),
      minor: minorOf(version),
      patch: isPatch(version),
    };
  };
  const kept = nearby.map((group) => ({ entries: group.notes.map((at) => entryAt(at, true)), isKept: true }));
  const entries = [...reopened.map((at) => entryAt(at, true)), ...added.map((at) => entryAt(at, false))];
  entries.sort((a, b) => a.position - b.position);
  const buckets = concatenated([...[...groupBy(entries, identityOf).values()].map(splitBullets), kept]);
  joinCopies(buckets);
  joinRewordings(buckets.filter(({ entries }) => entries.length > 0));
  const groups = [
    ...buckets.map(({ entries }) => entries.map(({ position }) => position)),
    ...distant.map((group) => group.notes),
  ]
    .filter(({ length }) => length > 0)
    .map((positions) => ({ notes: positions.sort((a, b) => a - b) }));
  // Changes are listed newest first.
  if (scope) groups.sort((a, b) => (a.notes[0] ?? 0) - (b.notes[0] ?? 0));
  return { groups: markReverts(groups, notes), wordCounts: counts() };
}

/** Which notes and groups have to be compared. Undefined means all: a new note has only its words to go by. */
function regroupingScope(notes: readonly Note[], groups: readonly Group[]) {
  const isGrouped = new Uint8Array(notes.length);
  for (const group of groups) for (const position of group.notes) isGrouped[position] = 1;
  const added = [...notes.keys()].filter((position) => !isGrouped[position]);
  const idAt = (position: number) => idOf(notes[position] as Note);
  const ids = new Set(added.map(idAt));
  if (ids.has(undefined)) return undefined;
  const sharingId = groupBy(groups, (group) => group.notes.some((position) => ids.has(idAt(position))));
  const reopened = sharingId.get(true)?.flatMap((group) => group.notes) ?? [];
  const prs = [...added, ...reopened]
    .flatMap((position) => notes[position]?.prs[0] ?? [])
    .sort((a, b) => a - b);
  const [lowest, highest] = [(prs[0] ?? 0) - SAME_YEAR_IN_PRS, (prs.at(-1) ?? 0) + SAME_YEAR_IN_PRS];
  const isNear = (position: number) => {
    const pr = notes[position]?.prs[0] ?? lowest;
    return prs.length > 0 && lowest <= pr && pr <= highest;
  };
  const others = groupBy(sharingId.get(false) ?? [], (group) => group.notes.some(isNear));
  return { added, reopened, nearby: others.get(true), distant: others.get(false) };
}

function idOf(note: Note): string | number | undefined {
  const advisory = note.kinds.includes("security") && advisoryHeadingOf(note);
  return advisory ? cvesIn(advisory).join() : note.prs[0];
}

/** What makes notes one change without comparing them: the PR, the advisory, or the text within one x.y.0. */
const identityOf = ({ note, wording, minor, patch }: Entry) =>
  idOf(note) ?? `${patch ? note.version : minor} ${wording.fingerprint}`;

/** Parts the different bullets of one release; notes of other releases go with the bullet most like them. */
function splitBullets(entries: Entry[]): Bucket[] {
  if (new Set(entries.map(({ note }) => note.version)).size === entries.length) return [{ entries }];
  const fullest = [...groupBy(entries, ({ note }) => note.version).values()].reduce((a, b) =>
    b.length > a.length ? b : a,
  );
  const buckets: Bucket[] = [];
  for (const entry of new Set([...fullest, ...entries])) {
    const [closest] = buckets
      .slice(-MOST_CANDIDATES)
      .map((bucket) => ({ bucket, score: similarity(first(bucket).wording, entry.wording) }))
      .sort((a, b) => b.score - a.score);
    const isRepeat = ({ wording }: Entry, score: number) =>
      score >= SAME_BULLET && !contradict(wording, entry.wording);
    if (closest && (!fullest.includes(entry) || isRepeat(first(closest.bucket), closest.score))) {
      closest.bucket.entries.push(entry);
    } else buckets.push({ entries: [entry] });
  }
  return buckets;
}

const first = ({ entries }: Bucket) => entries[0] as Entry;
const isBackport = ({ entries }: Bucket) => entries.every(({ patch }) => patch);

/** How far apart two buckets are in time, as far as PR numbers tell. */
function distance(a: Bucket, b: Bucket): number {
  const [prA, prB] = [first(a).note.prs[0], first(b).note.prs[0]];
  return prA && prB ? Math.abs(prA - prB) : 0;
}

/** A change lands once on a branch, in one x.y.0 at most, and is backported only to older branches. */
function canJoin(a: Bucket, b: Bucket): boolean {
  if (a === b || (a.isKept && b.isKept) || a.entries.length === 0 || b.entries.length === 0) return false;
  if (distance(a, b) > SAME_YEAR_IN_PRS) return false;
  return a.entries.every((one) =>
    b.entries.every((other) => {
      if (one.minor === other.minor) return false;
      if (one.patch && other.patch) return true;
      return one.patch !== other.patch && one.patch === compareVersions(one.minor, other.minor) < 0;
    }),
  );
}

interface Pair {
  a: Bucket;
  b: Bucket;
  score: number;
}

/** The most similar and nearest pairs go first, so that they take the branches before a look-alike can. */
function joinPairs(pairs: Pair[]): void {
  const joinedTo = new Map<Bucket, Bucket>();
  const current = (bucket: Bucket): Bucket => {
    const next = joinedTo.get(bucket);
    return next ? current(next) : bucket;
  };
  pairs.sort((x, y) => y.score - x.score || distance(x.a, x.b) - distance(y.a, y.b));
  for (const pair of pairs) {
    const [a, b] = [current(pair.a), current(pair.b)];
    if (!canJoin(a, b)) continue;
    a.entries.push(...b.entries.splice(0));
    a.isKept = false;
    joinedTo.set(b, a);
  }
}

function joinCopies(buckets: readonly Bucket[]): void {
  const copies = listsBy(buckets, ({ entries }) => entries.map(({ wording }) => wording.fingerprint));
  joinPairs(
    [...copies.values()]
      .filter((same) => same.length > 1)
      .flatMap((same) =>
        same.flatMap((a, at) => same.slice(at + 1, at + MOST_CANDIDATES).map((b) => ({ a, b, score: 1 }))),
      ),
  );
}

const wordingsOf = ({ entries }: Bucket) => unique(entries.map(({ wording }) => wording));

function rarestWords(bucket: Bucket): Word[] {
  const rarest: Word[] = [];
  for (const word of first(bucket).wording.words) {
    if (word.uses === 1 || word.uses >= (rarest[RAREST_WORDS - 1]?.uses ?? Number.POSITIVE_INFINITY))
      continue;
    const at = rarest.findLastIndex(({ uses }) => uses <= word.uses) + 1;
    rarest.splice(at, 0, word);
  }
  return rarest.slice(0, RAREST_WORDS);
}

function joinRewordings(buckets: readonly Bucket[]): void {
  const rarest = new Map(buckets.map((bucket) => [bucket, rarestWords(bucket)]));
  const rarestOf = (bucket: Bucket) => rarest.get(bucket) ?? [];
  const byWord = listsBy(buckets, rarestOf);
  const pairs: Pair[] = [];
  for (const a of buckets.filter(isBackport)) {
    const candidates = rarestOf(a).flatMap((word) => {
      const users = byWord.get(word) ?? [];
      return users.length <= MOST_CANDIDATES ? users : [];
    });
    for (const b of new Set(candidates)) {
      const score = canJoin(a, b) && !predates(a, b) ? rewordingSimilarity(a, b) : 0;
      if (score > 0) pairs.push({ a, b, score });
    }
  }
  joinPairs(pairs);
}

/** A backport follows its original, so a fix that is much older than a look-alike is another fix. */
function predates(backport: Bucket, other: Bucket): boolean {
  const [own, original] = [first(backport).note.prs[0], first(other).note.prs[0]];
  return (
    !isBackport(other) && own !== undefined && original !== undefined && own < original - SAME_DAYS_IN_PRS
  );
}

/** The similarity of the two buckets' closest wordings, or 0 if they are not one change. */
function rewordingSimilarity(a: Bucket, b: Bucket): number {
  const authors = new Set(a.entries.flatMap(({ note }) => note.authors));
  const byOneAuthor =
    distance(a, b) <= SAME_WEEKS_IN_PRS &&
    b.entries.some(({ note }) => note.authors.some((author) => authors.has(author)));
  const needed = byOneAuthor ? REWORDED_BY_AUTHOR : REWORDED;
  const scores = wordingsOf(a).flatMap((one) =>
    wordingsOf(b).map((other) => {
      const score = similarity(one, other);
      return score >= needed && !contradict(one, other) ? score : 0;
    }),
  );
  return Math.max(...scores);
}
