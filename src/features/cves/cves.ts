import { unique } from "../../base/collections.js";
import { type Catalog, perCatalog } from "../../model/catalog.js";
import { advisoryHeadingOf, cvesIn, cvesOfNote } from "../../model/cves.js";
import { compareMinors } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { compareVersions, firstOnEachBranch, isMinor, isPatch, minorOf } from "../../model/versions.js";

/** What the feed and the release notes together say of one CVE. */
export interface Cve {
  id: string;
  /** In Markdown. Absent where only a bullet names the CVE. */
  title?: string;
  url?: string;
  /** `High (8.8)`, or a CVSS vector where the source gives no more. */
  severity?: string;
  /** The source's own lines: `kubelet v1.27.0 - v1.27.1`. */
  affected: string[];
  /** The first release with the fix on each branch, newest first. */
  fixed: string[];
  /** False where no advisory lists the fixes, and `fixed` holds the releases whose notes name the CVE. */
  fixesAreListed: boolean;
  /** Lines about fixes in software that is released apart: `secrets-store-csi-driver >= 1.3.3`. */
  fixedElsewhere: string[];
  changes: Change[];
}

const YEARS_OF_FIXES = 3;
const VERSION = /\bv?(\d+\.\d+\.\d+)(?!\.\d)/i;
/** What stands before the version in a line about the project's own releases. */
const OWN_COMPONENT =
  /^(?:fixed in|kube(?:let|ctl|adm|rnetes|-(?:apiserver|proxy|scheduler|controller-manager))\b.*|\W*)$/i;

/** The lines with a version number under a heading such as "**Fixed Versions**:". */
function linesUnder(heading: RegExp, text: string): string[] {
  const lines = text.split("\n").map((line) => line.replace(/[*`]|^\s*(?:#+|[-+]) /g, "").trim());
  const start = lines.findIndex((line) => heading.test(line));
  const below = start < 0 ? [] : lines.slice(start + 1).filter(Boolean);
  const end = below.findIndex(
    (line) => !/\d\.\d|\b(?:master|main)\b/.test(line) || /^CVSS|https?:/.test(line),
  );
  return below.slice(0, end < 0 ? undefined : end).filter((line) => /\d\.\d/.test(line));
}

function severityIn(text: string): string | undefined {
  const plain = text.replaceAll("*", "");
  const [rest, word] = /(?:CVSS Rating:?|\brated)\s+(critical|high|medium|low)\b.*/i.exec(plain) ?? [];
  if (!word) return undefined;
  const score = /\((?:score: )?(\d{1,2}\.\d)\)/i.exec(rest ?? "")?.[1];
  return `${word.charAt(0).toUpperCase()}${word.slice(1).toLowerCase()}${score ? ` (${score})` : ""}`;
}

const changesByCve = perCatalog((catalog) => {
  const changes = new Map<string, Change[]>(catalog.facts.advisories?.map(({ id }) => [id, []]));
  for (const change of catalog.changes.filter(({ alerts }) => alerts.includes("security"))) {
    for (const id of new Set(change.notes.flatMap((note) => cvesIn(note.text)))) {
      changes.set(id, [...(changes.get(id) ?? []), change]);
    }
  }
  return changes;
});

export const cveIdsOf = (catalog: Catalog) => [...changesByCve(catalog).keys()];

const versionsIn = (line: string) =>
  [...line.matchAll(new RegExp(VERSION, "gi"))].flatMap(([, version]) => version ?? []);

/** A branch gets fixes for little over a year, so `v1.11.5` in a CVE of 2025 is another program's version. */
function isOfItsTime(catalog: Catalog, id: string, version: string): boolean {
  const released = catalog.releases.get(`${minorOf(version)}.0`)?.date;
  return !released || Number.parseInt(released, 10) >= Number(id.split("-")[1]) - YEARS_OF_FIXES;
}

export function findCve(catalog: Catalog, id: string): Cve | undefined {
  const mentions = changesByCve(catalog).get(id);
  if (!mentions) return undefined;
  const advisory = catalog.facts.advisories?.find((candidate) => candidate.id === id);
  const notes = mentions.flatMap((change) => change.notes).filter((note) => cvesIn(note.text).includes(id));
  const sections = notes.filter((note) => advisoryHeadingOf(note) && cvesOfNote(note).includes(id));
  const texts = [...new Set(sections.map((note) => note.text)), advisory?.description ?? ""];

  const fixLines = texts.flatMap((text) => linesUnder(/^fixed versions?:?$/i, text));
  const isOwn = (line: string) =>
    OWN_COMPONENT.test(line.slice(0, line.search(VERSION)).trim()) &&
    versionsIn(line).every((version) => isOfItsTime(catalog, id, version));
  const listed = fixLines.filter(isOwn).flatMap(versionsIn);
  const naming =
    listed.length > 0
      ? sections
      : notes.filter((note) => !advisoryHeadingOf(note) || sections.includes(note));
  const unlisted = naming
    .map((note) => note.version)
    .filter((version) => !listed.some((fix) => compareMinors(fix, version) === 0));

  return {
    id,
    title: /^#+ +CVE-[^:\n]*: *(.+)/i.exec(sections[0]?.text ?? "")?.[1] ?? advisory?.title,
    url: advisory?.url ?? catalog.releases.get(sections[0]?.version ?? "")?.url,
    severity: texts.map(severityIn).find(Boolean) ?? /CVSS:\d\.\d(?:\/\w+:\w)+/.exec(texts.join(" "))?.[0],
    affected:
      texts
        .map((text) => linesUnder(/^(?:affected|vulnerable) versions?:?$/i, text))
        .find((lines) => lines.length > 0) ?? [],
    fixed: firstOnEachBranch([...listed, ...unlisted]),
    fixesAreListed: listed.length > 0 || sections.length > 0,
    fixedElsewhere: unique(fixLines.filter((line) => VERSION.test(line) && !isOwn(line))),
    changes: mentions,
  };
}

export type Exposure =
  | { state: "fixed" | "behind" | "patch-unknown"; fix: string }
  /** No fix on this branch; `fix` is the nearest on a later one. */
  | { state: "branch-unfixed"; fix: string }
  /** The branch is newer than every one that needed a fix. */
  | { state: "newer" | "unknown" }
  /** Every affected range that is listed starts after it. */
  | { state: "older" };

/** Where a version stands against a CVE's fixes. */
export function exposureOf({ fixed, affected }: Cve, version: string): Exposure {
  const startsAfter = (range: string) =>
    !/<|earlier|prior|before/i.test(range) && compareMinors(versionsIn(range)[0] ?? version, version) > 0;
  if (affected.length > 0 && affected.every(startsAfter)) return { state: "older" };
  const fix = fixed.findLast((candidate) => compareMinors(candidate, version) >= 0);
  if (!fix) return { state: fixed.length > 0 ? "newer" : "unknown" };
  if (compareMinors(fix, version) > 0) {
    // Every later minor inherits a fix that reached an x.y.0.
    const inherited = fixed.find((older) => !isPatch(older) && compareMinors(older, version) < 0);
    return inherited ? { state: "fixed", fix: inherited } : { state: "branch-unfixed", fix };
  }
  if (compareVersions(version, fix) >= 0) return { state: "fixed", fix };
  return { state: isMinor(version) ? "patch-unknown" : "behind", fix };
}

/** 0 for critical, up to 4 for unrated. */
export function severityRank({ severity = "" }: Pick<Cve, "severity">): number {
  return ["Critical", "High", "Medium", "Low", ""].findIndex((word) => severity.startsWith(word));
}
