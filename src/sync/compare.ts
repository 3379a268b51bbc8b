import { isDeepStrictEqual } from "node:util";
import type { Note } from "../model/note.js";
import { compareVersions, minorOf } from "../model/versions.js";
import type { ParsedRelease, Reading } from "../projects/source.js";
import { storedBody } from "../store/bodies.js";
import { releaseHashes, type StoredRelease, storedReleases } from "../store/releases.js";
import type { Db } from "../store/schema.js";
import type { Listed } from "./due.js";
import { FORMAT, formatOf, isOlder } from "./format.js";
import { hashOf } from "./hash.js";
import { afterEdit, afterRereading, withoutNotesOf } from "./losses.js";
import { reconcile } from "./reconcile.js";

export interface Update {
  release: StoredRelease;
  /** `history` was there before sigwatch looked, and `reread` is the same text in a new format. Neither is told. */
  status: "news" | "history" | "edited" | "reread";
}

export interface Comparison {
  updates: Update[];
  /** Sentences on what may hide a release or its notes. */
  gaps: string[];
  /** Sentences on what was read before and can no longer be. */
  losses: string[];
}

const textHash = ({ source, url = "", date = "" }: ParsedRelease, ...salt: string[]) =>
  hashOf(...salt, source, url, date);

/** In place of a hash, for notes that are not just what the release's text gives. */
const PIECED_TOGETHER = "pieced together";

/** Parses the releases that differ from the stored ones, and decides which of them are news. */
export async function compare(
  db: Db,
  { document, state }: Listed,
  { releases = [], unread = [] }: Reading,
  textChanged: boolean,
): Promise<Comparison> {
  const result: Comparison = { updates: [], gaps: [], losses: [] };
  if (releases.length === 0) return result;
  const { project, url } = state;
  const stored = await releaseHashes(db, project);
  const notesOf = async (version: string) => (await storedReleases(db, project, version))[0]?.notes ?? [];
  const own = [...stored.keys()].filter((it) => stored.get(it)?.document === url).sort(compareVersions);
  const missing = own.filter((it) => !releases.some(({ version }) => compareVersions(version, it) === 0));
  const lastBody = textChanged && state.hash !== null ? await storedBody(db, project, url) : undefined;
  let lastReading: Reading | undefined;
  const lastGood = (): Reading => (lastReading ??= lastBody ? document.read(lastBody.body, lastBody) : {});
  const inLastGood = (version: string) => lastGood().releases?.find((it) => it.version === version);

  const [oldest] = own;
  const lastStored = releases.findLastIndex(({ version }) => stored.has(version));
  const isNewestFirst = compareVersions(releases[0]?.version ?? "", releases.at(-1)?.version ?? "") > 0;

  function isNews({ version }: ParsedRelease, position: number, [first]: Note[]): boolean {
    if (!textChanged) return false;
    if (state.starts_as_news && state.hash === null) return true;
    // What turns up below all that is stored is the rest of a file that was first read cut short.
    const isRest =
      lastStored < 0
        ? oldest !== undefined && compareVersions(version, oldest) < 0
        : isNewestFirst && position > lastStored;
    const isRenamed = [...stored.keys()].some((other) => compareVersions(other, version) === 0);
    const isOvertaken = own.some(
      (it) => minorOf(it) === minorOf(version) && compareVersions(it, version) > 0,
    );
    const wasThere = isOvertaken && first && lastBody?.body.includes(first.text);
    return Boolean(state.starts_as_news) || (state.hash !== null && !isRest && !isRenamed && !wasThere);
  }

  const damaged: string[] = [];
  const swallowed = new Set<string>();
  const lostItsEnd = document.keepsReleases && oldest !== undefined && missing[0] === oldest;
  for (const [position, release] of releases.entries()) {
    const { version } = release;
    const known = stored.get(version);
    const [format = null, knownHash] = known?.hash.split(":") ?? [];
    const hash = known?.hash === PIECED_TOGETHER ? undefined : textHash(release);
    // Format 1 salted the hash with the build that its document names.
    const isSameText = knownHash
      ? knownHash === hash
      : formatOf(state.reader) === 1 && known?.hash === textHash(release, state.reader ?? "");
    if (isSameText && !isOlder(format)) continue;

    const isLast = position === releases.length - 1;
    const before = known ? await notesOf(version) : [];
    const read = reconcile(project, version, release.notes(), before);
    let notes = read;
    if (isSameText) notes = afterRereading(read, before);
    else {
      // The notes below a heading that is no longer read as one fall to the release above it.
      for (const other of missing.filter((it) => swallows(release, it, releases, document.keepsReleases))) {
        const rest = withoutNotesOf(await notesOf(other), notes, before);
        if (rest.length < notes.length) swallowed.add(other);
        notes = rest;
      }
      if (isLast && lostItsEnd && !known && swallowed.size === 0) continue;
      const edit = afterEdit(notes, before, isLast);
      if (edit.hasLoss && textChanged && inLastGood(version)?.source !== release.source)
        damaged.push(version);
      notes = edit.notes;
    }

    const isPieced = !isSameText && !isDeepStrictEqual(keysAndTexts(notes), keysAndTexts(read));
    if (known?.hash === PIECED_TOGETHER && isPieced && JSON.stringify(notes) === JSON.stringify(before))
      continue;
    const status = known
      ? isSameText
        ? "reread"
        : "edited"
      : isNews(release, position, notes)
        ? "news"
        : "history";
    result.updates.push({
      status,
      release: {
        ...{ version, url: release.url, date: release.date, document: url, notes },
        hash: isPieced ? PIECED_TOGETHER : `${FORMAT}:${hash ?? textHash(release)}`,
      },
    });
  }

  if (!textChanged) return result;
  const gone = (document.keepsReleases ? missing : [...swallowed]).filter(
    (it) => !lastBody || inLastGood(it),
  );
  if (lostItsEnd && !swallowed.has(oldest) && gone.includes(oldest))
    result.gaps.push("It arrived cut short.");
  else if (gone.length > 0) result.losses.push(`It no longer has a readable heading for ${named(gone)}.`);
  if (damaged.length > 0)
    result.losses.push(`Notes of ${named(damaged)} are gone or incomplete: it is cut short or reformatted.`);
  const heading =
    (lastBody || document.keepsReleases) && unread.find((it) => !lastGood().unread?.includes(it));
  if (heading) result.gaps.push(`The heading "${heading}" may be a release's, but cannot be read as one.`);
  return result;
}

const keysAndTexts = (notes: readonly Note[]) =>
  notes.map(({ key, text, prs, sigs, kinds, actionRequired }) => [
    key,
    text,
    prs,
    sigs,
    kinds,
    actionRequired,
  ]);

function swallows(release: ParsedRelease, version: string, all: ParsedRelease[], keepsReleases?: boolean) {
  // Elsewhere a release that went may have been folded into another on purpose, as a pre-release into its final.
  return keepsReleases
    ? all.findLast((it) => compareVersions(it.version, version) > 0) === release
    : release.source.split("\n").some((line) => !/^\s*[-*+] /.test(line) && line.includes(version));
}

function named(versions: readonly string[]): string {
  return versions.length > 3
    ? `${versions.slice(0, 3).join(", ")} and ${versions.length - 3} more`
    : versions.join(", ");
}
