/** Where an unfenced file starts: at a key, a variable, a comment, a document marker or JSON, else on the next line. */
const FILE_START = /\b(?:apiVersion|kind|metadata):|\b[A-Z][A-Z_]{2,60}=|---|[#{[]|\n/;

/** Enough to tell YAML, an env file, a systemd unit or a dashboard from a question. */
const SIGNS_OF_A_FILE = [
  /\n[\w-]+:\s/,
  /^(?:\[Service\]|ExecStart=|Environment=)|\bKUBE[A-Z_]{2,60}=/m,
  /"expr" ?:/,
];
const OBJECT_KEYS = [/\bapiVersion\W?:/i, /\bkind\W?:/i, /\n\s?\w+:/];

/** The text of each code block, without the name of its language. */
export function fencedIn(words: string): string[] {
  return words
    .split("```")
    .filter((_, position) => position % 2 === 1)
    .map((part) => part.replace(/^[a-z]{0,12}[ \t]*\r?\n/i, ""));
}

/** The words around pasted files, and the files. */
export function splitPasted(words: string): { head: string; pasted: string[] } {
  const around = words.split("```").filter((_, position) => position % 2 === 0);
  if (words.includes("```")) return { head: around.join(" "), pasted: fencedIn(words) };
  // Anything that may be a file counts as one: as a question it would be remembered and quoted.
  const isFile =
    SIGNS_OF_A_FILE.some((sign) => sign.test(words)) ||
    OBJECT_KEYS.filter((key) => key.test(words)).length > 1;
  if (!isFile) return { head: words, pasted: [] };
  const start = Math.max(0, words.search(FILE_START));
  return { head: words.slice(0, start), pasted: [words.slice(start).replace(/^\n/, "")] };
}
