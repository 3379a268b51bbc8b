export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** Matches what any of these patterns does, in either case. */
export const anyOf = (...patterns: string[]) => new RegExp(patterns.join("|"), "i");

/** `a, b and 3 more`. */
export function shortList(names: readonly string[], most: number): string {
  const left = names.length - most;
  return names.slice(0, most).join(", ") + (left > 0 ? ` and ${left.toLocaleString("en")} more` : "");
}
