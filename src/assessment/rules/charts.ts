import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";
import { shifted } from "../../model/minors.js";
import { bold, code, link, rich } from "../../reply/reply.js";
import type { Finding, Rule } from "../finding.js";

const KUBE_VERSION = "https://helm.sh/docs/topics/charts/#the-kubeversion-field";
/** No minor has had more patches, and no range is searched further. */
const STEPS = Array.from({ length: 30 }, (_, step) => step);

/** Helm's syntax in npm's. An exclusion with `!=` names single patches, so it rules out no minor. */
const toNpmRange = (range: string) =>
  range
    .replace(/!=\s*[^\s,|]+/g, "*")
    .replaceAll(",", " ")
    .replace(/=([<>])/g, "$1=")
    .replace(/(?<![\d.]\.|\d)(\d+\.\d+)-0\b/g, "$1");

/** Charts whose `kubeVersion` allows no patch of the target. */
export const charts: Rule = {
  findings: ({ inventory, target }) =>
    inventory.uses
      .filter(({ subject }) => subject.type === "chart")
      .flatMap((use): Finding[] => {
        const range = validRange(toNpmRange(use.subject.name));
        const allows = (minor: string) => STEPS.some((patch) => satisfies(`${minor}.${patch}`, range ?? "*"));
        if (allows(target)) return [];
        const newestAllowed = STEPS.map((step) => shifted(target, -step)).find(allows);
        const availableIn = newestAllowed
          ? undefined
          : STEPS.map((step) => shifted(target, step)).find(allows);
        const since = availableIn ?? (newestAllowed ? shifted(newestAllowed, 1) : target);
        return [
          {
            use,
            status: "unsupported",
            since,
            availableIn,
            name: rich("chart ", code(use.subject.owner ?? "")),
            description: rich(
              "has the ",
              code("kubeVersion"),
              " ",
              code(use.subject.name),
              ", so ",
              bold(`Helm will not install or upgrade it on ${target}`),
            ),
            sources: rich(link("Helm's documentation", KUBE_VERSION)),
            advice: rich(
              availableIn
                ? `Install it once the cluster runs ${availableIn}.`
                : `Move to a release of the chart that allows ${target}, or test it there and widen the range.`,
            ),
          },
        ];
      }),
};
