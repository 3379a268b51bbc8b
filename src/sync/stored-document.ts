import type { Note } from "../model/note.js";
import { compareVersions, minorOf } from "../model/versions.js";
import type { ParsedDocument, ParsedRelease } from "../projects/source.js";
import { storedBody } from "../store/bodies.js";
import { documentsOf } from "../store/documents.js";
import { releaseHashes, storedReleases } from "../store/releases.js";
import type { Db } from "../store/schema.js";
import type { TrackedDocument } from "./due.js";

/** What was known of a document before its newest body. */
export interface StoredDocument extends TrackedDocument {
  /** Of every release of the project, by version. */
  hashes: Map<string, { hash: string; document: string }>;
  /** The addresses of the side documents. */
  sideDocuments: Set<string>;
  /** The versions that were read from this document, oldest first. */
  versions: string[];
  notesOf(version: string): Promise<Note[]>;
  lastGoodBody?: string;
  lastGood(): ParsedDocument;
}

export async function loadStoredDocument(db: Db, listed: TrackedDocument): Promise<StoredDocument> {
  const { project, url, hash } = listed.state;
  const hashes = await releaseHashes(db, project);
  const documents = await documentsOf(db, project);
  const last = hash === null ? undefined : await storedBody(db, project, url);
  let parsed: ParsedDocument | undefined;
  return {
    ...listed,
    hashes,
    sideDocuments: new Set(documents.filter(({ role }) => role === "side").map(({ url }) => url)),
    versions: [...hashes.keys()].filter((it) => hashes.get(it)?.document === url).sort(compareVersions),
    notesOf: async (version) => (await storedReleases(db, project, version))[0]?.notes ?? [],
    lastGoodBody: last?.body,
    lastGood: () => (parsed ??= last ? listed.document.read(last.body, last) : {}),
  };
}

/** `1.2.0-rc.1` and `1.2.0rc1` are one release. */
const spelling = (version: string) => version.replace(/[-.]?([a-z]+)[-.]?/g, "-$1.");

/** Whether a release that was never stored has just come out. Dates do not decide it, since they arrive late. */
export function isNews(
  { state, hashes, versions, lastGoodBody }: StoredDocument,
  releases: readonly ParsedRelease[],
  position: number,
  [firstNote]: readonly Note[],
): boolean {
  if (state.starts_as_news) return true;
  if (state.hash === null) return false;
  const { version } = releases[position] as ParsedRelease;
  const isBelow = (other = version) => compareVersions(version, other) < 0;

  const lastStored = releases.findLastIndex((release) => hashes.has(release.version));
  const isNewestFirst = compareVersions(releases[0]?.version ?? "", releases.at(-1)?.version ?? "") > 0;
  // What turns up below all that is stored is the rest of a file that was first read cut short.
  const isRest = lastStored < 0 ? isBelow(versions[0]) : isNewestFirst && position > lastStored;
  const isRenamed = [...hashes.keys()].some(
    (other) => compareVersions(spelling(other), spelling(version)) === 0,
  );
  const isOvertaken = versions.some((other) => minorOf(other) === minorOf(version) && isBelow(other));
  const wasMisfiled = isOvertaken && firstNote && lastGoodBody?.includes(firstNote.text);
  return !isRest && !isRenamed && !wasMisfiled;
}
