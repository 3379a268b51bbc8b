export interface Line {
  text: string;
  /** Part of a code fence, where nothing is a heading or a bullet. */
  code: boolean;
}

const FENCE_OPENING = /^([ \t]*(?:[-*+][ \t]+)?)(`{3,}(?=[^`]*$)|~{3,})/;
const FENCE_CLOSING = /^[ \t]*(`{3,}|~{3,})[ \t]*$/;

export const isBlank = (text: string) => !/\S/.test(text);

export const indentOf = (text: string) => Math.max(0, text.search(/\S/));

/** The lines of a document, whatever its line ends, without the HTML comments that stand between blocks. */
export function linesOf(document: string): Line[] {
  const texts = document
    .replace(/^\uFEFF/, "")
    .replaceAll("\u00A0", " ")
    .split(/\r\n?|\n/);
  // A fence or comment that is never closed is a mistake, and must not hide the rest of the document.
  const lastClosing = texts.findLastIndex((text) => FENCE_CLOSING.test(text));
  const lastCommentEnd = texts.findLastIndex((text) => text.includes("-->"));
  const lines: Line[] = [];
  let fence: { marks: string; inListItem: boolean } | undefined;
  let inComment = false;

  texts.forEach((written, number) => {
    let text = written.replace(/^\t+/, (tabs) => "    ".repeat(tabs.length));
    if (fence?.inListItem && /^ ?(?:[-*+]|#+) /.test(text)) fence = undefined;
    if (fence) {
      if (FENCE_CLOSING.exec(text)?.[1]?.startsWith(fence.marks)) fence = undefined;
      lines.push({ text, code: true });
      return;
    }
    if (inComment || (text.startsWith("<!--") && number <= lastCommentEnd)) {
      const end = text.indexOf("-->");
      inComment = end < 0;
      if (inComment) return;
      text = text.slice(end + "-->".length);
    }
    const [, before = "", marks] = FENCE_OPENING.exec(text) ?? [];
    if (marks && number < lastClosing) fence = { marks, inListItem: before.length > 1 };
    lines.push({ text, code: fence !== undefined && isBlank(before) });
  });
  return lines;
}

export const textOf = (lines: readonly Line[]) => lines.map((line) => line.text).join("\n");
