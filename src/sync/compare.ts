import type { Note } from "../notes/model.js";
import { compareVersions } from "../notes/versions.js";
import type { ParsedRelease, SourceDocument } from "../sources/source.js";
import type { DocumentState } from "../store/documents.js";
import { releaseHashes, type StoredRelease, storedReleases } from "../store/releases.js";
import type { Db } from "../store/schema.js";
import { BUILD, hashOf } from "./hash.js";
import { reconcile } from "./reconcile.js";

export interface Update {
  release: StoredRelease;
  /** `history` was there before sigwatch looked, and nobody is told of it. */
  status: "news" | "history" | "edited";
}

interface Origin {
  document: SourceDocument;
  state: DocumentState;
  bodyHash: string;
}

/** Parses the releases that differ from the stored ones, and decides which of them are news. */
export async function compare(
  db: Db,
  { document, state, bodyHash }: Origin,
  releases: ParsedRelease[],
): Promise<{ updates: Update[]; cutShort: boolean }> {
  if (releases.length === 0) return { updates: [], cutShort: false };
  const { project } = state;
  const stored = await releaseHashes(db, project);
  const [oldest] = [...stored]
    .filter(([, release]) => release.document === document.url)
    .map(([version]) => version)
    .sort(compareVersions);
  const lostItsEnd =
    oldest !== undefined && releases.every(({ version }) => compareVersions(version, oldest) > 0);
  const lastStored = releases.findLastIndex(({ version }) => stored.has(version));
  const textChanged = state.hash !== bodyHash;

  function isNews(version: string, position: number): boolean {
    if (!textChanged) return false;
    if (state.starts_as_news) return true;
    // Releases below and older than all stored ones turn up when a file that was first read cut short is whole.
    const isOld = oldest !== undefined && position > lastStored && compareVersions(version, oldest) < 0;
    return state.hash !== null && !isOld;
  }

  const updates: Update[] = [];
  const seen = new Set<string>();
  let cutShort = lostItsEnd;
  for (const [position, release] of releases.entries()) {
    const { version, url, date } = release;
    if (seen.has(version)) continue;
    seen.add(version);
    const known = stored.get(version);
    const hash = hashOf(BUILD, release.source, url ?? "", date ?? "");
    if (known?.hash === hash) continue;

    const before = known ? ((await storedReleases(db, project, version))[0]?.notes ?? []) : [];
    const notes = reconcile(project, version, release.notes(), before);
    const mayBePartial = textChanged && position === releases.length - 1;
    if (mayBePartial && (isCutOff(notes, before) || (lostItsEnd && document.keepsReleases))) {
      cutShort = true;
      continue;
    }
    const status = known ? "edited" : isNews(version, position) ? "news" : "history";
    updates.push({ release: { version, url, date, document: document.url, hash, notes }, status });
  }
  return { updates, cutShort };
}

/** Whether the notes are the stored ones up to some point, and then stop. */
function isCutOff(notes: readonly Note[], stored: readonly Note[]): boolean {
  const last = notes.at(-1);
  const wasLast = stored[notes.length - 1];
  if (!last || !wasLast) return !last && stored.length > 0;
  if (!notes.slice(0, -1).every((note, position) => note.key === stored[position]?.key)) return false;
  const endsEarly =
    last.prs.length < wasLast.prs.length ||
    (last.text !== wasLast.text && wasLast.text.startsWith(last.text));
  return endsEarly || (notes.length < stored.length && last.key === wasLast.key);
}
