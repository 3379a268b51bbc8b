import type { Fetcher } from "./index.js";
import { FetchError } from "./result.js";

export const PARALLEL_REQUESTS = 6;

export interface Pause {
  url: string;
  error: FetchError;
}

/** For one run: asks nothing more of a host that wants a pause, or of a server that is unreachable or hangs. */
export function withCircuitBreaker(fetcher: Fetcher, pauses: readonly Pause[] = []): Fetcher["fetch"] {
  const hostOf = (url: string) => new URL(url).host;
  const closed = new Map(pauses.map(({ url, error }) => [hostOf(url), error]));
  const unanswered = new Map<string, number>();

  return async (request) => {
    const host = hostOf(request.url);
    const server = host && (fetcher.mirror ?? host);
    const refusal = closed.get(host) ?? closed.get(server);
    if (refusal) throw refusal;
    unanswered.set(server, (unanswered.get(server) ?? 0) + 1);
    try {
      const fetched = await fetcher.fetch(request);
      unanswered.delete(server);
      return fetched;
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      const { pauseMs, unreachable, timedOut } = error.details;
      if (pauseMs !== undefined) closed.set(host, error);
      // One slow document must not stop the others.
      else if (unreachable || (timedOut && (unanswered.get(server) ?? 0) > 1)) closed.set(server, error);
      else if (!timedOut) unanswered.delete(server);
      throw error;
    }
  };
}
