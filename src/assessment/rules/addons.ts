import { groupBy } from "../../base/collections.js";
import { BEGINNING } from "../../model/event.js";
import { addonNamed } from "../../model/known-addons.js";
import { nextMinor } from "../../model/minors.js";
import { asOneUse } from "../../model/use.js";
import { bold, joined, rich } from "../../reply/reply.js";
import { openAddonCves } from "../addons/cves.js";
import { addonsIn } from "../addons/installed.js";
import { isAbove } from "../addons/ranges.js";
import type { AddonSupport } from "../addons/support.js";
import {
  addonTitle,
  fitPhrase,
  moveAdvice,
  rangeLink,
  upkeepAdvice,
  upkeepPhrase,
  upkeepSentence,
} from "../addons/wording.js";
import type { Finding, Rule, RuleInput } from "../finding.js";

/** "Not tested" is not "breaks": only a hard limit or a stated range of support makes a blocker. */
function isUnsupported({ name, fit, range, target }: AddonSupport): boolean {
  const basis = addonNamed(name)?.basis;
  const isOutside = fit === "too-old" || fit === "too-new";
  return isOutside && (basis === "required" || basis === "supported") && !range?.alsoTested?.includes(target);
}

/** Outside its range, or older than its table, which is no all-clear. */
const isOutOfRange = ({ name, fit, range, moveTo }: AddonSupport) =>
  fit !== "supported" && (range ? addonNamed(name)?.basis !== "built for" : moveTo !== undefined);

function judge({ catalog }: RuleInput, support: AddonSupport): Omit<Finding, "use"> | undefined {
  const { name, version, range, listed, fit, target, endOfLife, moveTo } = support;
  const open = openAddonCves(catalog, name, version);
  const upkeep = upkeepPhrase(support, open);
  const isOutside = isOutOfRange(support);
  if (!isOutside && upkeep.length === 0) return undefined;
  const source = range ?? listed?.[0];
  const outsideSince = range?.newest && isAbove(range, target) ? nextMinor(range.newest) : target;
  return {
    status: isUnsupported(support) ? "unsupported" : "at-risk",
    since: isOutside ? outsideSince : BEGINNING,
    availableIn: fit === "too-new" ? range?.oldest : undefined,
    replacement: moveTo && { name: moveTo.version, available: true },
    name: rich(bold(addonTitle(support))),
    description: isOutside ? fitPhrase(support) : upkeep,
    sources: rich(isOutside && source && rangeLink(source)),
    sourceUrl: endOfLife?.url ?? open[0]?.cve.url,
    advice: isOutside
      ? joined([upkeepSentence(support, open), moveAdvice(support)], " ")
      : upkeepAdvice(support),
  };
}

/** An add-on that does not fit the target, is past its end of life or has open CVEs. */
export const addons: Rule = {
  findings: (input) =>
    addonsIn(input).flatMap((support) => {
      const finding = judge(input, support);
      if (!finding) return [];
      // One finding for each namespace, since each may be another team's.
      return [...groupBy(support.uses, ({ object }) => object?.namespace).values()].map((uses) => ({
        use: {
          ...asOneUse(uses),
          subject: { type: "addon" as const, name: support.name },
          value: support.version,
        },
        ...finding,
      }));
    }),
};
