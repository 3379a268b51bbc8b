import { unique } from "../base/collections.js";
import { type Catalog, perCatalog } from "./catalog.js";
import type { ApiRow } from "./lifecycle-facts.js";
import { compareMinors, isKubernetes } from "./minors.js";
import { compareVersions } from "./versions.js";

/** A minor, and the table that names it. */
export interface Cited extends Pick<ApiRow, "table" | "url"> {
  version: string;
}

/** One kind in one API version, as the tables together tell it. */
export interface Api {
  apiVersion: string;
  kind: string;
  introduced?: Cited;
  deprecated?: Cited;
  removed?: Cited;
  /** API versions of the same kind, the preferred one first. */
  replacements: string[];
  /** In Markdown, what to move to where no API version takes over. */
  advice?: string;
}

const keyOf = (apiVersion: string, kind: string) => `${apiVersion} ${kind}`.toLowerCase();

/** Every API that the tables name, replacements too. The guide wins where they differ. */
const apisByKey = perCatalog((catalog): ReadonlyMap<string, Api> => {
  const apis = new Map<string, Api>();
  const apiFor = (apiVersion: string, kind: string) => {
    const api = apis.get(keyOf(apiVersion, kind)) ?? { apiVersion, kind, replacements: [] };
    apis.set(keyOf(apiVersion, kind), api);
    return api;
  };
  // A list kind comes and goes with the kind of its items.
  const rows = (catalog.facts.apiRows ?? []).filter((row) => !row.kind.endsWith("List"));
  for (const row of rows.sort((a, b) => a.table.localeCompare(b.table))) {
    const cite = (version?: string) => (version ? { version, table: row.table, url: row.url } : undefined);
    const api = apiFor(row.apiVersion, row.kind);
    api.removed ??= cite(row.removedIn);
    api.advice ??= row.advice;
    // Pluto has dated a deprecation to before the API existed.
    if (row.deprecatedIn && compareMinors(row.deprecatedIn, api.introduced?.version ?? "0.0") >= 0) {
      api.deprecated ??= cite(row.deprecatedIn);
    }
    for (const { apiVersion, since } of row.replacements) {
      apiFor(apiVersion, row.kind).introduced ??= cite(since);
      if (!api.replacements.includes(apiVersion)) api.replacements.push(apiVersion);
    }
  }
  return apis;
});

export const apisOf = perCatalog((catalog): readonly Api[] => [...apisByKey(catalog).values()]);

export function findApi(catalog: Catalog, apiVersion: string, kind: string): Api | undefined {
  return apisByKey(catalog).get(keyOf(apiVersion, kind));
}

const hasHappened = (event: Cited | undefined, target: string) =>
  event !== undefined && compareMinors(event.version, target) <= 0;

/** An API's replacements, then theirs, nearest first. */
function successorsOf(catalog: Catalog, api: Api): Api[] {
  const chain = new Set([api]);
  for (const { replacements, kind } of chain) {
    for (const apiVersion of replacements) chain.add(findApi(catalog, apiVersion, kind) ?? api);
  }
  return [...chain].slice(1);
}

export interface Replacement {
  api?: Api;
  /** False where `api` comes only after the target. */
  available: boolean;
  /** In Markdown, where no API version serves the kind at the target. */
  advice?: string;
}

/** What to move to at a target version. Without a target, the end of the chain. */
export function replacementAt(catalog: Catalog, api: Api, target = "9999.0"): Replacement {
  const successors = successorsOf(catalog, api);
  const alive = successors.filter((successor) => !hasHappened(successor.removed, target));
  const served = alive.filter(
    (successor) => !successor.introduced || hasHappened(successor.introduced, target),
  );
  // One that is here to stay saves a second migration.
  const best = served.find((successor) => !successor.removed) ?? served[0] ?? alive[0];
  if (best) return { api: best, available: served.length > 0 };
  return { available: false, advice: [api, ...successors].find(({ advice }) => advice)?.advice };
}

export function statusAt(catalog: Catalog, api: Api, target: string): "removed" | "deprecated" | undefined {
  if (hasHappened(api.removed, target)) return "removed";
  if (api.deprecated) return hasHappened(api.deprecated, target) ? "deprecated" : undefined;
  // The guide calls all its APIs deprecated without saying since when; that matters once there is a way out.
  return api.removed && replacementAt(catalog, api, target).available ? "deprecated" : undefined;
}

/** APIs that one line can tell: the same removal, source and replacement. */
export interface ApiRemoval {
  apiVersions: string[];
  kinds: string[];
  removed: Cited;
  /** The first of the APIs, which stands for the others. */
  api: Api;
}

/** Every removal in the tables, oldest first and the guide's before pluto's. */
export const apiRemovals = perCatalog((catalog): readonly ApiRemoval[] => {
  const single = apisOf(catalog).flatMap((api) =>
    api.removed ? [{ apiVersions: [api.apiVersion], kinds: [api.kind], removed: api.removed, api }] : [],
  );
  const event = ({ api, removed }: ApiRemoval) => `${api.apiVersion} ${removed.version}`;
  const inGuide = new Set(single.filter(({ removed }) => removed.table === "guide").map(event));
  // Where the guide lists the kinds of a removal, a further one in pluto is a slip.
  const trusted = single.filter(
    (removal) => removal.removed.table === "guide" || !inGuide.has(event(removal)),
  );
  const outcome = ({ api, removed }: ApiRemoval) =>
    `${removed.version} ${removed.table} ${api.replacements[0]}`;
  const byVersion = merged(trusted, (removal) => `${outcome(removal)} ${removal.apiVersions}`);
  return merged(byVersion, (removal) => `${outcome(removal)} ${removal.kinds}`).sort(
    (a, b) =>
      compareVersions(a.removed.version, b.removed.version) || a.removed.table.localeCompare(b.removed.table),
  );
});

function merged(removals: ApiRemoval[], keyFor: (removal: ApiRemoval) => string): ApiRemoval[] {
  const groups = new Map<string, ApiRemoval>();
  for (const removal of removals) {
    const first = groups.get(keyFor(removal)) ?? removal;
    groups.set(keyFor(removal), {
      ...first,
      apiVersions: unique([...first.apiVersions, ...removal.apiVersions]),
      kinds: unique([...first.kinds, ...removal.kinds]),
    });
  }
  return [...groups.values()];
}

/** The tables' APIs that a text names by API version and kind. */
export function apisNamedIn(catalog: Catalog, text: string): Api[] {
  const apiVersions = new Set(text.match(/(?<![\w./])(?:[\w.]+\/v\d\w*|v\d(?:alpha|beta)\d)/g));
  if (apiVersions.size === 0) return [];
  const words = new Set(text.match(/\w+/g));
  return apisOf(catalog).filter(({ apiVersion, kind }) => {
    const isInFull = apiVersions.has(apiVersion);
    if (!isInFull && !apiVersions.has(apiVersion.replace(/.*\//, ""))) return false;
    // Without its group, only the kind's own spelling tells an Event from an event.
    const names = isInFull ? [kind, kind.toLowerCase()] : [kind];
    return names.some((name) => [name, `${name}s`, `${name}es`].some((form) => words.has(form)));
  });
}

const TABLE_TITLES = { guide: "The API migration guide", pluto: "Pluto's API table" };

/** A sentence for each API table that has not been read. */
export function missingTables(catalog: Catalog): string[] {
  if (!isKubernetes(catalog)) return [];
  return Object.entries(TABLE_TITLES)
    .filter(([table]) => !catalog.facts.apiRows?.some((row) => row.table === table))
    .map(([, title]) => `${title} has not been read, so removed APIs may be missed. Run \`sigwatch sync\`.`);
}

/** A warning for a target newer than anything that the tables record. Pluto's forecasts do not count. */
export function beyondTables(catalog: Catalog, target: string): string[] {
  const reach = apisOf(catalog)
    .flatMap((api) => [
      api.introduced,
      api.deprecated,
      api.removed?.table === "guide" ? api.removed : undefined,
    ])
    .flatMap((event) => event?.version ?? [])
    .sort(compareVersions)
    .at(-1);
  return reach && compareMinors(target, reach) > 0
    ? [`${target} is newer than the API tables, which reach ${reach}: later removals may be unknown to them.`]
    : [];
}
