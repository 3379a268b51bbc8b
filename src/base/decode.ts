import { decode } from "whatwg-encoding";

/** A user's file as text: UTF-8, unless its BOM says UTF-16, which Windows PowerShell's `>` writes. */
export const decodeText = (bytes: Uint8Array): string =>
  decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength), "UTF-8");
