import type { Catalog } from "../../model/catalog.js";
import { subjectsEndedBy } from "../../model/citations.js";
import { type Mention, needsAction } from "../../model/mentions.js";
import { isApi, type Subject } from "../../model/subject.js";
import { eventsOf } from "../../model/timeline.js";
import { citedSource } from "../../reply/event.js";
import { type AlertItem, isCollective } from "./items.js";

/** Roughly how many of a hundred clusters would want to hear of losing such a thing. */
const REACH = {
  api: 80,
  plugin: 70,
  label: 60,
  field: 50,
  config: 50,
  flag: 50,
  name: 40,
  gate: 35,
  metric: 20,
};
const REACH_OF_NOUN = {
  component: REACH.plugin,
  field: REACH.field,
  setting: REACH.flag - 10,
  metric: REACH.metric,
};
const SLIGHT = 0.6;
const REACH_OF_PREVIEW = { alpha: 20, beta: 40 };

/** Below this weight, an item stays out of a lead that has enough others. */
export const MINOR = 30;
/** An item of at least this weight is worth a post of its own. */
export const NOTABLE = 50;

function reachOf(catalog: Catalog, subject: Subject): number {
  const { type, name, owner } = subject;
  if (type === "flag" && owner?.startsWith("kubeadm")) return REACH.flag - 20;
  if (type === "flag" && owner?.startsWith("kubectl")) return REACH.flag - 10;
  if (name.includes("=")) return REACH.plugin;
  const reach = type in REACH ? REACH[type as keyof typeof REACH] : REACH.name;
  if (!isApi(subject)) return reach;
  const stage = /alpha|beta/.exec(name)?.[0] as "alpha" | "beta" | undefined;
  // The migration guide lists the beta APIs that are on by default.
  const isInGuide = eventsOf(catalog, subject).some((event) => citedSource(event) === "guide");
  return !stage || isInGuide || (stage === "beta" && type === "config") ? reach : REACH_OF_PREVIEW[stage];
}

function reachOfNote(catalog: Catalog, { change }: Mention): number {
  const { what, isSlight } = change.reading?.ending ?? {};
  const subjects = subjectsEndedBy(catalog, change).filter(({ type }) => type !== "name" && type !== "gate");
  const reaches = subjects.map((subject) => reachOf(catalog, subject));
  if (subjects.some(isApi)) return Math.max(...reaches);
  const reach = subjects.length > 0 ? Math.max(...reaches) : what ? REACH_OF_NOUN[what] : REACH.name;
  return isSlight ? reach * SLIGHT : reach;
}

/** By who is hit, and then by what upstream itself signals. */
export function weightOf(catalog: Catalog, item: AlertItem): number {
  const { type, mentions, events, proposal } = item;
  if (isCollective(item)) return ["postponed", "developers", "gates"].indexOf(type);
  const onlyGates = events.every(({ subject }) => subject.type === "gate");
  const isSlight =
    type === "deprecated" &&
    mentions.length > 0 &&
    mentions.every(({ change }) => change.reading?.ending?.isSlight);
  const reach = Math.max(
    ...events.map(
      ({ subject }) => reachOf(catalog, subject) * (isSlight && subject.type === "flag" ? SLIGHT : 1),
    ),
    ...(onlyGates ? mentions.map((mention) => reachOfNote(catalog, mention)) : []),
  );
  const changes = mentions.map(({ change }) => change);
  const signs: [unknown, number][] = [
    [type === "security", 60],
    [proposal, 45],
    [changes.some(({ kinds }) => kinds.includes("theme")), 30],
    [mentions.some(needsAction), 15],
    [changes.some(({ kinds }) => kinds.includes("deprecation")), 10],
    [changes.some(({ keps }) => keps.length > 0), 10],
    [changes.some(({ reading }) => reading?.behaviour?.type === "startup"), 15],
    [type !== "deprecated", 5],
    // What nobody wrote a note on is seldom much used. APIs go by schedule.
    [mentions.length === 0 && events.every(({ subject }) => subject.type !== "api"), -15],
    [changes.some(({ reading }) => reading?.audience === "kubeadm"), -15],
    [changes.some(({ revertedBy }) => revertedBy), -15],
  ];
  return signs.reduce((weight, [holds, points]) => (holds ? weight + points : weight), reach);
}

export function ranked(catalog: Catalog, items: readonly AlertItem[]): AlertItem[] {
  const weights = new Map(items.map((item) => [item, weightOf(catalog, item)]));
  return items.toSorted((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0));
}
