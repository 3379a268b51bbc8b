import { type Catalog, perCatalog } from "../../model/catalog.js";
import { compareMinors, newestMinor } from "../../model/minors.js";
import type { Subject } from "../../model/subject.js";
import { reachOf } from "../../model/timeline.js";
import { isPreviewApi, type Problem } from "../../model/use.js";
import { historyOf } from "./history.js";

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
export type Reach = Partial<Record<keyof typeof CHECKED | "notes", string>>;

export function reachOfSources(catalog: Catalog): Reach {
  const types = Object.keys(CHECKED) as (keyof typeof CHECKED)[];
  return {
    ...Object.fromEntries(types.map((type) => [type, reachOf(catalog, type)])),
    notes: newestMinor(catalog),
  };
}

export function missingSources(catalog: Catalog): Problem[] {
  const message =
    "No table of Kubernetes' APIs has been read. Put `kubernetes` in SIGWATCH_SOURCES and run `sigwatch sync`.";
  return reachOf(catalog, "api") ? [] : [{ message }];
}

export function beyondSources({ api, notes }: Reach, target: string): string[] {
  if (!api || compareMinors(target, api) <= 0) return [];
  const later =
    notes && compareMinors(target, notes) <= 0
      ? "later removals are known only where a release note tells of them"
      : "later removals may be unknown to them";
  return [`${target} is newer than the API tables, which reach ${api}: ${later}.`];
}

const groupOf = (apiVersion: string) => apiVersion.slice(0, apiVersion.indexOf("/"));

/** The API groups of which a real server has listed everything. */
const servedGroups = perCatalog(
  ({ events }) =>
    new Set(
      events.flatMap(({ subject, source }) =>
        subject.type === "api" && source.type === "binary" ? groupOf(subject.name) : [],
      ),
    ),
);

/** An alpha or beta in one of Kubernetes' own groups that no source has heard of: older than them, or mistyped. */
export function isUnknownPreview(catalog: Catalog, subject: Subject, target: string): boolean {
  return (
    isPreviewApi(subject) &&
    servedGroups(catalog).has(groupOf(subject.name)) &&
    historyOf(catalog, subject).length === 0 &&
    compareMinors(target, reachOf(catalog, "api") ?? target) <= 0
  );
}
