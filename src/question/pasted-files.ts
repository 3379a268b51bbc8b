/** Where an unfenced file starts: at a key, a variable, a comment, a document marker or JSON, else on the next line. */
const FILE_START = /\b(?:apiVersion|kind|metadata):|\b[A-Z][A-Z_]{2,60}=|---|[#{[]|\n/;

/** Enough to tell YAML, an env file, a systemd unit or a dashboard from a question. */
const SIGNS_OF_A_FILE = [
  /\n[\w-]+:\s/,
  /^(?:\[Service\]|ExecStart=|Environment=)|\bKUBE[A-Z_]{2,60}=/m,
  /"expr" ?:/,
];
const OBJECT_KEYS = [/\bapiVersion\W?:/i, /\bkind\W?:/i, /\n\s?\w+:/];

/** Beside a code block, only these start another file: other text there is the person's own words. */
const UNFENCED_START =
  /^[ \t]*(?:[{[]\s*["{]|\[(?:Unit|Service)\]|ExecStart=|Environment=)|^(?:kind|metadata|groups):|(?:\{\s*)?"?\bapiVersion"?:|\b[A-Z][A-Z_]{2,60}=/m;

/** The code blocks, without the names of their languages, and any file that stands between them. */
function splitFenced(words: string): { head: string; pasted: string[] } {
  const around: string[] = [];
  const pasted = words.split("```").flatMap((part, position) => {
    if (position % 2 === 1) return part.replace(/^[a-z]{0,12}[ \t]*\r?\n/i, "");
    const start = part.search(UNFENCED_START);
    around.push(start < 0 ? part : part.slice(0, start));
    return start < 0 ? [] : part.slice(start);
  });
  return { head: around.join(" "), pasted };
}

export const fencedIn = (words: string) => splitFenced(words).pasted;

/** The words around pasted files, and the files. */
export function splitPasted(words: string): { head: string; pasted: string[] } {
  if (words.includes("```")) return splitFenced(words);
  // Anything that may be a file counts as one: as a question it would be remembered and quoted.
  const isFile =
    SIGNS_OF_A_FILE.some((sign) => sign.test(words)) ||
    OBJECT_KEYS.filter((key) => key.test(words)).length > 1;
  if (!isFile) return { head: words, pasted: [] };
  const start = Math.max(0, words.search(FILE_START));
  return { head: words.slice(0, start), pasted: [words.slice(start).replace(/^\n/, "")] };
}

/** "Will this work on our cluster?" is about the version that runs now, and "will it after the upgrade?" is not. */
export function asksAboutNow(head: string): boolean {
  const asks =
    /\b(?:works?|run|appl(?:y|ies)|deploy\w*|install|valid|ok|okay|fine|accepted|compatible|supported|now|today|current(?:ly)?)\b/i;
  return (
    asks.test(head) &&
    !/\b(?:upgrad\w*|next|ready|after|future|still|keep|continue|newer|latest)\b/i.test(head)
  );
}
