import { cached, groupBy } from "../../base/collections.js";
import { subjectKey } from "../../model/subject.js";
import type { Use } from "../../model/use.js";
import { findSubject, lineCounter } from "../lines.js";
import { readManifest } from "../manifest.js";
import { piecesOf } from "../pieces.js";
import { plainText } from "../typography.js";
import { identityOf } from "./documents.js";
import { textAt } from "./local-files.js";

const keyOf = ({ subject, object }: Use) => `${object?.kind} ${subjectKey(subject)}`;

function lineFinderFor(file: string): (use: Use) => number | undefined {
  const text = plainText(textAt(file));
  const written = groupBy(readManifest(text).uses, keyOf);
  const pieces = groupBy(piecesOf(text), ({ source }) => identityOf(source)?.kind);
  const lineAt = lineCounter(text);
  return (use) => {
    const { kind, name = "" } = use.object ?? {};
    const alike = written.get(keyOf(use)) ?? [];
    // An overlay may have put a prefix or a suffix to the name.
    const same =
      alike.find(({ object }) => object?.name === name) ??
      alike.find(({ object }) => name.includes(object?.name ?? ""));
    if (same) return same.line;
    // A template does not parse, so its text is searched.
    const [piece, ...others] = pieces.get(kind) ?? [];
    const offset = piece && others.length === 0 ? findSubject(piece.source, use.subject) : undefined;
    return piece && offset !== undefined ? lineAt(piece.start + offset) : undefined;
  };
}

/** Finds a rendered use's line in its template or base. What a value or a patch brought in has none. */
export function sourceLineFinder(): (use: Use) => number | undefined {
  const finders = new Map<string, ReturnType<typeof lineFinderFor>>();
  return (use) => cached(finders, use.file ?? "", () => lineFinderFor(use.file ?? ""))(use);
}
