import type { AddonApi } from "../../model/addon.js";
import { isTakenAt } from "../../model/timeline.js";
import { isPreviewApi, type Use } from "../../model/use.js";
import { bold, code, link, rich } from "../../reply/reply.js";
import { installedAddons } from "../addons/installed.js";
import { isAbove, rangesOf } from "../addons/ranges.js";
import { addonTable } from "../addons/table.js";
import { addonTitle } from "../addons/wording.js";
import type { Finding, Rule, RuleInput } from "../finding.js";

const isUseOf = ({ subject }: Use, { apiVersion, kind }: AddonApi) =>
  subject.name === apiVersion && (!kind || kind.toLowerCase() === subject.owner?.toLowerCase());

/** Why the version is not served at the target. Undefined where an older release of the add-on may still serve it. */
function whyRemoved({ catalog, inventory, target }: RuleInput, api: AddonApi): string | undefined {
  const lacksIt = ({ version = "0.0" }: { version?: string }) => isTakenAt(api.removedIn, version);
  const installed = installedAddons(catalog, [
    ...inventory.uses,
    ...(inventory.addonsElsewhere ?? []),
  ]).filter(({ name, version }) => name === api.addon && version);
  if (installed.length > 0 && installed.every(lacksIt)) return `and ${installed[0]?.version} is installed`;
  if (api.shippedWith)
    return installed.length === 0 && isTakenAt(api.shippedWith, target)
      ? `which came with Kubernetes ${api.shippedWith}`
      : undefined;
  const fitting = rangesOf(catalog, api.addon).filter((range) => !isAbove(range, target));
  return fitting.every(lacksIt) ? `and no earlier release is listed for Kubernetes ${target}` : undefined;
}

/** A replacement may have been removed in its turn. */
function lastReplacement(all: readonly AddonApi[], api: AddonApi): string | undefined {
  const next = all.find(
    (other) =>
      other.apiVersion === api.replacement &&
      other.kind === api.kind &&
      !isTakenAt(other.removedIn, api.removedIn),
  );
  return next ? lastReplacement(all, next) : api.replacement;
}

/** Versions of custom resources that their add-ons have stopped serving. */
export const addonApis: Rule = {
  findings(input) {
    const previews = input.inventory.uses.filter(({ subject }) => isPreviewApi(subject));
    if (previews.length === 0) return [];
    const { addonApis } = addonTable(input.catalog);
    return addonApis.flatMap((api) => {
      const replacement = lastReplacement(addonApis, api);
      const uses = previews.filter((use) => isUseOf(use, api));
      const cause = uses.length > 0 && whyRemoved(input, api);
      const release = addonTitle({ name: api.addon, version: api.removedIn });
      return uses.map(
        (use): Finding => ({
          use,
          status: cause ? "removed" : "deprecated",
          since: cause ? (api.shippedWith ?? input.target) : "1.0",
          replacement: { name: replacement, available: replacement !== undefined },
          name: rich(code(api.apiVersion), ` ${use.subject.owner}`),
          description: rich(
            "was ",
            bold(`removed in ${release}`),
            cause ? `, ${cause}` : ", so it works only with an earlier release",
          ),
          sources: rich(
            link(api.url.includes("/pluto/") ? "according to pluto" : "the project's notes", api.url),
          ),
          advice: rich(replacement && rich("Use ", code(replacement), ".")),
        }),
      );
    });
  },
};
