import { unique } from "../base/collections.js";
import { type Catalog, perCatalog } from "../model/catalog.js";
import { distinctSubjects } from "../model/subject.js";
import { stateAt } from "../model/timeline.js";

/** pluto's table also has other projects' APIs, and a note may name any. */
const builtInApis = perCatalog(({ events }) =>
  distinctSubjects(
    events
      .filter(
        ({ subject, source }) => subject.type === "api" && source.type !== "note" && source.type !== "table",
      )
      .map(({ subject }) => subject),
  ),
);

export const groupOf = (apiVersion: string) => apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));

/** A group's name does not tell: `gateway.networking.k8s.io` is a custom resource's. */
export const builtInGroups = perCatalog(
  (catalog) => new Set(builtInApis(catalog).map(({ name }) => groupOf(name))),
);

/** Kubernetes' own APIs at a minor, as Helm names them. Alpha versions are off unless someone turns them on. */
export function servedApis(catalog: Catalog, minor: string) {
  const apis = builtInApis(catalog);
  const served = unique(
    apis
      .filter((api) => !api.name.includes("alpha") && stateAt(catalog, api, minor)?.exists)
      .flatMap(({ name, owner }) => [name, `${name}/${owner}`]),
  );
  return { served, unserved: unique(apis.map(({ name }) => name)).filter((name) => !served.includes(name)) };
}
