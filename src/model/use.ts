import type { Evidence } from "./evidence.js";
import { isApi, type Subject, type SubjectType } from "./subject.js";

export interface ObjectName {
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string;
}

/** Where a team uses a subject. It is read without a catalog, so it also meets what is announced later. */
export interface Use {
  subject: Subject;
  /** Only what a verdict needs: a gate's setting, a field's API version, or the version of an add-on or of a node's software. */
  value?: string;
  /** The object that it was found in. An env file or a dashboard has none. */
  object?: ObjectName;
  file?: string;
  line?: number;
  /** In a live cluster, the manager that wrote it. */
  writer?: string;
  evidence: Evidence;
  /** So many more objects use it alike, and are not listed. */
  others?: number;
  /** How many of those are in the same namespace. The rest may be in any. */
  othersHere?: number;
}

/** Equal for the uses of one object. */
export const placeKey = ({ file, object }: Use) =>
  `${file} ${object?.kind} ${object?.namespace} ${object?.name}`;

/** CI systems make up a name for each run of these. */
const SHORT_LIVED = ["Pod", "Job", "Workflow", "TaskRun"];
const RANDOM_SUFFIX = /(?:-(?:[bcdfghj-np-tv-xz]{5}|(?=[a-z]*\d)[a-z\d]{5,}))+$/;

/** An object's name, without what changes from one run of a job to the next. */
export const lastingName = ({ kind, name }: ObjectName) =>
  SHORT_LIVED.includes(kind) ? name.replace(RANDOM_SUFFIX, "") : name;

export const countOf = (uses: readonly Use[]) =>
  uses.reduce((count, { others = 0 }) => count + 1 + others, 0);

/** The first of some like uses, standing for them all. */
export const asOneUse = (uses: readonly [Use, ...Use[]]): Use => ({
  ...uses[0],
  others: countOf(uses) - 1 || undefined,
});

/** What one cluster, or one set of files, is known to use. */
export interface Inventory {
  uses: Use[];
  /** In a team's part of a cluster: the add-ons that run in the rest, without their places. They get no findings. */
  addonsElsewhere?: Use[];
  /** Where uses that cannot matter were left out: the types of all that were found. */
  usedTypes?: SubjectType[];
  /** How many objects were read. */
  objects: number;
  /** Of a live control plane, as it gives it: `v1.30.4-eks-a737599`. */
  version?: string;
  nodes?: { name: string; version: string }[];
  /** What could not be seen, and why. */
  unseen: string[];
  /** Something unseen could hide a blocker, so there can be no all-clear. */
  partial?: boolean;
}

/** Why part of the input could not be judged. Manifests may hold secrets, so a message never quotes one. */
export interface Problem {
  file?: string;
  line?: number;
  message: string;
  /** Nothing could be judged, so even a blocker is no verdict. */
  isFatal?: boolean;
}

/** The `node` subject of a PodDisruptionBudget that keeps nodes from being drained. */
export const NO_EVICTION = "no eviction";

/** Whether a use tells what a cluster runs. Such uses are few, are judged together, and have a version as their value. */
export const isSoftware = ({ type }: Subject) => type === "addon" || type === "node";

/** The subjects that a use may be known under, the closest first. */
export function subjectsOf({ subject }: Pick<Use, "subject">): Subject[] {
  const { type, name, owner } = subject;
  // A histogram or a summary is queried through its series.
  const family = type === "metric" ? name.replace(/_(?:bucket|sum|count)$/, "") : name;
  if (family !== name) return [subject, { type, name: family }];
  if (!owner) return [subject];
  // A note does not always say whose flag or plugin it means, or in which group an API is.
  const vague = { type, name };
  const isOwnApi = isApi(subject) && name.includes(".k8s.io/");
  return isOwnApi ? [subject, { type, name: name.replace(/.*\//, ""), owner }, vague] : [subject, vague];
}

/** People write a kind in any case, and sources differ on whether a config's version is an API. */
export function matchKey({ type, name, owner = "" }: Subject): string {
  return `${type === "config" ? "api" : type} ${owner} ${name}`.toLowerCase();
}

export function isUseOf(use: Pick<Use, "subject">, subject: Subject): boolean {
  return subjectsOf(use).some((known) => matchKey(known) === matchKey(subject));
}

export const isPreviewApi = ({ type, name }: Subject) =>
  type === "api" && /\/v\d+(?:alpha|beta)\d+$/.test(name);

/** Whether a subject has one of these match keys. A preview API matters even where nothing is known of it. */
export function isWorthJudging(
  { subject, evidence }: Pick<Use, "subject" | "evidence">,
  keys: ReadonlySet<string>,
): boolean {
  return (
    isSoftware(subject) ||
    (["chart", "field", "gate", "value"].includes(subject.type) && evidence !== "stable field") ||
    isPreviewApi(subject) ||
    subjectsOf({ subject }).some((known) => keys.has(matchKey(known)))
  );
}
