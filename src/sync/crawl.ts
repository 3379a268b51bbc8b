import pMap from "p-map";
import { messageOf } from "../base/errors.js";
import type { Facts } from "../model/facts.js";
import type { ParsedRelease, Source, SourceDocument } from "../projects/source.js";
import { allFacts } from "./facts.js";
import { PARALLEL_REQUESTS, withCircuitBreaker } from "./fetcher/circuit-breaker.js";
import type { Fetcher } from "./fetcher/index.js";
import { type Problem, type Progress, summarised } from "./report.js";

export interface Crawl {
  /** By address, only those that could be read. */
  bodies: Map<string, string>;
  releases: ParsedRelease[];
  problems: Problem[];
}

interface CrawlOptions {
  onProgress?(progress: Progress): void;
  only?(document: SourceDocument): boolean;
}

/** Fetches and reads a source's documents without storing anything. */
export async function crawl(
  source: Source,
  fetcher: Fetcher,
  { onProgress, only = () => true }: CrawlOptions,
): Promise<Crawl> {
  const fetch = withCircuitBreaker(fetcher);
  const bodies = new Map<string, string>();
  const releases: ParsedRelease[] = [];
  const problems: Problem[] = [];
  const facts = new Map<string, Partial<Facts>>();
  const visited = new Set<string>();

  async function visit({ url, authorization, optional, title, role, read }: SourceDocument): Promise<void> {
    try {
      const fetched = await fetch({ url, authorization, optional });
      if (!fetched) return;
      const parsed = read(fetched.body, fetched);
      facts.set(url, parsed.facts ?? {});
      releases.push(...(parsed.releases ?? []));
      bodies.set(url, fetched.body);
    } catch (error) {
      problems.push({ title, role, message: messageOf(error) });
    }
    onProgress?.({ done: bodies.size + problems.length, total: visited.size, title });
  }

  for (;;) {
    const pending = source
      .documents(allFacts(source, facts))
      .filter((document) => !visited.has(document.url) && only(document));
    if (pending.length === 0) return { bodies, releases, problems: summarised(problems) };
    for (const { url } of pending) visited.add(url);
    await pMap(pending, visit, { concurrency: PARALLEL_REQUESTS });
  }
}
