import { cached, listsBy, unique } from "../base/collections.js";
import { DAY } from "../base/time.js";
import { type Catalog, perCatalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { cvesOfNote } from "../model/cves.js";
import { type Mention, mentionsOf, notesIn } from "../model/mentions.js";
import { compareMinors } from "../model/minors.js";
import { type AlertType, type Change, isBreaking, type Note } from "../model/note.js";
import { fixesRegression, suffersFrom } from "../model/regressions.js";
import { allowsMinor, type Interest, passesFilter, wants } from "../model/subscription.js";
import { isPatch, isPrerelease, minorOf, newestFirst } from "../model/versions.js";
import { dedupKeyOf, type PostType, type SentItems } from "../store/sent.js";
import type { StoredSubscription } from "../store/subscriptions.js";

/** How long after a release a late SIG label still brings its note to a channel. */
const LATE_LABEL_MS = 30 * DAY;

const adviceMatter = (project: string) => `advice:${project}`;
const cveMatter = (project: string) => `cve:${project}`;

export type Cursor = Pick<StoredSubscription, "sinceNews" | "plannedNews">;

/** An interest, with how much of the news it has been through. */
export type Served = Interest & Cursor;

export function openReleases({ news }: Catalog, { sinceNews, plannedNews }: Cursor, now: number): string[] {
  return news
    .filter(
      ({ type, id, foundAt }) =>
        type === "release" && id > sinceNews && (id > plannedNews || foundAt > now - LATE_LABEL_MS),
    )
    .map(({ subject }) => subject);
}

/** The releases that it has not been through at all. */
const freshReleases = (catalog: Catalog, { plannedNews }: Cursor, now: number) =>
  openReleases(catalog, { sinceNews: plannedNews, plannedNews }, now);

/** Every matter that a selection for subscriptions this far behind can read. */
export function mattersFor(catalog: Catalog, cursor: Cursor, now: number): string[] {
  const { name } = catalog.project;
  const open = mentionsOf(catalog, notesIn(catalog, openReleases(catalog, cursor, now)));
  const versions = unique(open.flatMap(({ change }) => change.versions));
  return [
    cveMatter(name),
    adviceMatter(name),
    ...versions.flatMap((version) => [
      dedupKeyOf("digest", name, version),
      dedupKeyOf("alert", name, version),
    ]),
  ];
}

const alertsAsNews = (note: Note): readonly AlertType[] => note.firstAlerts ?? note.alerts;
const breaks = (note: Note) => isBreaking({ alerts: alertsAsNews(note) });
const isSecurity = (note: Note) => alertsAsNews(note).includes("security");

const notesByCve = perCatalog(({ notes }) =>
  listsBy(notes, (note) => (note.alerts.includes("security") ? cvesOfNote(note) : [])),
);

export interface Selection {
  mentions: Mention[];
  /** Notes of the new releases that have no SIG, and so matched no subscription. */
  unlabelled: Note[];
}

/** Decides what one channel has yet to hear of one project, and keeps count of what it then has heard. */
export class Selector {
  private readonly known = new Map<string, Set<string>>();
  private readonly grown = new Set<string>();

  constructor(
    private readonly catalog: Catalog,
    private readonly told: SentItems,
    private readonly now: number,
  ) {}

  /** The matters that have grown, each with its whole list. */
  get updates(): [matter: string, items: string[]][] {
    return [...this.grown].map((matter) => [matter, [...this.itemsOf(matter)]]);
  }

  digest(subscriptions: readonly Served[]): Selection {
    const notes = this.untold("digest", subscriptions, () => true);
    return {
      mentions: this.tell("digest", notes),
      unlabelled: this.unlabelled(subscriptions, () => true),
    };
  }

  /**
   * `cves` are the ids that the channel has not heard of; `mentions` are all other alerts. `used` are the changes
   * that touch its clusters.
   */
  alerts(subscriptions: readonly Served[], used: readonly Change[]): Selection & { cves: string[] } {
    const deprecations = subscriptions.filter(({ topic, mine }) => topic === "deprecations" && !mine);
    const security = subscriptions.filter(({ topic }) => topic === "security");
    const personal = subscriptions.filter(({ mine }) => mine);
    const isUsed = (note: Note) => breaks(note) && used.some(({ notes }) => notes.includes(note));
    const breaking = [
      ...this.untold("alert", deprecations, breaks),
      ...this.untold("alert", personal, isUsed),
    ];
    const securityNotes = this.untold("alert", security, isSecurity);
    const unnumbered = securityNotes.filter((note) => cvesOfNote(note).length === 0);
    const mentions = this.tell("alert", unique([...breaking, ...unnumbered]));
    this.tell("alert", securityNotes);

    const matter = cveMatter(this.catalog.project.name);
    const cves = unique([
      ...securityNotes.flatMap(cvesOfNote),
      ...security.flatMap((subscription) => this.cveNews(subscription)),
    ]).filter((id) => !this.itemsOf(matter).has(id));
    for (const id of cves) this.record(matter, id);
    return { mentions, cves, unlabelled: this.unlabelled(deprecations, breaks) };
  }

  /** Without minors of its own, a subscription follows the clusters' versions; a project without clusters, all. */
  regressions(subscriptions: readonly Served[], clusters: readonly Cluster[] | undefined): Mention[] {
    const notes = subscriptions.flatMap((subscription) =>
      mentionsOf(
        this.catalog,
        this.untold("alert", [subscription], ({ version }) => isPatch(version)),
      )
        .filter(({ change }) => fixesRegression(change))
        .flatMap(({ change, notes }) =>
          notes.filter(
            (note) =>
              subscription.minors.length > 0 ||
              !clusters ||
              clusters.some(
                ({ version }) =>
                  compareMinors(version, note.version) === 0 && suffersFrom(change, version, note.version),
              ),
          ),
        ),
    );
    return this.tell("alert", notes).filter(({ seen }) => !seen);
  }

  /** The stable releases that these subscriptions have not been through, newest first. */
  fresh(subscriptions: readonly Served[]): string[] {
    const versions = subscriptions.flatMap((subscription) =>
      freshReleases(this.catalog, subscription, this.now).filter(
        (version) => !isPrerelease(version) && allowsMinor(subscription.minors, version),
      ),
    );
    return unique(versions).sort(newestFirst);
  }

  /** The new patches of these clusters' minors, each given once, whichever subscription meets it first. */
  patches(subscriptions: readonly Served[], clusters: readonly Cluster[]): string[] {
    const matter = adviceMatter(this.catalog.project.name);
    const patches = this.fresh(subscriptions).filter(
      (patch) =>
        !this.itemsOf(matter).has(patch) &&
        clusters.some(({ version }) => compareMinors(version, patch) === 0),
    );
    for (const patch of patches) this.record(matter, patch);
    return patches;
  }

  /**
   * CVEs first seen since the subscription. One stays open until the feed or a wanted note names it, since it
   * may first appear in a pre-release or on another branch.
   */
  private cveNews(subscription: Served): string[] {
    const { news, facts } = this.catalog;
    const isWanted = (id: string) =>
      facts.advisories?.some((advisory) => advisory.id === id) ||
      notesByCve(this.catalog)
        .get(id)
        ?.some((note) => wants(subscription, note));
    return news
      .filter(({ type, id, subject }) => type === "cve" && id > subscription.sinceNews && isWanted(subject))
      .map(({ subject }) => subject);
  }

  private untold(form: PostType, subscriptions: readonly Served[], counts: (note: Note) => boolean): Note[] {
    const wanted = subscriptions.flatMap((subscription) => {
      const fresh = freshReleases(this.catalog, subscription, this.now);
      return notesIn(this.catalog, openReleases(this.catalog, subscription, this.now)).filter(
        (note) => (!note.quiet || fresh.includes(note.version)) && counts(note) && wants(subscription, note),
      );
    });
    return unique(wanted).filter((note) => !this.hasTold(form, note));
  }

  private unlabelled(subscriptions: readonly Served[], counts: (note: Note) => boolean): Note[] {
    if (subscriptions.some(({ sig }) => sig === undefined)) return [];
    return unique(
      subscriptions.flatMap((subscription) => {
        const fresh = freshReleases(this.catalog, subscription, this.now);
        return notesIn(this.catalog, fresh).filter(
          (note) => note.sigs.length === 0 && counts(note) && passesFilter(subscription, note),
        );
      }),
    );
  }

  /** Records the notes as told, and gives those of their changes that are worth a mention. */
  private tell(form: PostType, notes: readonly Note[]): Mention[] {
    const mentions = mentionsOf(this.catalog, notes).flatMap((mention) =>
      this.inLightOfEarlier(form, mention),
    );
    for (const note of notes) this.record(dedupKeyOf(form, note.project, note.version), note.key);
    return mentions;
  }

  private inLightOfEarlier(form: PostType, { change, notes }: Mention): Mention[] {
    const earlier = change.notes.filter((note) => this.hasTold(form, note));
    const previewed = new Set(
      earlier.filter(({ version }) => isPrerelease(version)).map(({ version }) => minorOf(version)),
    );
    const repeats = notes.filter(({ version }) => previewed.has(minorOf(version)));
    const mustRepeat = repeats.some(
      (note) => !isPrerelease(note.version) && (note.actionRequired || note.alerts.includes("removal")),
    );
    if (mustRepeat) return [{ change, notes }];

    const others = notes.filter((note) => !repeats.includes(note));
    const seen = earlier.length > 0 || change.notes.some((note) => this.hasTold("alert", note));
    return others.length > 0 ? [{ change, notes: others, seen }] : [];
  }

  private hasTold(form: PostType, note: Note): boolean {
    return this.itemsOf(dedupKeyOf(form, note.project, note.version)).has(note.key);
  }

  private itemsOf(matter: string): Set<string> {
    return cached(this.known, matter, () => new Set(this.told.get(matter)));
  }

  private record(matter: string, item: string): void {
    if (this.itemsOf(matter).has(item)) return;
    this.grown.add(matter);
    this.itemsOf(matter).add(item);
  }
}
