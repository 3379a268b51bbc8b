import type { Node } from "../node.js";
import type { Reader, Resource, Sighting } from "../resource.js";

/** In PromQL, what holds no metric: strings, comments, label lists, ranges and Grafana's variables. */
const NO_METRIC =
  /"(?:\\.|[^"\\])*"?|'[^']*'|`[^`]*`|#.*|\{[^{}]*\}|\[[^[\]]*\]|\$\w+|\b(?:by|without|on|ignoring|group_left|group_right)\s*\([^()]*\)/gi;
/** Other strings are matched too, so that nothing inside a label's value is taken for a name. */
const BY_NAME = /(?:__name__\s*=~?|\{)\s*["']([\w|]+)["']\s*(?=[,}])|"(?:\\.|[^"\\])*"?|'[^']*'|`[^`]*`/g;
/** Kubernetes' metrics have an underscore and no colon, which marks a recording rule. */
const METRIC = /^[a-z][a-zA-Z\d]*_\w{1,150}$/;

function metricsIn(at: Node): Sighting[] {
  // Grafana's `label_values(metric, label)` ends in a label.
  const query = at.text.replace(/^(label_values\((?:.*,)?)[^,]*$/s, "$1");
  const named = [...query.matchAll(BY_NAME)].flatMap(([, names = ""]) => names.split("|"));
  const bare = query.replace(NO_METRIC, " ").match(/[\w:]+(?:\s*\()?/g) ?? [];
  return [...named, ...bare]
    .filter((name) => METRIC.test(name) && !name.startsWith("group_"))
    .map((name) => ({ subject: { type: "metric", name }, evidence: "query", at }));
}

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

export const readMetrics: Reader = (resource) => queriesIn(resource).flatMap(metricsIn);
