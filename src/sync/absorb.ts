import { InputError } from "../base/errors.js";
import type { News } from "../model/catalog.js";
import { cvesOfNote } from "../model/cves.js";
import type { Facts } from "../model/facts.js";
import type { SourceDocument } from "../projects/source.js";
import { bumpRevision } from "../store/catalogs.js";
import { type DocumentState, updateDocuments } from "../store/documents.js";
import { addCves, addNews } from "../store/news.js";
import { saveReleases } from "../store/releases.js";
import type { Db } from "../store/schema.js";
import { compare, type Update } from "./compare.js";
import type { Fetched } from "./fetcher/result.js";
import { BUILD } from "./hash.js";

export interface Arrival {
  document: SourceDocument;
  state: DocumentState;
  fetched: Fetched;
  hash: string;
  now: number;
}

export interface Absorbed {
  facts?: Partial<Facts>;
  addedReleases: string[];
}

export function readSuccessfully(now: number) {
  return { tried_at: now, read_at: now, error: null, failures: 0, paused_until: null };
}

/** Stores what is new in a changed document, and the news of it, in one transaction. No release is ever deleted. */
export async function absorb(db: Db, arrival: Arrival): Promise<Absorbed> {
  const { document, state, fetched, hash, now } = arrival;
  const { project } = state;
  const { releases = [], facts } = document.read(fetched.body, fetched);
  const { updates, cutShort } = await compare(db, { document, state, bodyHash: hash }, releases);
  const mayHoldNews = state.hash !== null && state.hash !== hash;
  const isError = cutShort && document.keepsReleases;

  await db.transaction().execute(async (transaction) => {
    const cvesOf = (...statuses: Update["status"][]) =>
      updates
        .filter(({ status }) => statuses.includes(status))
        .flatMap(({ release }) => release.notes.flatMap(cvesOfNote));
    const news: Omit<News, "id">[] = updates
      .filter(({ status }) => status === "news")
      .map(({ release }) => ({ type: "release", subject: release.version, foundAt: now }));
    const later = [...cvesOf("edited"), ...(facts?.advisories ?? []).map(({ id }) => id)];
    await addCves(transaction, project, [...cvesOf("history"), ...(mayHoldNews ? [] : later)]);
    const firstSeen = await addCves(transaction, project, [...cvesOf("news"), ...later]);
    news.push(...firstSeen.map((subject) => ({ type: "cve" as const, subject, foundAt: now })));

    await saveReleases(
      transaction,
      project,
      updates.map(({ release }) => release),
    );
    await addNews(transaction, project, news);
    if (updates.length > 0 || facts) await bumpRevision(transaction, project);
    if (isError) return;
    await updateDocuments(transaction, project, [document.url], {
      ...readSuccessfully(now),
      etag: fetched.etag ?? null,
      hash,
      reader: BUILD,
      facts: facts ? JSON.stringify(facts) : null,
    });
  });

  if (isError) throw new InputError("It arrived cut short. The stored notes stay; sync again later.");
  return {
    facts,
    addedReleases: updates.filter(({ status }) => status !== "edited").map(({ release }) => release.version),
  };
}
