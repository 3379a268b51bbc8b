import { createReadStream } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf } from "../notes/errors.js";
import type { HttpClient } from "./fetcher-http.js";
import { boundedText, FetchError, type Fetched, type FetchRequest } from "./fetcher-result.js";

export interface Fetcher {
  /** Undefined when the document still has the request's ETag. Throws `FetchError`. */
  fetch(request: FetchRequest): Promise<Fetched | undefined>;
  close(): Promise<void>;
}

export interface FetcherOptions {
  /** A folder or base URL that stands for every host. */
  mirror?: string;
  /** How long a server may stay silent. A whole request may take six times as long. */
  timeoutMs?: number;
}

/** Where a document lies in a mirror folder. */
export function mirrorPath(folder: string, url: string): string {
  const { host, pathname } = new URL(url);
  return join(folder, host, join("/", decodeURIComponent(pathname)));
}

export function createFetcher({ mirror, timeoutMs = 15_000 }: FetcherOptions): Fetcher {
  const base = mirror && /^https?:\/\//i.test(mirror) ? new URL(mirror).href.replace(/\/*$/, "/") : undefined;
  let client: Promise<HttpClient> | undefined;
  const http = () => {
    client ??= import("./fetcher-http.js").then(({ createHttpClient }) =>
      createHttpClient(timeoutMs, base && new URL(base).origin),
    );
    return client;
  };

  return {
    async fetch(request) {
      if (request.url.startsWith("file:")) return readFile(fileURLToPath(request.url));
      if (!mirror) return (await http()).get(request);
      if (!base) return readFile(mirrorPath(mirror, request.url));

      const fetched = await (await http()).get({
        url: request.url.replace(/^https?:\/\//, base),
        etag: request.etag,
      });
      return fetched && { ...fetched, nextPage: fetched.nextPage?.replace(base, "https://") };
    },
    close: async () => (await client)?.close(),
  };
}

async function readFile(path: string): Promise<Fetched> {
  try {
    return { body: await boundedText(createReadStream(path, { highWaterMark: 1 << 20 })) };
  } catch (error) {
    if (error instanceof FetchError) throw error;
    const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw new FetchError(`${path}: ${missing ? "no such file" : messageOf(error)}. Check the path.`);
  }
}
