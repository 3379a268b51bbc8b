import type { Note } from "../model/note.js";
import { compareVersions } from "../model/versions.js";
import type { ParsedRelease, SourceDocument } from "../projects/source.js";
import type { DocumentState } from "../store/documents.js";
import { releaseHashes, type StoredRelease, storedReleases } from "../store/releases.js";
import type { Db } from "../store/schema.js";
import { BUILD, hashOf } from "./hash.js";
import { isStartOf, reconcile } from "./reconcile.js";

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
  const isNewestFirst = compareVersions(releases[0]?.version ?? "", releases.at(-1)?.version ?? "") > 0;
  const textChanged = state.hash !== bodyHash;

  function isNews(version: string, position: number): boolean {
    if (!textChanged) return false;
    if (state.starts_as_news) return true;
    // What turns up below all that is stored is the rest of a file that was first read cut short.
    const isRest =
      lastStored < 0
        ? oldest !== undefined && compareVersions(version, oldest) < 0
        : isNewestFirst && position > lastStored;
    const isRenamed = [...stored.keys()].some((other) => compareVersions(other, version) === 0);
    return state.hash !== null && !isRest && !isRenamed;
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
    if (textChanged && position === releases.length - 1) {
      const ending = endingOf(notes, before);
      cutShort ||= ending === "mid-note";
      if (ending !== "whole" || (lostItsEnd && document.keepsReleases)) continue;
    }
    const status = known ? "edited" : isNews(version, position) ? "news" : "history";
    updates.push({ release: { version, url, date, document: document.url, hash, notes }, status });
  }
  return { updates, cutShort };
}

/**
 * Whether a document's last release is the stored one up to some point. If whole notes are missing, upstream
 * may as well have deleted them, so they are kept but nothing is reported.
 */
function endingOf(notes: readonly Note[], stored: readonly Note[]): "whole" | "between-notes" | "mid-note" {
  const last = notes.at(-1);
  const wasLast = stored[notes.length - 1];
  if (!last) return stored.length > 0 ? "mid-note" : "whole";
  if (!wasLast || !notes.slice(0, -1).every((note, position) => note.key === stored[position]?.key))
    return "whole";
  if (last.prs.length === 0 && (wasLast.prs.length > 0 || isStartOf(last, wasLast))) return "mid-note";
  return notes.length < stored.length && last.key === wasLast.key ? "between-notes" : "whole";
}
