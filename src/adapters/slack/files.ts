import { fetch, type Response } from "undici";
import { InputError } from "../../base/errors.js";
import { bytesUpTo, LARGEST_MANIFEST_BYTES, LARGEST_MANIFEST_MB } from "../../base/limits.js";
import type { Connection } from "./connection.js";
import { causeOf } from "./failures.js";

export interface Upload {
  name?: string | null;
  size?: number;
  url_private?: string;
  url_private_download?: string;
}

const TIMEOUT_MS = 60_000;

export const nameOf = (upload: Upload) => upload.name ?? "the file";

/** Downloads what a person uploaded. Every failure is an `InputError`. */
export function fileReader(token: string, connection: Connection): (upload: Upload) => Promise<Uint8Array> {
  return async (upload) => {
    const name = nameOf(upload);
    if ((upload.size ?? 0) > LARGEST_MANIFEST_BYTES) throw tooLarge(name);
    const address = upload.url_private_download ?? upload.url_private ?? "";
    if (!isOnSlack(address, connection.once.slackApiUrl)) {
      throw new InputError(
        `Slack does not hold ${name} for sigwatch to read. Upload the file itself, or paste its text.`,
      );
    }
    try {
      // fetch drops the Authorization header when a redirect leaves the origin.
      const response = await fetch(address, {
        headers: { authorization: `Bearer ${token}` },
        dispatcher: connection.dispatcher,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      return await contentOf(response, name);
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(
        `Could not download ${name} (${causeOf(error)}). Send it again, or paste its text.`,
      );
    }
  };
}

/** A file's address can name any host, and the token must reach Slack alone. */
export function isOnSlack(address: string, apiUrl: string): boolean {
  if (!URL.canParse(address)) return false;
  const { origin, protocol, hostname } = new URL(address);
  return origin === new URL(apiUrl).origin || (protocol === "https:" && /(^|\.)slack\.com$/.test(hostname));
}

async function contentOf(response: Response, name: string): Promise<Uint8Array> {
  // Slack answers a token that may not read files with its sign-in page.
  const isSignInPage = response.ok && response.headers.get("content-type")?.startsWith("text/html");
  if (isSignInPage || !response.ok) await response.body?.cancel();
  if (isSignInPage || response.status === 403) {
    throw new InputError(
      `Slack would not hand over ${name}. Check that the app has the files:read scope, or paste the text.`,
    );
  }
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const bytes = await bytesUpTo(response.body ?? [], LARGEST_MANIFEST_BYTES);
  if (!bytes) throw tooLarge(name);
  return bytes;
}

function tooLarge(name: string): InputError {
  return new InputError(
    `${name} is larger than the limit of ${LARGEST_MANIFEST_MB} MB. Split it, and send the parts one by one.`,
  );
}
