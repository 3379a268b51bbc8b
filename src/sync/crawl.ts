import pMap from "p-map";
import { messageOf } from "../base/errors.js";
import { type Facts, mergeFacts } from "../model/facts.js";
import type { Source, SourceDocument } from "../projects/source.js";
import type { Fetcher } from "./fetcher/index.js";
import { PARALLEL_REQUESTS, type ProjectReport, type SyncOptions } from "./sync-project.js";

export interface Crawl {
  /** By address, only those that could be read. */
  bodies: Map<string, string>;
  problems: ProjectReport["problems"];
}

/** Fetches and reads a source's documents without storing anything. */
export async function crawl(
  source: Source,
  fetcher: Fetcher,
  {
    onProgress,
    only = () => true,
  }: Pick<SyncOptions, "onProgress"> & { only?(document: SourceDocument): boolean },
): Promise<Crawl> {
  const result: Crawl = { bodies: new Map(), problems: [] };
  const facts: Partial<Facts>[] = [];
  const visited = new Set<string>();

  async function visit({ url, authorization, title, role, read }: SourceDocument): Promise<void> {
    try {
      const fetched = (await fetcher.fetch({ url, authorization })) ?? { body: "" };
      facts.push(read(fetched.body, fetched).facts ?? {});
      result.bodies.set(url, fetched.body);
    } catch (error) {
      result.problems.push({ title, role, message: messageOf(error) });
    }
    onProgress?.({ done: result.bodies.size + result.problems.length, total: visited.size, title });
  }

  for (;;) {
    const pending = source
      .documents(mergeFacts(facts))
      .filter((document) => !visited.has(document.url) && only(document));
    if (pending.length === 0) return result;
    for (const { url } of pending) visited.add(url);
    await pMap(pending, visit, { concurrency: PARALLEL_REQUESTS });
  }
}
