import { openAddonCves } from "../../assessment/addons/cves.js";
import { covers, rangeByRule, rangeOf, rangesOf } from "../../assessment/addons/ranges.js";
import {
  type AddonSupport,
  addonSupport,
  addonToJson,
  bestRelease,
} from "../../assessment/addons/support.js";
import {
  addonTitle,
  fitPhrase,
  moveAdvice,
  rangeLink,
  rangePhrase,
  upkeepSentence,
} from "../../assessment/addons/wording.js";
import { groupBy } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { addonCalled, addonNamed } from "../../model/known-addons.js";
import { nextMinor } from "../../model/minors.js";
import { compareVersions, minorOf } from "../../model/versions.js";
import { addonIn } from "../../question/addon.js";
import { textOf } from "../../question/lexer.js";
import { unexplained, wordSet, wordsIn } from "../../question/sentence.js";
import { bold, cited, joined, link, list, paragraph, type Rich, rich } from "../../reply/reply.js";
import type { Asked, Lead } from "../feature.js";
import { type Release, type Releases, titleOf } from "./releases.js";

/** The verdict on one release, its source, what to do, and whether it is still maintained. */
export function fitSentences(catalog: Catalog, title: Rich, support: AddonSupport): Rich {
  const { name, version, range, listed, fit, moveTo } = support;
  const source = range ?? listed?.[0];
  const needsMove = fit === "too-old" || fit === "too-new" || moveTo;
  return joined(
    [
      rich(title, " ", fitPhrase(support), cited(source && rangeLink(source)), "."),
      upkeepSentence(support, openAddonCves(catalog, name, version)),
      needsMove && moveAdvice(support),
    ],
    " ",
  );
}

/** "Which cert-manager do we need for 1.34?" */
function releaseFor({ catalog, now }: Asked, name: string, target: string): Rich {
  const title = addonTitle({ name });
  const ranges = rangesOf(catalog, name);
  const best = bestRelease(catalog, name, ranges, { target, now });
  if (best) {
    const [first, ...later] = ranges.filter((range) => covers(range, target));
    const span =
      first &&
      later.length > 0 &&
      !first.andLater &&
      ` Its releases from ${first.version} to ${later.at(-1)?.version} list ${target}.`;
    const release =
      best.version === "0.0" ? title : `${title} ${best.version}${best.andLater ? " or later" : ""}`;
    return rich(
      `For Kubernetes ${target}, use `,
      bold(release),
      `: it ${rangePhrase(best)}`,
      cited(rangeLink(best)),
      ".",
      span,
    );
  }
  const last = ranges.at(-1);
  return last
    ? rich(
        bold(`No release of ${title} lists Kubernetes ${target}.`),
        ` The newest, ${last.version}, ${rangePhrase(last)}`,
        cited(rangeLink(last)),
        ".",
      )
    : noTable(title);
}

const noTable = (title: string) =>
  rich(bold("That is not known. "), `I have no table of the Kubernetes versions that ${title} supports.`);

/** "Which Kubernetes versions does cert-manager 1.17 support?" Without a version, the newest release's. */
function rangeSentence({ catalog, now }: Asked, { name, version }: Pick<Release, "name" | "version">): Rich {
  const ranges = rangesOf(catalog, name);
  const range = version ? (rangeByRule(name, version) ?? rangeOf(ranges, version)) : ranges.at(-1);
  const rule = addonNamed(name)?.rangeRule;
  if (!range && rule)
    return rich(
      bold(addonTitle({ name })),
      " should have the same minor as the cluster, so it moves with every upgrade",
      cited(link("its releases", rule.url)),
      ".",
    );
  if (!range) return noTable(addonTitle({ name, version }));
  const release = { name, version: version ?? range.version };
  const upkeep = upkeepSentence(
    addonSupport(catalog, name, release.version, { target: range.oldest ?? "1.0", now }),
    [],
  );
  return joined(
    [
      rich(bold(addonTitle(release)), ` ${rangePhrase(range, "Kubernetes ")}`, cited(rangeLink(range)), "."),
      upkeep,
    ],
    " ",
  );
}

/** Words that leave "does it work?" as it is. "Any problem?" or "the lowest" would turn the answer round. */
const NEUTRAL = wordSet(
  "fit fits handle handles tested against safe good enough ready survive keep stay take install version",
);

/** Only a question of yes or no about one release, with one answer for all that it covers, gets one. */
function openingOf({ question }: Asked, all: readonly AddonSupport[]): string | undefined {
  const { asking, claimWords, tokens } = question;
  const own = wordsIn(textOf(addonIn(tokens)?.tokens ?? []));
  if (asking.claim !== "works" && asking.claim !== "gone") return undefined;
  if (unexplained(claimWords, NEUTRAL, own).some((word) => /[a-z]/.test(word) && !addonCalled(word)))
    return undefined;
  const fits = all.every(({ fit }) => fit === "supported");
  if (!fits && all.some(({ fit }) => fit === "unknown" || fit === "supported")) return undefined;
  return fits === (asking.claim === "works") ? "Yes. " : "No. ";
}

/** "Does cert-manager 1.17 support 1.34?" Without a Kubernetes version, the clusters' next minor is meant. */
export function fitLead(asked: Asked, name: string, { releases, basis }: Releases): Lead {
  const { question, catalog, now } = asked;
  const typed = question.versions.at(-1)?.version;
  const target = typed
    ? minorOf(typed)
    : question.addon?.version && question.cluster && minorOf(question.cluster.version);
  const judged = releases.flatMap((release) => {
    const byTarget = target
      ? new Map([[target, release.clusters]])
      : groupBy(release.clusters, ({ version }) => nextMinor(version));
    return [...byTarget].map(([target, clusters]) => ({
      title: titleOf({ ...release, clusters }),
      support: addonSupport(catalog, name, release.version, {
        target,
        start: clusters.map(({ version }) => minorOf(version)).sort(compareVersions)[0],
        now,
      }),
    }));
  });
  const [first, second] = judged;
  if (!first) {
    const text = target ? releaseFor(asked, name, target) : rangeSentence(asked, releases[0] ?? { name });
    return { blocks: [paragraph(text)], isComplete: true };
  }
  // "Is there a release for 1.35?" is about the project, whatever runs here.
  if (
    target &&
    !question.addon?.version &&
    !question.cluster &&
    !/\b(?:our|my)\b/.test(textOf(question.tokens))
  ) {
    const lines = judged.map(({ title, support }) => fitSentences(catalog, title, support));
    return { blocks: [paragraph(releaseFor(asked, name, target)), list(lines), ...basis], isComplete: true };
  }
  const opening = openingOf(
    asked,
    judged.map(({ support }) => support),
  );
  const [line, ...others] = judged.map(({ title, support }) => fitSentences(catalog, title, support));
  return {
    blocks: [paragraph(opening && bold(opening), line), ...(second ? [list(others)] : []), ...basis],
    verdict: second ? undefined : { type: "addon", ...addonToJson(first.support), at: first.support.target },
    isComplete: true,
  };
}
