import { bytesUpTo } from "../../base/limits.js";

export interface FetchRequest {
  url: string;
  etag?: string;
  authorization?: string;
  optional?: boolean;
}

export interface Fetched {
  body: string;
  etag?: string;
  nextPage?: string;
}

export class FetchError extends Error {
  constructor(
    message: string,
    readonly details: {
      /** Another try, soon, may succeed. */
      isRetryable?: boolean;
      /** The host does not answer at all, so its other documents need not be tried now. */
      unreachable?: boolean;
      timedOut?: boolean;
      /** The host asks to be left alone for this long. */
      pauseMs?: number;
    } = {},
  ) {
    super(message);
  }
}

const LARGEST_DOCUMENT_MB = 30;

export async function boundedText(stream: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<string> {
  const bytes = await bytesUpTo(stream, LARGEST_DOCUMENT_MB * 2 ** 20);
  if (bytes) return new TextDecoder().decode(bytes);
  throw new FetchError(
    `It is larger than the limit of ${LARGEST_DOCUMENT_MB} MB. Check that it is the right document.`,
  );
}
