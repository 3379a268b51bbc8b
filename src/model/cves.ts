/** The CVE ids in a text, upper-cased, each once. */
export function cvesIn(text: string): string[] {
  return [...new Set(text.match(/\bCVE-\d{4}-\d{4,7}\b/gi)?.map((id) => id.toUpperCase()))];
}

/** The heading of a security section, if the note is one. */
export const advisoryHeadingOf = ({ text }: { text: string }) => /^#+ CVE-.*/.exec(text)?.[0];

/** The CVEs that a note is about. A security section is about those in its heading, and only cites any others. */
export function cvesOfNote(note: { text: string }): string[] {
  return cvesIn(advisoryHeadingOf(note) ?? note.text);
}
