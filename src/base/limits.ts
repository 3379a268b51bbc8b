export const LARGEST_MANIFEST_MB = 20;
export const LARGEST_MANIFEST_BYTES = LARGEST_MANIFEST_MB * 2 ** 20;

/** Undefined as soon as the stream passes the limit, so that a huge or endless one is refused at once. */
export async function bytesUpTo(
  stream: AsyncIterable<Uint8Array> | Uint8Array[],
  limit: number,
): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
