/** One document that a tool printed, and the file that it was made from. */
export interface RenderedDocument {
  file: string;
  text: string;
}

export const documentsOf = (text: string) => text.split(/^---[ \t]*\r?$\n?/m);

export interface Identity {
  kind: string;
  name: string;
}

/** By the look of the text, so that it also serves for a template. It only ever decides a line or what is a patch. */
export function identityOf(text: string): Identity | undefined {
  const kind = /^kind: *["']?(\w+)/m.exec(text)?.[1];
  const metadata = text.slice(Math.max(0, text.search(/^metadata:/m)));
  const name = /(?:^ {1,4}|^metadata: *\{ *)name: *["']?([\w.:-]*)/m.exec(metadata)?.[1];
  return kind && name !== undefined ? { kind, name } : undefined;
}
