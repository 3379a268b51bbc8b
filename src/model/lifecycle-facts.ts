import type { EventSource } from "./event.js";
import type { Provider } from "./provider.js";
import type { SubjectType } from "./subject.js";

/** One CVE in the official feed. */
export interface Advisory {
  /** `CVE-2023-5528`. */
  id: string;
  title: string;
  url: string;
  /** The announcement in Markdown, which usually rates the CVE and lists affected and fixed versions. */
  description?: string;
}

/** What one database of version ranges says of one CVE. */
export interface Vulnerability {
  id: string;
  /** The database's name. */
  source: string;
  url: string;
  title?: string;
  /** The other software that it is in, whose versions these then are. */
  software?: string;
  /** CVSS. */
  vector?: string;
  introduced?: string;
  fixed: string[];
  /** The ends of ranges that have no known fix. */
  lastAffected?: string[];
}

/** What one calendar says of one minor. Dates are `YYYY-MM-DD`. */
export interface SupportPeriod {
  calendar: "kubernetes.io" | "endoflife.date";
  url: string;
  minor: string;
  released?: string;
  /** From this day on the minor gets critical fixes only. */
  maintenanceFrom?: string;
  endOfLife?: string;
  latestPatch?: string;
  nextPatch?: { version: string; date: string };
}

/** When a managed service offers a minor. Dates are `YYYY-MM-DD`. */
export interface ProviderPeriod {
  provider: Provider;
  url: string;
  minor: string;
  released: string;
  /** Of standard support. */
  endOfLife?: string;
  endOfExtended?: string;
}

/** What a gate's reference page says that it is for. */
export interface GateDescription {
  gate: string;
  /** Markdown. */
  text: string;
  url: string;
  /** The page's own account, oldest first, so that a reply can say where a better source differs. */
  stages?: { version: string; stage: string; onByDefault?: boolean }[];
}

/** A KEP. Numbers repeat, and a name in `gates` may be no real gate's. */
export interface Proposal {
  number: number;
  title: string;
  url: string;
  /** The label of the SIG that owns it. */
  sig?: string;
  gates: string[];
  isAbandoned?: boolean;
}

/** Every subject of one type that a source has in one minor. */
export interface SubjectList {
  type: SubjectType;
  minor: string;
  names: string[];
  source: EventSource;
  /** From a branch that is still being written. */
  isDraft: boolean;
}

export interface LifecycleFacts {
  gateDescriptions: GateDescription[];
  proposals: Proposal[];
  rosters: SubjectList[];
  advisories: Advisory[];
  vulnerabilities: Vulnerability[];
  supportPeriods: SupportPeriod[];
  providerPeriods: ProviderPeriod[];
}
