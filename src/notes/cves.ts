/** The CVE ids in a text, upper-cased, each once. */
export function cvesIn(text: string): string[] {
  return [...new Set(text.match(/\bCVE-\d{4}-\d{4,7}\b/gi)?.map((id) => id.toUpperCase()))];
}
