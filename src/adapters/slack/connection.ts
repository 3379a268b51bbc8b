import { setTimeout as sleep } from "node:timers/promises";
import { type Logger as BoltLogger, webApi } from "@slack/bolt";
import pRetry from "p-retry";
import type { Logger } from "pino";
import { type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit } from "undici";
import type { SlackSettings } from "../../server/settings.js";
import { boltLogger } from "./logger.js";

/** How requests reach Slack: through the environment's proxy, and bounded in time. */
export interface Connection {
  dispatcher: Dispatcher;
  /** One try for each call, because a retry after a lost reply would post twice. */
  once: webApi.WebClientOptions & { slackApiUrl: string; logger: BoltLogger };
  /** The same, but waits out a 429, after which nothing was posted. */
  patient: webApi.WebClientOptions;
}

const TIMEOUT_MS = 10_000;
const UPLOAD_TIMEOUT_MS = 120_000;
const RATE_LIMIT_RETRIES = 5;

/** Slack's client builds Node's own FormData, which the undici package would send as the text "[object FormData]". */
async function encoded({
  body,
  headers,
}: NonNullable<Parameters<webApi.FetchFunction>[1]>): Promise<RequestInit> {
  const form = new Response(body as FormData);
  return { body: await form.arrayBuffer(), headers: { ...headers, ...Object.fromEntries(form.headers) } };
}

export function openConnection({ apiUrl }: SlackSettings, log: Logger): Connection {
  const dispatcher = new EnvHttpProxyAgent();
  const fetchOnce: webApi.FetchFunction = async (url, init) => {
    const isUpload = init?.body instanceof FormData;
    const signal = AbortSignal.timeout(isUpload ? UPLOAD_TIMEOUT_MS : TIMEOUT_MS);
    return fetch(url, {
      ...(init as RequestInit),
      ...(isUpload && (await encoded(init))),
      dispatcher,
      signal,
    });
  };
  const once = {
    slackApiUrl: apiUrl ?? "https://slack.com/api/",
    logger: boltLogger(log),
    fetch: fetchOnce,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  };
  return { dispatcher, once, patient: { ...once, fetch: waitingOutRateLimits(fetchOnce) } };
}

/** Done around `fetch`, which the Web API and a `response_url` have in common. */
function waitingOutRateLimits(fetchOnce: webApi.FetchFunction): webApi.FetchFunction {
  return (url, init) =>
    pRetry(
      async () => {
        const response = await fetchOnce(url, init);
        if (response.status !== 429) return response;
        await response.text();
        throw new webApi.WebAPIRateLimitedError(Number(response.headers.get("retry-after")) || 1);
      },
      {
        retries: RATE_LIMIT_RETRIES,
        minTimeout: 0,
        shouldRetry: ({ error }) =>
          error instanceof webApi.WebAPIRateLimitedError && sleep(error.retryAfter * 1000, true),
      },
    );
}
