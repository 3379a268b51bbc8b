import pRetry from "p-retry";
import { type Dispatcher, EnvHttpProxyAgent, fetch, type Response } from "undici";
import { messageOf } from "../../base/errors.js";
import { HOUR, MINUTE } from "../../base/time.js";
import { boundedText, FetchError, type Fetched, type FetchRequest } from "./result.js";

export interface HttpClient {
  get(request: FetchRequest): Promise<Fetched | undefined>;
  close(): Promise<void>;
}

const USUAL_PAUSE_MS = MINUTE;
const LONGEST_PAUSE_MS = 2 * HOUR;
const UNREACHABLE = new Set([
  "ECONNREFUSED",
  "ENOTFOUND",
  "EAI_AGAIN",
  "EHOSTUNREACH",
  "ENETUNREACH",
  "UND_ERR_CONNECT_TIMEOUT",
]);

/** With `onlyOrigin`, a redirect elsewhere fails. */
export function createHttpClient(timeoutMs: number, onlyOrigin?: string): HttpClient {
  const agent = new EnvHttpProxyAgent({ headersTimeout: timeoutMs, bodyTimeout: timeoutMs });
  const dispatcher = agent.compose((dispatch) => (options, handler) => {
    if (onlyOrigin && new URL(String(options.origin)).origin !== onlyOrigin) {
      throw new FetchError("The mirror redirects to another host. Put the file itself in the mirror.");
    }
    return dispatch(options, handler);
  });

  return {
    get: (request) =>
      pRetry(() => getOnce(request, dispatcher, 6 * timeoutMs), {
        retries: 2,
        minTimeout: 250,
        shouldRetry: ({ error }) => error instanceof FetchError && error.details.isRetryable === true,
      }),
    close: () => agent.destroy(),
  };
}

async function getOnce(
  { url, etag, authorization, optional }: FetchRequest,
  dispatcher: Dispatcher,
  deadlineMs: number,
): Promise<Fetched | undefined> {
  const address = new URL(url);
  // fetch refuses a password in the address; an internal mirror may well have one.
  const basic =
    address.username && `Basic ${btoa(decodeURIComponent(`${address.username}:${address.password}`))}`;
  address.username = address.password = "";
  const credentials = authorization ?? basic;
  try {
    const response = await fetch(address, {
      dispatcher,
      signal: AbortSignal.timeout(deadlineMs),
      headers: {
        "user-agent": "sigwatch",
        ...(etag && { "if-none-match": etag }),
        ...(credentials && { authorization: credentials }),
      },
    });
    if (!response.ok) await response.body?.cancel();
    if ((response.status === 304 && etag) || (response.status === 404 && optional)) return undefined;
    if (!response.ok) throw statusError(response, address.host);
    return {
      body: response.body ? await boundedText(response.body) : "",
      etag: response.headers.get("etag") ?? undefined,
      nextPage: nextPage(response, address),
    };
  } catch (error) {
    throw asFetchError(error, address.host);
  }
}

function nextPage(response: Response, address: URL): string | undefined {
  const next = /<([^<>]+)>;\s*rel="?next"?/.exec(response.headers.get("link") ?? "")?.[1];
  return next && new URL(next, address).href;
}

function statusError({ status, headers }: Response, host: string): FetchError {
  const retryAfter = headers.get("retry-after");
  const quotaSpent = headers.get("x-ratelimit-remaining") === "0";
  if (status === 429 || (status === 403 && (quotaSpent || retryAfter))) {
    const asked = retryAfter
      ? Number(retryAfter) * 1000 || Date.parse(retryAfter) - Date.now()
      : Number(headers.get("x-ratelimit-reset") ?? Number.NaN) * 1000 - Date.now();
    const pauseMs = Math.round(
      Math.min(Number.isNaN(asked) ? USUAL_PAUSE_MS : Math.max(asked, 0), LONGEST_PAUSE_MS),
    );
    const remedy = quotaSpent ? " The limit is higher with a GITHUB_TOKEN." : "";
    return new FetchError(
      `${host} has reached its rate limit (HTTP ${status}). Sync again in ${Math.ceil(pauseMs / MINUTE)} min.${remedy}`,
      { pauseMs },
    );
  }
  if (status >= 500)
    return new FetchError(`${host} answered HTTP ${status}. Sync again later.`, { isRetryable: true });
  const remedy = status === 401 ? "Check the token or password for it." : "Check the address.";
  return new FetchError(`${host} answered HTTP ${status}. ${remedy}`);
}

function asFetchError(error: unknown, host: string): FetchError {
  const cause = (error as Error).cause ?? error;
  if (cause instanceof FetchError) return cause;
  const { code = "", name } = cause as NodeJS.ErrnoException;
  if (name === "TimeoutError" || /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(code)) {
    return new FetchError(`${host} timed out before the document was complete. Sync again later.`, {
      timedOut: true,
    });
  }
  const unreachable = UNREACHABLE.has(code);
  return new FetchError(
    `Cannot reach ${host} (${messageOf(cause)}). Check the network, HTTPS_PROXY and SIGWATCH_MIRROR.`,
    { unreachable, isRetryable: !unreachable },
  );
}
