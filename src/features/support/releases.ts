import type { Catalog } from "../../model/catalog.js";
import { isUpcoming, newestMinor, newestReleases, nextMinor } from "../../model/minors.js";
import { supportOf } from "../../model/support.js";
import { compareVersions, isMinor, isPrerelease, minorOf } from "../../model/versions.js";
import { textOf } from "../../question/lexer.js";
import { releaseLink } from "../../reply/change.js";
import { bold, paragraph, type Rich, rich, stacked } from "../../reply/reply.js";
import type { Asked, Lead } from "../feature.js";

/** When a version came out, and the newest patch of its minor. */
interface ReleaseFacts {
  version: string;
  cluster?: string;
  isOut: boolean;
  date?: string;
  /** The newest that the notes or a calendar name; of a minor that is not out, its newest pre-release. */
  newest?: string;
  nextPatch?: { version: string; date: string };
}

const MOST_VERSIONS = 5;

function factsOf(catalog: Catalog, version: string, cluster?: string): ReleaseFacts {
  const minor = minorOf(version);
  const { released, latestPatch, nextPatch } = supportOf(catalog, minor) ?? {};
  const first = isMinor(version) ? `${minor}.0` : version;
  const newest =
    latestPatch ??
    newestReleases(catalog).get(minor) ??
    [...catalog.releases.keys()].find((release) => minorOf(release) === minor);
  const isOut = newest !== undefined && !isPrerelease(newest) && compareVersions(first, newest) <= 0;
  const date = (first === `${minor}.0` && released) || catalog.releases.get(first)?.date;
  return { version, cluster, isOut, date, newest, nextPatch };
}

/** For the versions or clusters asked about, or else the newest minor or, for "the next release", the one after it. */
export function releasesAsked({ catalog, question, clusters }: Asked): ReleaseFacts[] {
  const { versions, cluster, asking, tokens } = question;
  if (versions.length > 0)
    return versions.slice(0, MOST_VERSIONS).map(({ version }) => factsOf(catalog, version));
  const own = cluster
    ? [cluster]
    : asking.isOurs && /\b(?:we|our)\b/.test(textOf(tokens))
      ? clusters.slice(0, MOST_VERSIONS)
      : [];
  if (own.length > 0) return own.map(({ version, name }) => factsOf(catalog, version, name));
  const newest = newestMinor(catalog);
  return newest
    ? [factsOf(catalog, /\bnext (?!patch)/.test(textOf(tokens)) ? nextMinor(newest) : newest)]
    : [];
}

function releaseLine(
  { catalog, question, now }: Asked,
  { version, cluster, isOut, date, newest, nextPatch }: ReleaseFacts,
): Rich {
  const { title } = catalog.project;
  const text = textOf(question.tokens);
  const minor = minorOf(version);
  const newestMinorOut = newestMinor(catalog);
  const asksIfOut = /^(?:is|has|did)\b.*\b(?:out|released|ship\w*)\b/.test(text);
  const planned =
    nextPatch &&
    Date.parse(nextPatch.date) > now &&
    ` ${nextPatch.version} is planned for ${nextPatch.date}.`;
  if (!isOut || !newest) {
    const latest = newest ?? [...catalog.releases.keys()][0] ?? "";
    const opening = asksIfOut && isUpcoming(catalog, version) && rich(bold("No"), ". ");
    return rich(
      opening,
      `I know of no release ${version} of ${title}, and no date for it. The newest${newest ? ` of ${minor}` : ""} is `,
      releaseLink(catalog, latest),
      ".",
      planned,
    );
  }
  const link = { ...releaseLink(catalog, newest), bold: true };
  const released = date
    ? `${version} was released on ${date}.`
    : `No source gives the release date of ${version}.`;
  const latest =
    minor === newestMinorOut && question.versions.length === 0 && !cluster
      ? rich(`The newest ${title} release is `, link, ".")
      : rich(`The newest patch of ${minor} is `, link, ".");
  const newer = minor !== newestMinorOut && ` The newest minor is ${newestMinorOut}.`;
  if (cluster) return rich(`${cluster} runs ${version}. `, latest, planned, newer);
  const asksForDate = asksIfOut || /\b(?:when|date|day|old|long)\b/.test(text);
  return asksForDate && !/\bnext\b/.test(text)
    ? rich(asksIfOut && rich(bold("Yes"), ". "), `${title} ${released} `, latest, planned)
    : rich(latest, planned, date && ` ${released}`, newer);
}

export function releaseLead(asked: Asked, releases: readonly ReleaseFacts[]): Lead | undefined {
  const [first] = releases;
  if (!first) return undefined;
  const command = `what's new in ${minorOf(first.version)}`;
  const isListed =
    newestReleases(asked.catalog).has(minorOf(first.version)) && asked.catalog.project.runsOnClusters;
  return {
    blocks: stacked(
      releases.map((release) => paragraph(releaseLine(asked, release))),
      isListed && { type: "actions", actions: [{ label: "Highlights", command }] },
    ),
    isComplete: true,
  };
}
