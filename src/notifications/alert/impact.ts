import { assess, subjectsChangedIn } from "../../assessment/assess.js";
import { isBlocker } from "../../assessment/finding.js";
import { successorsOf } from "../../assessment/scope.js";
import { bySubject, findingSentence } from "../../assessment/wording.js";
import { groupBy } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { subjectsEndedBy } from "../../model/citations.js";
import { mentionsOf, notesIn } from "../../model/mentions.js";
import { type Change, isBreaking } from "../../model/note.js";
import type { Provider } from "../../model/provider.js";
import { type Subject, subjectKey } from "../../model/subject.js";
import { countOf, type Inventory, matchKey, subjectsOf, type Use } from "../../model/use.js";
import { isPatch, isPrerelease, minorOf } from "../../model/versions.js";
import { subjectNames } from "../../reply/event.js";
import { citedGist } from "../../reply/gist.js";
import { type Rich, rich } from "../../reply/reply.js";
import { clustersIn } from "../../store/clusters.js";
import { groupsNamed, type Outline, outlinesIn } from "../../store/inventories.js";
import type { Db } from "../../store/schema.js";

/** A subject that a release deprecates, removes or locks. Without a change, only a table says so. */
interface Announcement {
  subject: Subject;
  version: string;
  change?: Change;
}

/** What one release means for one cluster's uses of one subject. */
export interface AffectedUse {
  cluster: string;
  uses: [Use, ...Use[]];
  count: number;
  version: string;
  changes: Change[];
  breaks: boolean;
  sentence: Rich;
}

/** What some releases affect in a channel's clusters, and which of those have an inventory at all. */
export interface ChannelImpact {
  hits: AffectedUse[];
  outlines: Outline[];
}

const GIST_LENGTH = 200;

const opensMinor = (version: string) => !isPatch(version) && !isPrerelease(version);

function announcementsOf(catalog: Catalog, version: string): Announcement[] {
  const inNotes = mentionsOf(catalog, notesIn(catalog, [version]).filter(isBreaking)).flatMap(({ change }) =>
    subjectsEndedBy(catalog, change).map((subject) => ({ subject, version, change })),
  );
  const inTables = opensMinor(version) ? subjectsChangedIn(catalog, minorOf(version)) : [];
  return [...inNotes, ...inTables.map((subject) => ({ subject, version }))];
}

/** Assesses the part of each inventory that some releases can affect. */
export class ReleaseImpact {
  private announced?: Map<string, Announcement[]>;

  constructor(
    private readonly catalog: Catalog,
    private readonly versions: readonly string[],
  ) {}

  private get announcements(): Map<string, Announcement[]> {
    this.announced ??= groupBy(
      this.versions.flatMap((version) => announcementsOf(this.catalog, version)),
      ({ subject }) => matchKey(subject),
    );
    return this.announced;
  }

  /** By channel. One without any inventory is absent. */
  async affectedClusters(
    db: Db,
    workspace: string,
    channels: readonly string[],
  ): Promise<Map<string, ChannelImpact>> {
    const outlines = groupBy(await outlinesIn(db, workspace, channels), ({ channel }) => channel);
    if (outlines.size === 0) return new Map();
    const subjects = [...this.announcements.values()]
      .flat()
      .flatMap(({ subject }) => [subject, ...successorsOf(this.catalog, subject)]);
    const groups = groupBy(
      await groupsNamed(db, workspace, [...outlines.keys()], subjects),
      ({ channel, cluster }) => `${channel} ${cluster}`,
    );
    const providers = new Map(
      (await clustersIn(db, workspace, [...outlines.keys()])).map(({ channel, name, provider }) => [
        `${channel} ${name}`,
        provider,
      ]),
    );
    const hitsOf = (outline: Outline) => {
      const key = `${outline.channel} ${outline.cluster}`;
      const inventory = { ...outline, uses: groups.get(key)?.flatMap(({ uses }) => uses) ?? [] };
      return this.versions.flatMap((version) => this.affectedBy(version, inventory, providers.get(key)));
    };
    return new Map(
      [...outlines].map(([channel, own]) => [channel, { outlines: own, hits: own.flatMap(hitsOf) }]),
    );
  }

  private affectedBy(version: string, inventory: Inventory & Outline, provider?: Provider): AffectedUse[] {
    const { catalog } = this;
    const changesOf = (use: Use) =>
      subjectsOf(use)
        .flatMap((subject) => this.announcements.get(matchKey(subject)) ?? [])
        .flatMap((announcement) => (announcement.version === version && announcement.change) || []);
    const placed = (uses: [Use, ...Use[]]) => ({
      cluster: inventory.cluster,
      uses,
      count: countOf(uses),
      version,
      changes: changesOf(uses[0]),
    });
    const assessment = assess(catalog, inventory, { to: version, provider });
    const findings = assessment.findings.filter(
      ({ use, since, availableIn }) =>
        !availableIn && (changesOf(use).length > 0 || (opensMinor(version) && since === minorOf(version))),
    );
    const found = new Set(findings.map(({ use }) => use));
    const onlyNamed = assessment.uses.filter((use) => !found.has(use) && changesOf(use).length > 0);
    return [
      ...bySubject(findings).map(([first, ...others]) => ({
        ...placed([first.use, ...others.map(({ use }) => use)]),
        breaks: isBlocker(first),
        sentence: findingSentence(first),
      })),
      ...[...groupBy(onlyNamed, ({ subject }) => subjectKey(subject)).values()].map((uses) => {
        const gist = citedGist(catalog, changesOf(uses[0])[0] as Change, GIST_LENGTH);
        const sentence = rich(subjectNames([uses[0].subject]), " is named in a note: ", gist);
        return { ...placed(uses), breaks: false, sentence };
      }),
    ];
  }
}
