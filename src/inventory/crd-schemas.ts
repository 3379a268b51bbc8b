import { type FieldType, typeNamed } from "../model/fields.js";

/** What stands under a key: a schema, schemas by name, nothing that a rule reads, or something that one may. */
type Content = "schema" | "schemas" | "drop" | "keep";

interface Key {
  indent: number;
  content: Content;
  start: number;
  end: number;
  line: number;
  isKept: boolean;
}

const SCHEMA_TYPE = "apiextensions.k8s.io/v1.JSONSchemaProps";
const SCHEMA_START = /openAPIV3Schema:\n/g;
const ANCHOR = /[:-] &\w/;
const [SPACE, DASH, HASH] = [" ", "-", "#"].map((character) => character.charCodeAt(0));

function contentOf(type: FieldType | undefined, key: string, hasValue: boolean): Content {
  const member = type?.members.get(key);
  if (!member || member.varies) return "keep";
  if (!member.typeName) return "drop";
  if (hasValue || member.isList || member.typeName !== SCHEMA_TYPE) return "keep";
  return member.isMap ? "schemas" : "schema";
}

/** The schema whose first line is at `from`, with its other lines emptied, and where it ends. */
function pruneSchema(text: string, from: number, indent: number): { pruned: string; end: number } {
  const schemaType = typeNamed(SCHEMA_TYPE);
  const open: Key[] = [{ indent, content: "schema", start: from, end: from, line: 0, isKept: true }];
  let [pruned, linesWritten, line, start] = ["", 0, 0, from];
  const write = (key: Pick<Key, "start" | "end" | "line">) => {
    pruned += "\n".repeat(key.line - linesWritten) + text.slice(key.start, key.end + 1);
    linesWritten = key.line + 1;
  };

  for (
    let end = text.indexOf("\n", start);
    end >= 0;
    start = end + 1, end = text.indexOf("\n", start), line++
  ) {
    let at = start;
    while (text.charCodeAt(at) === SPACE) at++;
    const first = text.charCodeAt(at);
    const isBlank = at === end || first === HASH;
    // A list's items may stand at its key's own indentation.
    const depth = at - start + (first === DASH && text.charCodeAt(at + 1) <= 32 ? 0.5 : 0);
    if (!isBlank && depth <= indent) break;
    while (!isBlank && (open.at(-1) as Key).indent >= depth) open.pop();
    const { content: around } = open.at(-1) as Key;
    if (around === "keep") write({ start, end, line });
    if (isBlank || around === "keep" || around === "drop") continue;

    const colon = text.slice(at, end).indexOf(":");
    const [isKey, hasValue] = [colon > 0 && Number.isInteger(depth), at + colon + 1 < end];
    const content = !isKey
      ? "keep"
      : around === "schema"
        ? contentOf(schemaType, text.slice(at, at + colon), hasValue)
        : hasValue
          ? "keep"
          : "schema";
    open.push({ indent: depth, content, start, end, line, isKept: false });
    if (content !== "keep") continue;
    for (const outer of open) {
      if (!outer.isKept) write(outer);
      outer.isKept = true;
    }
  }
  return { pruned: pruned + "\n".repeat(line - linesWritten), end: start };
}

/**
 * Generated CRDs are most of a repository's bytes. This empties the lines of their schemas that mean the same in
 * every minor, so that the parser does not spend its time on them. Every other line stays where it is.
 */
export function withoutPlainSchemas(text: string): string {
  let [result, done] = ["", 0];
  for (const { index, 0: found } of text.matchAll(SCHEMA_START)) {
    const lead = text.slice(text.lastIndexOf("\n", index) + 1, index);
    if (index < done || !/^ +$/.test(lead)) continue;
    const from = index + found.length;
    const { pruned, end } = pruneSchema(text, from, lead.length);
    if (ANCHOR.test(text.slice(from, end))) continue;
    result += text.slice(done, from) + pruned;
    done = end;
  }
  return result + text.slice(done);
}
