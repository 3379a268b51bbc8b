import { shortList } from "../base/text.js";
import type { Note } from "../model/note.js";
import { compareVersions } from "../model/versions.js";
import type { ParsedDocument, ParsedRelease } from "../projects/source.js";
import { MERGED, type StoredRelease } from "../store/releases.js";
import { FORMAT, isOlder } from "./format.js";
import { hashOf } from "./hash.js";
import { afterEdit, afterRereading, withoutNotesOf } from "./losses.js";
import { reconcile } from "./reconcile.js";
import { isNews, type StoredDocument } from "./stored-document.js";

export interface Update {
  release: StoredRelease;
  /** The version under which it was stored until now. */
  replaces?: string;
  /** `history` was there before sigwatch looked, and `reread` is the same text in a new format. Neither is posted. */
  status: "news" | "history" | "edited" | "reread";
}

export interface Comparison {
  updates: Update[];
  /** Sentences on what may hide a new release. */
  gaps: string[];
  /** Sentences on notes that cannot be read as they could before. */
  losses: string[];
}

const textHash = ({ source, url = "", date = "" }: ParsedRelease, ...salt: string[]) =>
  hashOf(...salt, source, url, date);

/** Parses the releases that differ from the stored ones, and decides which of them are news. */
export async function compare(
  previous: StoredDocument,
  parsed: ParsedDocument,
  textChanged: boolean,
): Promise<Comparison> {
  const { document, state, hashes, versions } = previous;
  const { releases = [] } = parsed;
  const missing = versions.filter(
    (it) => !releases.some(({ version, formerly }) => it === formerly || compareVersions(version, it) === 0),
  );
  const swallowed = new Set<string>();
  const lostItsEnd = () =>
    document.keepsReleases && missing.some((it) => it === versions[0] && !swallowed.has(it));
  const damaged: ParsedRelease[] = [];
  const updates: Update[] = [];

  for (const [position, release] of releases.entries()) {
    const { version, url, date } = release;
    const { hash: known, document: origin = state.url } = hashes.get(version) ?? {};
    const isFromSide = origin === state.url ? document.role === "side" : previous.sideDocuments.has(origin);
    if (document.role === "side" && !isFromSide) continue;
    const takesOver = isFromSide && document.role === "notes";
    const isSameText =
      known !== undefined && known !== MERGED && !takesOver && (!textChanged || isHashOf(release, known));
    if (isSameText && !isOlder(known.split(":")[0])) continue;

    const replaces = !known && hashes.has(release.formerly ?? "") ? release.formerly : undefined;
    const before = known || replaces ? await previous.notesOf(replaces ?? version) : [];
    const read = reconcile(state.project, version, release.notes(), before);
    const stored = { version, url, date, document: state.url, hash: `${FORMAT}:${textHash(release)}` };
    if (isSameText || replaces) {
      updates.push({
        status: "reread",
        replaces,
        release: { ...stored, notes: afterRereading(read, before) },
      });
      continue;
    }

    let own = read;
    for (const other of missing.filter((it) => maySwallow(release, it, releases, previous))) {
      const rest = withoutNotesOf(await previous.notesOf(other), own, before);
      if (rest.length < own.length) swallowed.add(other);
      own = rest;
    }
    const isLast = position === releases.length - 1;
    if (isLast && !known && lostItsEnd()) continue;

    // Notes that came from another file do not show what this one should hold.
    const replacesAll = takesOver || (state.hash === null && !document.keepsReleases);
    const { notes, kept, hasLoss } = afterEdit(own, replacesAll ? [] : before, isLast);
    const status = known
      ? "edited"
      : textChanged && isNews(previous, releases, position, notes)
        ? "news"
        : "history";
    const lacksPrs = document.keepsReleases && status !== "history" && isUnattributed(notes);
    if (hasLoss || lacksPrs) damaged.push(release);
    const isMerged = kept || lacksPrs || own.length < read.length;
    if (known === MERGED && isMerged && JSON.stringify(notes) === JSON.stringify(before)) continue;
    updates.push({ status, release: { ...stored, notes, ...(isMerged && { hash: MERGED }) } });
  }

  if (!textChanged) return { updates, gaps: [], losses: [] };
  const lost = document.keepsReleases ? missing : [...swallowed];
  return { updates, ...problemsOf(previous, parsed, { lost, damaged, isCutShort: lostItsEnd() }) };
}

/** A stored hash is `FORMAT:HASH` or `FORMAT:SALT:HASH`. */
const isHashOf = (release: ParsedRelease, hash: string) =>
  hash.endsWith(textHash(release, ...hash.split(":").slice(1, -1)));

/** The notes below a heading that is no longer read as one fall to the release above it. */
function maySwallow(
  release: ParsedRelease,
  version: string,
  all: ParsedRelease[],
  { document }: StoredDocument,
): boolean {
  if (document.keepsReleases)
    return all.findLast((it) => compareVersions(it.version, version) > 0) === release;
  // With no trace of its heading it was folded in on purpose, as a pre-release into its final.
  return release.source.split("\n").some((line) => !/^\s*[-*+] /.test(line) && line.includes(version));
}

function isUnattributed(notes: readonly Note[]): boolean {
  const bullets = notes.filter(({ text }) => !text.startsWith("#"));
  return bullets.length > 1 && bullets.every(({ prs }) => prs.length === 0);
}

/** Only what the last good body did not already have is reported. */
function problemsOf(
  { document, lastGood, lastGoodBody }: StoredDocument,
  { unread = [] }: ParsedDocument,
  found: { lost: string[]; damaged: ParsedRelease[]; isCutShort?: boolean },
): Omit<Comparison, "updates"> {
  const sourceBefore = (version: string) => lastGood().releases?.find((it) => it.version === version)?.source;
  const lost = found.lost.filter((version) => !lastGoodBody || sourceBefore(version) !== undefined);
  const damaged = found.damaged.flatMap(({ version, source }) =>
    source === sourceBefore(version) ? [] : version,
  );
  const heading =
    (lastGoodBody || document.keepsReleases) && unread.find((it) => !lastGood().unread?.includes(it));

  const gaps: string[] = [];
  const losses: string[] = [];
  if (heading) gaps.push(`The heading "${heading}" may be a release's, but cannot be read as one.`);
  if (lost.length > 0 && found.isCutShort) gaps.push("It arrived cut short.");
  else if (lost.length > 0) losses.push(`It no longer has a readable heading for ${shortList(lost, 3)}.`);
  if (damaged.length > 0)
    losses.push(`Notes of ${shortList(damaged, 3)} cannot be read whole: it is cut short or reformatted.`);
  return { gaps, losses };
}
