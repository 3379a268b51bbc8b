/** The CVE ids in a text, upper-cased, each once. */
export function cvesIn(text: string): string[] {
  return [...new Set(text.match(/\bCVE-\d{4}-\d{4,7}\b/gi)?.map((id) => id.toUpperCase()))];
}

export const newestCveFirst = (a: string, b: string) => b.localeCompare(a, "en", { numeric: true });

/** The heading of a security section, if the note is one. */
export const advisoryHeadingOf = ({ text }: { text: string }) => /^#+ CVE-.*/.exec(text)?.[0];

/** The CVEs that a note is about. A security section is about those in its heading, and only cites any others. */
export function cvesOfNote(note: { text: string }): string[] {
  return cvesIn(advisoryHeadingOf(note) ?? note.text);
}

export const RANGE_DATABASES = { go: "the Go vulnerability database", osv: "cve-feed-osv" };

/** What the advisories, the range databases and the release notes together say of one CVE. */
export interface CveRecord {
  id: string;
  /** In Markdown. Absent where only a bullet names the CVE. */
  title?: string;
  url?: string;
  /** `High (8.8)`. */
  severity?: string;
  /** An advisory's own lines: `kubelet v1.27.0 - v1.27.1`. */
  affected: string[];
  /** The oldest version that any source calls affected, unless that is every version. */
  introduced?: string;
  /** The first release with the fix on each branch, newest first. */
  fixed: string[];
  /** Where no fix is known and the sources' ranges end: the last affected version of each branch, newest first. */
  lastAffected?: string[];
  /** The software that it is in, where that is released apart. */
  software?: string;
  /**
   * - `listed`: a source lists the fixes.
   * - `unfixed`: a source lists the affected versions, and none knows of a fix.
   * - `mentioned`: `fixed` holds the releases whose notes name the CVE, mostly a dependency's.
   * - `elsewhere`: it is in software that is released apart.
   * - `unknown`: it is announced, and no source gives versions.
   */
  fixes: "listed" | "unfixed" | "mentioned" | "elsewhere" | "unknown";
  /** Fixes in software that is released apart: `secrets-store-csi-driver >= 1.3.3`. */
  fixedElsewhere: string[];
  changeIds: string[];
}
