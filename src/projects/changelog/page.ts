import { dateIn } from "./dates.js";

const FRONT_MATTER =
  /^\s*(---|\+\+\+)[ \t]*[\r\n]+((?:[\w-]+ *[:=]|#)[\s\S]{0,4000}?)[\r\n]\1[ \t]*(?![^\r\n])/;
const NUMBER = /(?<![\d.])\d{1,8}(?:\.\d{1,8}){1,3}(?:-?(?:alpha|beta|rc|pre)\.?\d*(?![a-z]))?/g;
/** `v2-9.md`, for sites that allow no dot in a page's name. */
const UNDOTTED = /(?<=v\d{1,4}(?:[-_]\d{1,4})?)[-_](?=\d)/g;

const MDX_COMMENT = /^\{\/\*(?:(?!\{\/\*)[\s\S])*?\*\/\}/gm;

export const versionInName = (name: string) =>
  name.toLowerCase().replace(UNDOTTED, ".").match(NUMBER)?.at(-1);

/** What a file says of itself, apart from its Markdown. */
export interface Page {
  markdown: string;
  /** The release or the minor that it is about. */
  version?: string;
  date?: string;
  isDraft: boolean;
}

/** Fields are read as written, in YAML and TOML alike: a parser would make 1.2 of `1.20`. */
export function pageOf(document: string, fileName: string): Page {
  const [written = "", , fields = ""] = FRONT_MATTER.exec(document) ?? [];
  const hasFields = /^[\w-]+ *[:=]/m.test(fields) && !/^## /m.test(fields);
  const field = (name: string) =>
    (hasFields && new RegExp(`^${name} *[:=](.*)`, "im").exec(fields)?.[1]) || "";
  const [stated, named, titled] = [field("(?:release|version)"), fileName, field("title")].map(versionInName);
  return {
    markdown: (hasFields ? document.slice(written.length) : document).replace(MDX_COMMENT, ""),
    // Front matter is copied from the last release, so a field counts only to make the file's name more exact.
    version:
      stated && (!named || `${stated}.`.startsWith(`${named}.`) || stated.startsWith(`${named}-`))
        ? stated
        : (named ?? titled),
    date: dateIn(field("(?:publish|release)?[_-]?date")),
    isDraft: field("draft").trim() === "true",
  };
}
