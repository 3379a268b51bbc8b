import { shortList } from "../../base/text.js";
import type { AddonRange, RangeBasis } from "../../model/addon.js";
import { addonNamed } from "../../model/known-addons.js";
import { compareMinors, shifted } from "../../model/minors.js";
import { isTakenAt } from "../../model/timeline.js";
import { newestOf } from "../../model/versions.js";
import { inlineList } from "../../reply/lists.js";
import { bold, counted, joined, link, type Rich, rich } from "../../reply/reply.js";
import type { AddonExposure } from "./cves.js";
import { covers, isAbove, isBelow } from "./ranges.js";
import type { AddonSupport } from "./support.js";

const CVES_NAMED = 3;
const UNKNOWN_NAMED = 5;

export const addonTitle = ({ name, version }: Pick<AddonSupport, "name" | "version">) =>
  [addonNamed(name)?.title ?? name, version].filter(Boolean).join(" ");

const VERBS: Record<RangeBasis, string> = {
  required: "requires",
  supported: "supports",
  tested: "is tested on",
  recommended: "is recommended for",
  "built for": "is built for",
};

function spanOf({ oldest, newest }: AddonRange): string {
  if (!newest) return `${oldest} or later`;
  if (!oldest || oldest === "1.0") return `up to ${newest}`;
  return oldest === newest ? newest : `${oldest} to ${newest}`;
}

/** "supports 1.29 to 1.33". */
export const rangePhrase = (range: AddonRange, noun = "") =>
  `${VERBS[addonNamed(range.addon)?.basis ?? "supported"]} ${noun}${spanOf(range)}`;

export const rangeLink = ({ addon, url }: AddonRange) =>
  link(addonNamed(addon)?.rangeRule?.type === "skew" ? "skew policy" : "compatibility table", url);

function whyUnknown({ name, version, range, listed, target }: AddonSupport): string {
  if (!version) return "its version is not known";
  if (!listed) return "I have no table of the versions that it supports";
  if (range && addonNamed(name)?.basis === "built for")
    return `it ${rangePhrase(range)}, and lists no other minor`;
  if (range) return `it ${rangePhrase(range)}, and no release lists ${target} yet`;
  return `the project's table, of releases ${listed[0].version} to ${listed[1].version}, does not say`;
}

/** The verdict and its reason, to follow the add-on's title. */
export function fitPhrase(support: AddonSupport): Rich {
  const { fit, range, target } = support;
  if (fit === "unknown" || !range)
    return rich("is ", bold(`not known to fit Kubernetes ${target}`), `: ${whyUnknown(support)}`);
  if (fit === "supported") return rich(bold(`fits Kubernetes ${target}`), `: it ${rangePhrase(range)}`);
  // A patch without a row is judged by a later one.
  const reason = isTakenAt(range.version, support.version ?? "")
    ? `it ${rangePhrase(range)}`
    : `it is older than ${range.version}, which ${rangePhrase(range)}`;
  const isTested = range.alsoTested?.includes(target) && `, and is only tested on ${target}`;
  return rich("is ", bold(`${fit.replace("-", " ")} for Kubernetes ${target}`), `: ${reason}`, isTested);
}

/** "past its end of life since 2025-10-07", or when that comes. Nothing where no date is known. */
export function endOfLifePhrase({ endOfLife }: Pick<AddonSupport, "endOfLife">): Rich {
  if (!endOfLife) return [];
  const { date, hasPassed, isRetired, url } = endOfLife;
  if (isRetired)
    return rich(link(hasPassed ? "retired" : "to be retired", url), ` as of ${date?.slice(0, 7)}`);
  return hasPassed
    ? rich(link("past its end of life", url), date && ` since ${date}`)
    : rich(link("maintained", url), ` until ${date}`);
}

/** "2 open CVEs: CVE-2025-1974, CVE-2025-1098, fixed by 1.11.5". */
export function cvesPhrase(open: readonly AddonExposure[], adjective = "open"): Rich {
  if (open.length === 0) return [];
  const fix = open.every(({ fix }) => fix) && newestOf(open.flatMap(({ fix }) => fix ?? []));
  const ids = inlineList(
    open.map(({ cve }) => link(cve.id, cve.url)),
    CVES_NAMED,
  );
  return rich(`${counted(open.length, `${adjective} CVE`)}: `, ids, fix && `, fixed by ${fix}`);
}

/** "is past its end of life and has 2 open CVEs". Empty for a release that is maintained and has none. */
export const upkeepPhrase = (
  support: Pick<AddonSupport, "endOfLife">,
  open: readonly AddonExposure[],
): Rich =>
  joined(
    [
      support.endOfLife?.hasPassed && rich("is ", endOfLifePhrase(support)),
      open.length > 0 && rich("has ", cvesPhrase(open)),
    ],
    " and ",
  );

export function upkeepSentence(...of: Parameters<typeof upkeepPhrase>): Rich {
  const phrase = upkeepPhrase(...of);
  return phrase.length > 0 ? rich("It ", phrase, ".") : [];
}

const LEAVE_RETIRED = "Plan a move to another project, since it gets no more releases.";

/** For a release that fits, and is past its end of life or has open CVEs. */
export function upkeepAdvice({ endOfLife }: Pick<AddonSupport, "endOfLife">): Rich {
  if (endOfLife?.isRetired) return rich(LEAVE_RETIRED);
  return rich(
    endOfLife?.hasPassed ? "Upgrade it to a maintained release." : "Upgrade it to a release with the fixes.",
  );
}

/** For a release that does not fit. */
export function moveAdvice({
  name,
  version,
  moveTo,
  range,
  target,
  start,
  endOfLife,
  fit,
}: AddonSupport): Rich {
  const retired = endOfLife?.isRetired && LEAVE_RETIRED;
  if (!moveTo || !version) {
    if (retired) return rich(retired);
    return rich(
      fit === "too-new"
        ? `Install it once the cluster runs ${range?.oldest}.`
        : "Check the project's own notes before you upgrade.",
    );
  }
  if (range && !isAbove(range, target))
    return rich(`Use ${moveTo.version} until the cluster runs ${range.oldest}.`);
  const before = start && isBelow(moveTo, start) ? `once the cluster runs ${moveTo.oldest}` : "first";
  const when = covers(moveTo, shifted(target, -1)) ? before : "together with the cluster";
  const steps =
    addonNamed(name)?.upgradesOneMinorAtATime && compareMinors(shifted(version, 1), moveTo.version) < 0;
  const advice = `Upgrade it to ${moveTo.version} ${when}${steps ? ", one minor at a time" : ""}; that ${rangePhrase(moveTo)}.`;
  return joined([advice, retired], " ");
}

/** "3 add-ons judged, 2 not known (Cilium 1.18.2, traefik)." Nothing where none was found. */
export function addonCounts(addons: readonly AddonSupport[], others: readonly string[]): string | undefined {
  const judged = addons.filter(({ fit }) => fit !== "unknown").length;
  const unknown = [...addons.filter(({ fit }) => fit === "unknown").map(addonTitle), ...others];
  if (judged + unknown.length === 0) return undefined;
  return `${counted(judged, "add-on")} judged, ${unknown.length} not known${unknown.length > 0 ? ` (${shortList(unknown, UNKNOWN_NAMED)})` : ""}.`;
}
