import type { Facts } from "../model/facts.js";
import type { ParsedNote, Project, Release } from "../model/note.js";

export interface ParsedRelease extends Release {
  /** The release's own part of the document. Its notes are parsed again only when this changes. */
  source: string;
  /** The first of two versions in its heading, under which it may have been stored. */
  formerly?: string;
  notes(): ParsedNote[];
}

export interface ParsedDocument {
  /** In the document's order. */
  releases?: ParsedRelease[];
  /** Headings that seem to be a release's and could not be read as one. */
  unread?: string[];
  facts?: Partial<Facts>;
}

export interface SourceDocument {
  /** `https:`, `http:` or `file:`. */
  url: string;
  /** How `status` and errors name it: `CHANGELOG-1.33.md`, `CVE feed`. The files of a folder share one. */
  title: string;
  /**
   * Without a `notes` document the project's notes are incomplete. A missing `side` document is a warning, and
   * its releases count only where no `notes` document has them.
   */
  role: "notes" | "side";
  /** How often a scheduled sync asks for it. */
  refresh: "tick" | "hourly" | "daily" | "weekly" | "once";
  /** What its folder's listing says of its content. With one, it is fetched only when that changes. */
  digest?: string;
  /** Until it has been read once, its absence is not a failure. */
  optional?: boolean;
  /** Joins its new facts to those that it gave before. By default they replace them. */
  mergeFacts?(earlier: Partial<Facts>, read: Partial<Facts>): Partial<Facts>;
  /** Added to a project that has been read, its releases are new ones, however old their branch. */
  isNewsWhenAdded?: boolean;
  /** Releases never leave this document, so one that lacks its oldest was cut short. */
  keepsReleases?: boolean;
  /** Sent to the document's own host alone: never to a mirror, nor after a redirect elsewhere. */
  authorization?: string;
  /** Pure. Throws an `InputError` that names the cause when the body is not what it should be. */
  read(body: string, response: { nextPage?: string }): ParsedDocument;
  /** The notes that `read` would give, by version, if they can be parsed while other documents are stored. */
  parseAhead?(body: string): Promise<Map<string, ParsedNote[]> | undefined>;
}

/** Names a project's documents and reads them; `sync/` does the fetching. */
export interface Source {
  project: Project;
  /** Its notes follow no form known in advance, so the operator is shown what was understood. */
  isFreeForm?: boolean;
  /** Facts that come with the program, and so need no document. */
  shipped?(): Partial<Facts>;
  /** Newest notes first. Asked again as facts arrive, so one document can lead to others. */
  documents(facts: Partial<Facts>): SourceDocument[];
}
