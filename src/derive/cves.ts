import cvss from "ae-cvss-calculator";
import { groupBy, listsBy, unique } from "../base/collections.js";
import { advisoryHeadingOf, type CveRecord, cvesIn, cvesOfNote } from "../model/cves.js";
import type { Facts } from "../model/facts.js";
import type { Advisory, Vulnerability } from "../model/lifecycle-facts.js";
import { compareMinors } from "../model/minors.js";
import type { Change, Release } from "../model/note.js";
import { compareVersions, firstOnEachBranch, minorOf, newestFirst } from "../model/versions.js";
import { type CveAnnouncement, readAnnouncement } from "./cve-announcement.js";

type Releases = ReadonlyMap<string, Release>;

interface Evidence {
  advisory?: Advisory;
  records: Vulnerability[];
  changes: Change[];
}

const YEARS_OF_FIXES = 3;
/** CVSS's own scale, by the lowest score of each rating. */
const RATINGS = Object.entries({ Critical: 9, High: 7, Medium: 4, Low: 0 });

/** A stated rating stands; the vector gives one only where none is stated. */
function severityOf(announcements: readonly CveAnnouncement[], records: readonly Vulnerability[]) {
  const stated = announcements.find(({ rating }) => rating);
  if (stated?.score) return `${stated.rating} (${stated.score})`;
  const vector = [...announcements, ...records].find((source) => source.vector)?.vector;
  const score = vector ? cvss.fromVector(vector)?.calculateScores().base : undefined;
  if (!score) return stated?.rating;
  const rating = RATINGS.find(([, lowest]) => score >= lowest)?.[0];
  return stated && stated.rating !== rating ? stated.rating : `${rating} (${score.toFixed(1)})`;
}

/** A branch gets fixes for little over a year, so `v1.11.5` in a CVE of 2025 is another program's version. */
function isOfItsTime(releases: Releases, id: string, version: string): boolean {
  const released = releases.get(`${minorOf(version)}.0`)?.date;
  return !released || Number.parseInt(released, 10) >= Number(id.split("-")[1]) - YEARS_OF_FIXES;
}

/** One version for each branch, from the first list that has the branch. */
function byPrecedence(...lists: string[][]): string[] {
  const all = lists.flatMap(firstOnEachBranch);
  return firstOnEachBranch([...groupBy(all, minorOf).values()].map(([first]) => first));
}

const lastOnEachBranch = (versions: readonly string[]) =>
  [...groupBy(versions.toSorted(newestFirst), minorOf).values()].map(([latest]) => latest);

/** The first that there is evidence of, best evidence first. */
const kindOfFixes = (evidence: Partial<Record<CveRecord["fixes"], boolean>>) =>
  (["listed", "unfixed", "mentioned", "elsewhere"] as const).find((kind) => evidence[kind]) ?? "unknown";

function cveOf(id: string, { advisory, records, changes }: Evidence, releases: Releases): CveRecord {
  const notes = changes.flatMap((change) => change.notes).filter((note) => cvesIn(note.text).includes(id));
  const sections = notes.filter((note) => advisoryHeadingOf(note) && cvesOfNote(note).includes(id));
  const bullets = notes.filter((note) => !advisoryHeadingOf(note));
  const announcements = [
    ...unique(sections.map((note) => note.text)).map((text) => readAnnouncement(text)),
    readAnnouncement(advisory?.description ?? "", advisory?.title),
  ];
  // The Go database files some add-ons' CVEs under Kubernetes, so the announcement has the first say.
  const software =
    announcements[0]?.software ??
    (records.every((record) => record.software) ? records[0]?.software : undefined);
  const own = software ? [] : records.filter((record) => !record.software);

  const areOwn = (versions: string[]) => !software && versions.every((it) => isOfItsTime(releases, id, it));
  const isOwn = (fix: CveAnnouncement["fixes"][number]) => !fix.software && areOwn(fix.versions);
  const announced = byPrecedence(
    ...announcements.map(({ fixes }) => fixes.filter(isOwn).flatMap((fix) => fix.versions)),
    sections.map((note) => note.version),
  );
  const isAbove = (fixes: string[]) => (version: string) =>
    fixes.every((fix) => compareMinors(version, fix) > 0);
  // An announcement names every branch that it fixes, so a database's fix for an older one is a mistake.
  // Both databases have errors. Where they differ the later fix counts, so that neither gives a false all-clear.
  const recorded = lastOnEachBranch(own.flatMap((record) => record.fixed));
  const listed = byPrecedence(announced, recorded.filter(isAbove(announced)));
  const mentioned = bullets.map((note) => note.version);
  // The databases often know of the main line's fix alone.
  const backports = announced.length > 0 ? [] : mentioned.filter((version) => !isAbove(listed)(version));

  const elsewhere = unique(
    announcements.flatMap(({ fixes }) => fixes.filter((fix) => !isOwn(fix)).map(({ line }) => line)),
  );
  const fixedElsewhere =
    elsewhere.length > 0
      ? elsewhere
      : software
        ? (records[0]?.fixed.map((fix) => `${software} ${fix}`) ?? [])
        : [];
  const announcedEnds = announcements
    .flatMap(({ lastAffected }) => lastAffected)
    .filter((it) => areOwn([it]));
  const affectsAll = !software && announcements.some((announcement) => announcement.affectsAll);
  const fixes = kindOfFixes({
    listed: listed.length > 0,
    unfixed:
      own.length > 0 || affectsAll || (announcedEnds.length > 0 && mentioned.length + elsewhere.length === 0),
    mentioned: mentioned.length > 0,
    elsewhere: software !== undefined || elsewhere.length > 0,
  });
  // Sources often start a range at the oldest branch that was then supported, so the widest counts.
  const [introduced] = [...(fixes === "listed" || fixes === "unfixed" ? announcements : []), ...own]
    .flatMap((source) => source.introduced ?? (affectsAll ? "0" : []))
    .sort(compareVersions);
  const isOpenEnded =
    fixes === "unfixed" && (affectsAll || own.some((record) => !record.lastAffected?.length));
  const ends = [...own.flatMap((record) => record.lastAffected ?? []), ...announcedEnds].filter(
    isAbove(listed),
  );

  return {
    id,
    title: announcements[0]?.title ?? advisory?.title ?? records.find(({ title }) => title)?.title,
    url: advisory?.url ?? releases.get(sections[0]?.version ?? "")?.url ?? records[0]?.url,
    severity: severityOf(announcements, records),
    affected: announcements.find(({ affected }) => affected.length > 0)?.affected ?? [],
    introduced: introduced === "0" ? undefined : introduced,
    fixed: fixes === "mentioned" ? firstOnEachBranch(mentioned) : byPrecedence(listed, backports),
    lastAffected: isOpenEnded || ends.length === 0 ? undefined : lastOnEachBranch(ends),
    software,
    fixes,
    fixedElsewhere,
    changeIds: changes.map((change) => change.id),
  };
}

export function deriveCves(
  changes: readonly Change[],
  facts: Partial<Facts>,
  releases: Releases,
): CveRecord[] {
  const advisories = new Map(facts.advisories?.map((advisory) => [advisory.id, advisory]));
  const records = groupBy(facts.vulnerabilities ?? [], (record) => record.id);
  const naming = listsBy(
    changes.filter(({ alerts }) => alerts.includes("security")),
    (change) => change.notes.flatMap((note) => cvesIn(note.text)),
  );
  return unique([...advisories.keys(), ...records.keys(), ...naming.keys()]).map((id) =>
    cveOf(
      id,
      { advisory: advisories.get(id), records: records.get(id) ?? [], changes: naming.get(id) ?? [] },
      releases,
    ),
  );
}
