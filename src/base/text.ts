export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** Matches what any of these patterns does, in either case. */
export const anyOf = (...patterns: string[]) => new RegExp(patterns.join("|"), "i");
