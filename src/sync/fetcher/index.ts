import { createReadStream, readFileSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf } from "../../base/errors.js";
import type { HttpClient } from "./http.js";
import { boundedText, FetchError, type Fetched, type FetchRequest } from "./result.js";

export interface Fetcher {
  mirror?: string;
  /** Undefined when the document still has the request's ETag, or is optional and absent. Throws `FetchError`. */
  fetch(request: FetchRequest): Promise<Fetched | undefined>;
  close(): Promise<void>;
}

export interface FetcherOptions {
  /** A folder or base URL that stands for every host. */
  mirror?: string;
  /** How long a server may stay silent. A whole request may take six times as long. */
  timeoutMs?: number;
}

const SETTLED_AFTER_MS = 2_000;
const SMALL_FILE_BYTES = 4 * 2 ** 20;

/** Where a document lies in a mirror folder. */
export function mirrorPath(folder: string, url: string): string {
  const { host, pathname } = new URL(url);
  return join(folder, host, join("/", decodeURIComponent(pathname)));
}

export function createFetcher({ mirror, timeoutMs = 15_000 }: FetcherOptions): Fetcher {
  const base = mirror && /^https?:\/\//i.test(mirror) ? new URL(mirror).href.replace(/\/*$/, "/") : undefined;
  let client: Promise<HttpClient> | undefined;
  const http = () => {
    client ??= import("./http.js").then(({ createHttpClient }) =>
      createHttpClient(timeoutMs, base && new URL(base).origin),
    );
    return client;
  };

  return {
    mirror,
    async fetch(request) {
      if (request.url.startsWith("file:")) {
        const path = fileURLToPath(request.url);
        return request.url.endsWith("/") ? listFolder(path) : readFile(path, request);
      }
      if (!mirror) return (await http()).get(request);
      if (!base) return readFile(mirrorPath(mirror, request.url), request);

      const fetched = await (await http()).get({
        url: request.url.replace(/^https?:\/\//, base),
        etag: request.etag,
        optional: request.optional,
      });
      return fetched && { ...fetched, nextPage: fetched.nextPage?.replace(base, "https://") };
    },
    close: async () => (await client)?.close(),
  };
}

/** A file's change time serves as its ETag: unlike its modification time, no copy can preserve it. */
async function readFile(path: string, request: FetchRequest): Promise<Fetched | undefined> {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    // Some file systems keep coarse times, so a file that has only just changed may change again unseen.
    const etag = Date.now() - ctimeMs > SETTLED_AFTER_MS ? `"${ino}-${size}-${ctimeMs}"` : undefined;
    if (etag && etag === request.etag) return undefined;
    // A mirror holds hundreds of small files, and a stream costs more than reading one.
    const isSmall = size > 0 && size < SMALL_FILE_BYTES;
    return { etag, body: await boundedText(isSmall ? [readFileSync(path)] : createReadStream(path)) };
  } catch (error) {
    if (request.optional && isMissing(error)) return undefined;
    throw asFetchError(error, path);
  }
}

/** In the form of GitHub's contents API. */
async function listFolder(path: string): Promise<Fetched> {
  try {
    const entries = await readdir(path, { withFileTypes: true });
    const files = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name);
    return { body: JSON.stringify(files.sort().map((name) => ({ name }))) };
  } catch (error) {
    throw asFetchError(error, path);
  }
}

const isMissing = (error: unknown) => (error as NodeJS.ErrnoException).code === "ENOENT";

function asFetchError(error: unknown, path: string): FetchError {
  if (error instanceof FetchError) return error;
  return new FetchError(`${path}: ${isMissing(error) ? "no such file" : messageOf(error)}. Check the path.`);
}
