import type { Catalog } from "../model/catalog.js";
import type { Provider } from "../model/provider.js";
import type { Replacement } from "../model/replacement.js";
import type { Subject } from "../model/subject.js";
import type { Inventory, Problem, Use } from "../model/use.js";
import type { Rich } from "../reply/reply.js";

/** Most serious first. The first two are blockers. */
export const STATUSES = ["removed", "unsupported", "at-risk", "deprecated"] as const;

export type Status = (typeof STATUSES)[number];

/** What a rule says of one use at one minor. It reads "`name` `description` (`sources`). `advice`". */
export interface Finding {
  use: Use;
  /** By default, the type of the use's subject. */
  type?: string;
  status: Status;
  /** The minor from which the status holds. */
  since: string;
  name: Rich;
  description: Rich;
  sources: Rich;
  /** For a finding whose `sources` have no link. */
  sourceUrl?: string;
  /** Following it must not change what the object does. Empty where no replacement is known. */
  advice: Rich;
  deprecatedIn?: string;
  /** Also where the removal is still to come. */
  removedIn?: string;
  /** Set for what is too new, which an upgrade fixes instead of breaking. */
  availableIn?: string;
  replacement?: Replacement;
  /** The sources cannot say whether it is a blocker, which rules out an all-clear. */
  isUncertain?: boolean;
  /** With a `from` version: it already holds there. */
  already?: boolean;
  /** With a `from` version: the minor before which it must be fixed. */
  hop?: string;
}

export const isBlocker = ({ status }: Pick<Finding, "status">) =>
  status === "removed" || status === "unsupported";

export const mayBreak = ({ status }: Pick<Finding, "status">) => status !== "deprecated";

export const typeOf = ({ type, use }: Finding) => type ?? use.subject.type;

export interface RuleInput {
  catalog: Catalog;
  inventory: Inventory;
  /** A minor. */
  target: string;
  /** The minor that runs now, if it is known. */
  start?: string;
  /** Where the upgrade ends, which may be after `target`. */
  finalTarget: string;
  now: number;
  provider?: Provider;
}

/** One kind of finding. Add a file to `rules/`, and a line to its index. */
export interface Rule {
  findings(input: RuleInput): Finding[];
  /** What the rule could not judge. */
  problems?(input: RuleInput): Problem[];
  /** The subjects whose uses may get a new finding in this minor. A release's alert reads only those uses. */
  changedIn?(catalog: Catalog, minor: string): Subject[];
}
