import type { NoteAnalysis } from "./reading.js";

export type AlertType = "deprecation" | "removal" | "security";

export interface Project {
  /** Lower case, as in settings, chat commands and JSON: `kubernetes`. */
  name: string;
  title: string;
  /** What the project calls the parts that people subscribe to. */
  groupNoun: string;
  /** Where those have proper names that tell the project too, what these open with: the `SIG ` of `SIG Node`. */
  groupPrefix?: string;
  /** Clusters run its versions. It is then upgraded a minor at a time, and what they use is judged by its tables. */
  runsOnClusters?: boolean;
  /** A PR's address is this followed by its number. */
  pullUrl?: string;
  /** The address of a release's downloads is this followed by its version. */
  releaseUrl?: string;
  /** Other words that name the project in a question: `k8s`, `tf`. */
  aliases?: string[];
}

/** One entry as a changelog gives it. */
export interface ParsedNote {
  /** Markdown without its attribution. */
  text: string;
  prs: number[];
  authors: string[];
  /** SIGs, or another project's areas: `api-machinery`, `tf.lite`. */
  sigs: string[];
  /** Lower case with hyphens: `bug`, `api-change`. */
  kinds: string[];
  /** Addresses of the enhancement proposals behind it. */
  keps: string[];
  actionRequired: boolean;
  /** The address of the first PR, where the project has no `pullUrl`. */
  prUrl?: string;
  /** It describes work on the code or the documents, so what it removes or renames is none of a user's. */
  isChore?: true;
}

/** One entry in one release. */
export interface Note extends ParsedNote {
  project: string;
  /** Without the `v`: `1.28.4`, `1.29.0-rc.1`. */
  version: string;
  /** Unique within the release, and kept when upstream edits the text. */
  key: string;
  alerts: AlertType[];
  /** The alerts as first read, where an edit has changed them since: an edit is never news. */
  firstAlerts?: AlertType[];
  /** A new format or layout made it of old text, so it is not posted to a channel that has had the release. */
  quiet?: boolean;
}

export interface Release {
  version: string;
  /** Where a person reads it: the changelog at this release's heading. Absent for a local file. */
  url?: string;
  /** `YYYY-MM-DD`. */
  date?: string;
}

/** The notes that describe one change, across pre-releases, the final release and backports. */
export interface Change {
  /** The `noteId` of its oldest note. */
  id: string;
  project: string;
  /** The best wording among its notes. */
  text: string;
  /** Oldest version first. */
  notes: Note[];
  /** Every version that carries it, oldest first. */
  versions: string[];
  prs: number[];
  sigs: string[];
  kinds: string[];
  keps: string[];
  actionRequired: boolean;
  alerts: AlertType[];
  /** The later note that took this change back. */
  revertedBy?: { version: string; prs: number[] };
  reading?: NoteAnalysis;
}

export function noteId(note: Pick<Note, "version" | "key">): string {
  return `${note.version}/${note.key}`;
}

/** A deprecation or a removal, as opposed to a security fix. */
export function isBreaking({ alerts }: { alerts: readonly AlertType[] }): boolean {
  return alerts.some((alert) => alert !== "security");
}
