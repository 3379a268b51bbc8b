import { CHECKED, type Coverage, coverageCaveat } from "../../assessment/coverage.js";
import { isBlocker, STATUSES } from "../../assessment/finding.js";
import { addonSummary } from "../../assessment/wording.js";
import { groupBy } from "../../base/collections.js";
import { shortList, withCommas } from "../../base/text.js";
import { DAY } from "../../base/time.js";
import { andList, counted } from "../../reply/reply.js";
import type { CheckResult } from "./check.js";

const FILES_NAMED = 2;

/** Each count that is not 0, with its noun. */
const countsOf = (...parts: [count: number, noun: string, plural?: string][]) =>
  parts.filter(([count]) => count > 0).map((part) => counted(...part));

/** Custom resources are checked only in part, so they are never added to the rest. */
function checkedPhrase({ objects, counts }: CheckResult): string {
  if (!counts || counts.customResources === 0)
    return `${counted(counts ? counts.builtIn + counts.configs : objects, "object")} checked`;
  const whole = countsOf([counts.builtIn, "built-in object"], [counts.configs, "config"]);
  return `${andList([...whole, `parts of ${counted(counts.customResources, "custom resource")}`])} checked`;
}

function verdictSentence(result: CheckResult): string {
  const { target, verdict, objects, findings, problems } = result;
  const caused = findings.filter(({ already }) => !already);
  const counts = STATUSES.flatMap((status) => {
    const count = caused.filter((finding) => finding.status === status).length;
    return count > 0 || status === "removed" || status === "deprecated"
      ? `${withCommas(count)} ${status.replace("-", " ")}`
      : [];
  });
  if (caused.length < findings.length)
    counts.push(`${findings.length - caused.length} from before the upgrade`);
  const tally = [checkedPhrase(result), ...counts].join(", ");
  if (verdict === "removed")
    return `Not ready for Kubernetes ${target}: ${tally}${problems.length > 0 ? ", and not everything could be checked" : ""}.`;
  if (verdict === "unjudged")
    return `Check incomplete for Kubernetes ${target}${objects > 0 ? `: ${tally} so far` : ""}.`;
  return findings.some(isBlocker)
    ? `No new blocker for Kubernetes ${target}: ${tally}.`
    : `No removed API for Kubernetes ${target}, and no other blocker: ${tally}.`;
}

function elsewhereSentence({ counts, folders }: CheckResult): string {
  const installers = countsOf(
    ...Object.entries(counts?.remoteCharts ?? {}).map(([kind, count]): [number, string] => [count, kind]),
  );
  const parts = [
    ...countsOf(
      [folders?.remoteDependencies ?? 0, "chart dependency", "chart dependencies"],
      [folders?.remoteBases ?? 0, "remote base"],
    ),
    ...(installers.length > 0 ? [`the charts and sources of ${andList(installers)}`] : []),
  ];
  return parts.length > 0 ? ` What lies elsewhere was not read: ${andList(parts)}.` : "";
}

/** The verdict, with all that limits it. */
export const headline = (result: CheckResult) =>
  verdictSentence(result) +
  coverageCaveat(result.coverage, result.target, result.usedTypes) +
  elsewhereSentence(result);

/** What an all-clear rests on. */
function coverageSentence(coverage: Coverage): string {
  const types = Object.keys(CHECKED) as (keyof typeof CHECKED)[];
  const parts = [...groupBy(types, (type) => coverage[type])].map(
    ([minor, group]) =>
      `${andList(group.map((type) => CHECKED[type]))} (${minor ? `tables up to ${minor}` : "notes only"})`,
  );
  const notes = coverage.notes ? ` Release notes are read up to ${coverage.notes}.` : "";
  return `Looked at ${parts.join("; ")}.${notes} Changes of behaviour are not checked: \`upgrade\` lists them.`;
}

/** How old the shipped facts are. A database's are as new as its last sync. */
export function factsSentence({ factsAsOf, coverage }: CheckResult): string | undefined {
  if (!factsAsOf) return undefined;
  const days = Math.max(0, Math.floor((Date.now() - Date.parse(factsAsOf)) / DAY));
  return `Used the shipped facts: Kubernetes up to ${coverage.notes}, as of ${factsAsOf} (${counted(days, "day")} ago). For newer ones, update sigwatch or run \`sigwatch sync\`.`;
}

function renderingSentences({ folders }: CheckResult): (string | false)[] {
  if (!folders) return [];
  const { renderedCharts, builtKustomizations, unbuiltKustomizations, isRendered, unused, templates } =
    folders;
  const rendered = countsOf(
    [renderedCharts, "chart with its own values", "charts with their own values"],
    [builtKustomizations, "kustomization"],
  );
  const unbuilt = `Read the files of ${counted(unbuiltKustomizations, "kustomization")} as they are written`;
  return [
    rendered.length > 0 && `Rendered ${andList(rendered)}.`,
    unbuiltKustomizations > 0 &&
      (isRendered
        ? `${unbuilt}, since building needs a download or a plugin.`
        : `${unbuilt}; \`--render\` builds them.`),
    templates.length > 0 &&
      `Did not read ${counted(templates.length, "template")} of other tools: ${shortList(templates, FILES_NAMED)}.`,
    unused.length > 0 &&
      `Left out ${counted(unused.length, "patch", "patches")} that no kustomization uses: ${shortList(unused, FILES_NAMED)}.`,
  ];
}

function skippedSentence({ skipped, folders }: CheckResult): string | false {
  const parts = countsOf(
    [skipped.length, "file with no Kubernetes object", "files with no Kubernetes object"],
    [folders?.excluded.length ?? 0, "excluded or ignored path"],
  );
  return parts.length > 0 && `Skipped ${andList(parts)}.`;
}

/** What was and was not looked at. */
export const footnotes = (result: CheckResult): string[] =>
  [
    result.verdict === "clear" && coverageSentence(result.coverage),
    (result.counts?.customResources ?? 0) > 0 &&
      "In custom resources, pod templates, queries and labels are checked, and the API versions of a few add-ons. Their own schemas are not.",
    addonSummary(result),
    ...result.warnings,
    ...result.unseen.map((what) => `Not seen: ${what}`),
    [...renderingSentences(result), skippedSentence(result)].filter(Boolean).join(" "),
    factsSentence(result),
  ].flatMap((remark) => remark || []);
