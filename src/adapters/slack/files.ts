import type { webApi } from "@slack/bolt";
import { fetch, type Response } from "undici";
import { InputError } from "../../base/errors.js";
import { bytesUpTo, LARGEST_MANIFEST_BYTES, LARGEST_MANIFEST_MB } from "../../base/limits.js";
import { MINUTE } from "../../base/time.js";
import type { Connection } from "./connection.js";
import { causeOf } from "./failures.js";

export interface Upload {
  id?: string;
  /** In a Slack Connect channel, `check_file_info`: the event names the file and says no more of it. */
  file_access?: string;
  name?: string | null;
  size?: number;
  url_private?: string;
  url_private_download?: string;
}

const TIMEOUT_MS = MINUTE;
const MOST_REDIRECTS = 5;

export const nameOf = (upload: Upload) => upload.name ?? "the file";

/** A stub that cannot be filled in stays as it is, and reading it then says what to do. */
export async function described(client: webApi.WebClient, upload: Upload): Promise<Upload> {
  if (upload.file_access !== "check_file_info" || !upload.id) return upload;
  return (await client.files.info({ file: upload.id }).catch(() => undefined))?.file ?? upload;
}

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
      return await contentOf(await download(address, token, connection), name);
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(
        `Could not download ${name} (${causeOf(error)}). Send it again, or paste its text.`,
      );
    }
  };
}

/** On Enterprise Grid a file redirects to another of Slack's hosts, where fetch itself would drop the token. */
async function download(first: string, token: string, { dispatcher, once }: Connection): Promise<Response> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let address = first;
  let hasLeftSlack = false;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    // For good: another host must not choose what is asked of Slack with the token.
    hasLeftSlack ||= !isOnSlack(address, once.slackApiUrl);
    const headers = hasLeftSlack ? undefined : { authorization: `Bearer ${token}` };
    const response = await fetch(address, { headers, dispatcher, signal, redirect: "manual" });
    const location = response.headers.get("location");
    if (response.ok || !location) return response;
    await response.body?.cancel();
    address = new URL(location, address).href;
  }
  throw new Error("too many redirects");
}

/** A file's address can name any host. The token is for slack.com, the API's own host, and their subdomains. */
export function isOnSlack(address: string, apiUrl: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, host } = new URL(address);
  return [new URL("https://slack.com"), new URL(apiUrl)].some(
    (slack) => protocol === slack.protocol && `.${host}`.endsWith(`.${slack.host}`),
  );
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
