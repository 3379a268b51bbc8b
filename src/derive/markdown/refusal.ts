import { InputError } from "../../base/errors.js";

const LONGEST_LINE_OF_PROSE = 5000;

/** Refuses, by a look at its start, a body that cannot be a Markdown document. */
export function requireMarkdown(body: string): void {
  const start = body.trimStart().slice(0, 2 * LONGEST_LINE_OF_PROSE);
  if (start === "") throw new InputError("the document is empty. Check its address, or try again later.");
  if (/^(?:<\?xml[^>]*>\s*|<!--[^>]*-->\s*){0,5}<(?:!doctype|html|head|body)\b/i.test(start)) {
    throw new InputError("it is a web page (HTML), not Markdown. Use the address of the raw file.");
  }
  if (start.includes("\0")) throw new InputError("it is binary data, not Markdown. Use a UTF-8 text file.");
  if (/^(?:\{\s*"|\[\s*[{"])/.test(start)) {
    throw new InputError("it is JSON, not Markdown. For GitHub releases, write NAME=github:OWNER/REPO.");
  }
  if (!/^#/m.test(start) && start.split("\n").some((line) => line.length > LONGEST_LINE_OF_PROSE)) {
    throw new InputError("it is minified code or data, not Markdown. Use the project's changelog file.");
  }
}
