export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** Matches what any of these patterns does, in either case. */
export const anyOf = (...patterns: string[]) => new RegExp(patterns.join("|"), "i");

/** `1,234`. Intl would do it, but takes a tenth of a check's time to start. */
export const withCommas = (count: number) => String(count).replace(/(?<!\.\d*)\B(?=(?:\d{3})+(?!\d))/g, ",");

/** `a, b and 3 more`. */
export function shortList(names: readonly string[], most: number): string {
  const left = names.length - most;
  return names.slice(0, most).join(", ") + (left > 0 ? ` and ${withCommas(left)} more` : "");
}

/** Alphabetical order in any letter case. */
export function compareNames(a: string, b: string): number {
  const [first, second] = [a.toLowerCase(), b.toLowerCase()];
  return first < second ? -1 : Number(first > second);
}
