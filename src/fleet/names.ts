import { InputError } from "../base/errors.js";
import { shortList } from "../base/text.js";

/** Undoes what chat clients and examples add: quotes, backticks, dashes that are not hyphens, a closing full stop. */
export const cleaned = (text: string) =>
  text
    .replace(/[`"'“”‘’]/g, "")
    .replace(/[‐-—−]/g, "-")
    .replace(/[.!]$/, "")
    .trim();

/** `a, b and c`, in lower case. */
export const namesIn = (text: string) =>
  text
    .toLowerCase()
    .split(/[\s,;&]+/)
    .filter((name) => name && name !== "and");

export function refuseUnknownClusters(names: readonly string[], known: readonly string[]): void {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const choice =
    known.length > 0 ? `It has ${shortList(known, 10)}.` : "Name one first, as in `cluster prod 1.31.2`.";
  throw new InputError(
    `This channel has no cluster \`${unknown.slice(0, 100)}\` of its own, so nothing was changed. ${choice}`,
  );
}
