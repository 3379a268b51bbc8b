import { groupBy } from "../base/collections.js";
import { type Catalog, perCatalog } from "../model/catalog.js";
import { compareMinors, newestMinor, nextMinor } from "../model/minors.js";
import type { SubjectType } from "../model/subject.js";
import { coveredThrough } from "../model/timeline.js";
import type { Problem } from "../model/use.js";
import { newestOf } from "../model/versions.js";
import { andList } from "../reply/reply.js";

export const CHECKED = {
  api: "API versions",
  config: "config versions",
  field: "fields",
  flag: "flags",
  gate: "feature gates",
  plugin: "plugins",
  label: "labels",
  metric: "metrics",
};

/** The newest minor that the tables cover for each type, and that the release notes do. */
export type Coverage = Partial<Record<keyof typeof CHECKED | "notes", string>>;

export const coverageOf = perCatalog((catalog): Coverage => {
  const types = Object.keys(CHECKED) as (keyof typeof CHECKED)[];
  return {
    ...Object.fromEntries(types.map((type) => [type, coveredThrough(catalog, type)])),
    notes: newestMinor(catalog),
  };
});

export function missingSources(catalog: Catalog): Problem[] {
  const message =
    "No table of Kubernetes' APIs has been read. Put `kubernetes` in SIGWATCH_SOURCES and run `sigwatch sync`.";
  return coveredThrough(catalog, "api") ? [] : [{ message }];
}

/** No table of removals goes back further. */
const OLDEST_TARGET = "1.10";

export const isBeforeSources = (target: string) => compareMinors(target, OLDEST_TARGET) < 0;

/** The minor after the newest known one is covered by what has been announced for it. */
export function uncoveredTarget({ api, notes }: Coverage, target: string): Problem[] {
  if (isBeforeSources(target)) {
    const hint = `If you meant ${target}0, put it in quotes: YAML reads an unquoted ${target}0 as ${target}.`;
    return [{ message: `The sources begin at ${OLDEST_TARGET}. ${hint}`, isFatal: true }];
  }
  const newest = newestOf([api, notes].filter((minor) => minor !== undefined));
  if (!newest || compareMinors(target, nextMinor(newest)) <= 0) return [];
  const remedy = `Choose a target up to ${nextMinor(newest)}, or run \`sigwatch sync\` if ${target} is out.`;
  return [
    { message: `No source covers ${target}: the newest known minor is ${newest}. ${remedy}`, isFatal: true },
  ];
}

/** For a verdict's first line: what it rests on, where no table covers the target for the types that are in use. */
export function coverageCaveat(
  coverage: Coverage,
  target: string,
  used: readonly SubjectType[] = [],
): string {
  const { api, notes } = coverage;
  if (!api) return "";
  const hasNotes = notes && compareMinors(target, notes) <= 0;
  if (compareMinors(target, api) > 0)
    return hasNotes
      ? ` Only release notes cover ${target}: the API tables end at ${api}.`
      : ` Only announced removals are known for ${target}: the API tables end at ${api}.`;
  const past = (Object.keys(CHECKED) as (keyof typeof CHECKED)[]).filter(
    (type) => used.includes(type) && compareMinors(target, coverage[type] ?? target) > 0,
  );
  const parts = [...groupBy(past, (type) => coverage[type])].map(
    ([end, types]) => `${andList(types.map((type) => CHECKED[type]))} after ${end}`,
  );
  return parts.length > 0 ? ` Only release notes cover ${parts.join(", and ")}.` : "";
}
