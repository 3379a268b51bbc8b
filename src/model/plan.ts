import type { Cluster } from "./cluster.js";
import { compareMinors } from "./minors.js";
import type { Use } from "./use.js";

/** A channel's upgrade target. */
export interface Plan {
  /** New with each target, so that a team gets its list once for each. */
  id: string;
  owner: string;
  /** A minor. */
  target: string;
  /** `YYYY-MM-DD`. */
  date?: string;
  /** By default every cluster of the channel, also those that it adds later. */
  clusters?: string[];
  createdBy: string;
  createdAt: number;
}

/** Blockers that are open and fixed, and findings that are only at risk. They count places: one for each object. */
export interface Counts {
  open: number;
  fixed: number;
  risks: number;
}

/** The namespace is empty for what is in none. */
export interface NamespaceCounts extends Counts {
  namespace: string;
  /** Where there is no plan: a key for each of its blockers, equal wherever one fix applies. */
  blockers?: string[];
}

/** `at` is when the inventory was taken that showed it as fixed, or as new. What was open from the start has none. */
export type DatedUse = Use & { at?: number };

/** What is open and what has been fixed of one subject in one namespace. A count may exceed its listed places. */
export interface TrackedSubject<Detail> {
  key: string;
  type: string;
  subject: string;
  findings: (Detail & { places: DatedUse[]; count: number })[];
  fixed: number;
  fixedPlaces: DatedUse[];
}

/** Why a cluster may have more blockers than were found, or fewer. */
export type Gap = "incomplete scan" | "older inventory" | "incomplete check" | "unlisted objects";

export const isInPlan = ({ clusters }: Plan, cluster: string) => clusters?.includes(cluster) ?? true;

/** Whether a cluster is in the plan and has yet to reach its target. */
export const isOnItsWay = (plan: Plan, { name, version, share }: Cluster) =>
  isInPlan(plan, share?.cluster ?? name) && compareMinors(version, plan.target) < 0;
