import type { Node } from "../node.js";
import { metricsIn } from "../promql.js";
import type { Reader, Resource } from "../resource.js";

/** Prometheus rules, as a file or as a resource, and Grafana's panels, variables and alerts. */
export function queriesIn(resource: Resource): Node[] {
  if (!["rules", "targets", "templating"].some((key) => resource.all(key).length > 0)) return [];
  const variables = resource.all("templating").flatMap((templating) => templating.get("list").children);
  const queries = variables
    .filter((variable) => variable.get("type").text === "query")
    .map((variable) => variable.get("query"));
  const rules = resource.within("rules");
  const alertQueries = rules.flatMap((rule) => rule.get("data").children).map((query) => query.get("model"));
  return [
    ...[...rules, ...alertQueries, ...resource.within("targets")].map((holder) => holder.get("expr")),
    ...queries.map((query) => (query.text ? query : query.get("query"))),
  ].filter(({ value }) => typeof value === "string");
}

export const readMetrics: Reader = (resource) =>
  queriesIn(resource).flatMap((at) =>
    metricsIn(at.text).map((name) => ({ subject: { type: "metric", name }, evidence: "query", at })),
  );
