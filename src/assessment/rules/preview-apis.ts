import { type Catalog, perCatalog } from "../../model/catalog.js";
import { compareMinors, nextMinor } from "../../model/minors.js";
import { coveredThrough } from "../../model/timeline.js";
import { isPreviewApi, type Use } from "../../model/use.js";
import { bold, code, link, rich } from "../../reply/reply.js";
import type { Rule, RuleInput } from "../finding.js";
import { historyOf } from "../history.js";

const DEPRECATION_POLICY = "https://kubernetes.io/docs/reference/using-api/deprecation-policy/";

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

const builtInPreviews = ({ catalog, inventory }: RuleInput): Use[] =>
  inventory.uses.filter(
    ({ subject }) => isPreviewApi(subject) && servedGroups(catalog).has(groupOf(subject.name)),
  );

/** The last minor of the API tables, where the target is later. */
function endOfTables(catalog: Catalog, target: string): string | undefined {
  const end = coveredThrough(catalog, "api");
  return end && compareMinors(target, end) > 0 ? end : undefined;
}

/** Alpha and beta versions of Kubernetes' own API groups on which the tables are silent. */
export const previewApis: Rule = {
  findings(input) {
    const end = endOfTables(input.catalog, input.target);
    if (!end) return [];
    return builtInPreviews(input)
      .filter(({ subject }) => subject.name.includes("alpha"))
      .map((use) => ({
        use,
        status: "at-risk",
        since: nextMinor(end),
        name: rich(code(use.subject.name), ` ${use.subject.owner}`),
        description: rich(
          "is ",
          bold("alpha"),
          `, so it can go without notice after ${end}, where the API tables end`,
        ),
        sources: rich(link("deprecation policy", DEPRECATION_POLICY)),
        advice: [],
      }));
  },
  problems(input) {
    const { catalog, target } = input;
    if (endOfTables(catalog, target)) return [];
    return builtInPreviews(input)
      .filter(({ subject }) => historyOf(catalog, subject).length === 0)
      .map(({ file, line, subject }) => ({
        file,
        line,
        message: `No source knows \`${subject.name}\` ${subject.owner}, so ${target} is unlikely to serve it. Check the version and the kind.`,
      }));
  },
};
