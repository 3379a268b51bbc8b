import { cached, listsBy, unique } from "../base/collections.js";
import { DAY } from "../base/time.js";
import { type Catalog, perCatalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { cvesOfNote } from "../model/cves.js";
import { type Mention, mentionsOf, notesIn } from "../model/mentions.js";
import { compareMinors } from "../model/minors.js";
import { type AlertType, type Change, isBreaking, type Note } from "../model/note.js";
import { fixesRegression, hasRegression } from "../model/regressions.js";
import { allowsMinor, type Interest, passesFilter, sigsFollowedBy, wants } from "../model/subscription.js";
import { isPatch, isPrerelease, minorOf, newestFirst } from "../model/versions.js";
import { dedupKeyOf, POST_TYPES, type PostType, type SentItems } from "../store/sent.js";
import type { StoredSubscription } from "../store/subscriptions.js";
import type { Digest } from "./digest.js";
import { graduationsFor } from "./graduations.js";

/** How long after a release a late SIG label still brings its note to a channel. */
const LATE_LABEL_MS = 30 * DAY;

/** The other posts after which a change gets only a short line in this one. */
const SEEN_IN: Record<PostType, PostType[]> = {
  digest: ["alert", "feature"],
  alert: [],
  events: [],
  feature: [],
};

const adviceKey = (project: string) => `advice:${project}`;
const cveKey = (project: string) => `cve:${project}`;

export type Cursor = Pick<StoredSubscription, "sinceNews" | "plannedNews">;

/** An interest, with how much of the news it has been processed for it. */
export type ActiveInterest = Interest & Cursor;

/** The releases whose notes may still be sent: the unprocessed ones, and recent ones that can get a late label. */
export function openReleases({ news }: Catalog, { sinceNews, plannedNews }: Cursor, now: number): string[] {
  return news
    .filter(
      ({ type, id, foundAt }) =>
        type === "release" && id > sinceNews && (id > plannedNews || foundAt > now - LATE_LABEL_MS),
    )
    .map(({ subject }) => subject);
}

/** The releases that have not been processed for it at all. */
const freshReleases = (catalog: Catalog, { plannedNews }: Cursor, now: number) =>
  openReleases(catalog, { sinceNews: plannedNews, plannedNews }, now);

/** Every dedup key that a selection from this cursor on can read. */
export function dedupKeysFor(catalog: Catalog, cursor: Cursor, now: number): string[] {
  const { name } = catalog.project;
  const open = openReleases(catalog, cursor, now);
  const versions = unique([
    ...open,
    ...mentionsOf(catalog, notesIn(catalog, open)).flatMap(({ change }) => change.versions),
  ]);
  return [
    cveKey(name),
    adviceKey(name),
    ...versions.flatMap((version) => POST_TYPES.map((type) => dedupKeyOf(type, name, version))),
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

/** Selects what one channel has not been sent of one project, and records it as sent. */
export class Selector {
  private readonly known = new Map<string, Set<string>>();
  private readonly changedKeys = new Set<string>();

  constructor(
    readonly catalog: Catalog,
    private readonly sent: SentItems,
    readonly now: number,
  ) {}

  /** The dedup keys that got new items, each with its whole list. */
  get updates(): [key: string, items: string[]][] {
    return [...this.changedKeys].map((key) => [key, [...this.itemsOf(key)]]);
  }

  digest(subscriptions: readonly ActiveInterest[]): Digest {
    const mentions = this.markSent(
      "digest",
      this.unsent("digest", subscriptions, () => true),
    );
    const wantFeatures = subscriptions.filter(({ kinds }) => kinds.length === 0 || kinds.includes("feature"));
    return {
      mentions,
      sigs: sigsFollowedBy(subscriptions),
      unlabelled: this.unlabelled(subscriptions, () => true),
      graduations: graduationsFor(this.catalog, this.fresh(wantFeatures), sigsFollowedBy(wantFeatures)),
    };
  }

  /**
   * `cves` are the ids that the channel has not been sent; `mentions` are all other alerts. `used` are the changes
   * that affect its clusters.
   */
  alerts(subscriptions: readonly ActiveInterest[], used: readonly Change[]): Selection & { cves: string[] } {
    const deprecations = subscriptions.filter(({ topic, mine }) => topic === "deprecations" && !mine);
    const security = subscriptions.filter(({ topic }) => topic === "security");
    const personal = subscriptions.filter(({ mine }) => mine);
    const isUsed = (note: Note) => breaks(note) && used.some(({ notes }) => notes.includes(note));
    const breaking = [
      ...this.unsent("alert", deprecations, breaks),
      ...this.unsent("alert", personal, isUsed),
    ];
    const securityNotes = this.unsent("alert", security, isSecurity);
    const unnumbered = securityNotes.filter((note) => cvesOfNote(note).length === 0);
    const mentions = this.markSent("alert", unique([...breaking, ...unnumbered]));
    this.markSent("alert", securityNotes);

    const key = cveKey(this.catalog.project.name);
    const cves = unique([
      ...securityNotes.flatMap(cvesOfNote),
      ...security.flatMap((subscription) => this.cveNews(subscription)),
    ]).filter((id) => !this.has(key, id));
    for (const id of cves) this.record(key, id);
    return { mentions, cves, unlabelled: this.unlabelled(deprecations, breaks) };
  }

  /** Without minors of its own, a subscription follows the clusters' versions; a project without clusters, all. */
  regressions(subscriptions: readonly ActiveInterest[], clusters: readonly Cluster[] | undefined): Mention[] {
    const affectsCluster = (change: Change, patch: string) =>
      clusters?.some(
        ({ version }) => compareMinors(version, patch) === 0 && hasRegression(change, version, patch),
      ) ?? true;
    const notes = subscriptions.flatMap((subscription) => {
      const inPatches = this.unsent("alert", [subscription], ({ version }) => isPatch(version));
      return mentionsOf(this.catalog, inPatches)
        .filter(({ change }) => fixesRegression(change))
        .flatMap(({ change, notes }) =>
          notes.filter(({ version }) => subscription.minors.length > 0 || affectsCluster(change, version)),
        );
    });
    return this.markSent("alert", notes).filter(({ seen }) => !seen);
  }

  /** The stable releases that these subscriptions have not processed yet, newest first. */
  fresh(subscriptions: readonly ActiveInterest[]): string[] {
    const versions = subscriptions.flatMap((subscription) =>
      freshReleases(this.catalog, subscription, this.now).filter(
        (version) => !isPrerelease(version) && allowsMinor(subscription.minors, version),
      ),
    );
    return unique(versions).sort(newestFirst);
  }

  /** The new patches of these clusters' minors, each given once, whichever subscription meets it first. */
  patches(subscriptions: readonly ActiveInterest[], clusters: readonly Cluster[]): string[] {
    const key = adviceKey(this.catalog.project.name);
    const patches = this.fresh(subscriptions).filter(
      (patch) => !this.has(key, patch) && clusters.some(({ version }) => compareMinors(version, patch) === 0),
    );
    for (const patch of patches) this.record(key, patch);
    return patches;
  }

  /**
   * CVEs first seen since the subscription. One stays open until the feed or a wanted note names it, since it
   * may first appear in a pre-release or on another branch.
   */
  private cveNews(subscription: ActiveInterest): string[] {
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

  unsent(
    type: PostType,
    subscriptions: readonly ActiveInterest[],
    isRelevant: (note: Note) => boolean,
  ): Note[] {
    const wanted = subscriptions.flatMap((subscription) => {
      const fresh = freshReleases(this.catalog, subscription, this.now);
      return notesIn(this.catalog, openReleases(this.catalog, subscription, this.now)).filter(
        (note) =>
          (!note.quiet || fresh.includes(note.version)) && isRelevant(note) && wants(subscription, note),
      );
    });
    return unique(wanted).filter((note) => !this.wasSent(type, note));
  }

  private unlabelled(subscriptions: readonly ActiveInterest[], isRelevant: (note: Note) => boolean): Note[] {
    if (subscriptions.some(({ sig }) => sig === undefined)) return [];
    return unique(
      subscriptions.flatMap((subscription) => {
        const fresh = freshReleases(this.catalog, subscription, this.now);
        return notesIn(this.catalog, fresh).filter(
          (note) => note.sigs.length === 0 && isRelevant(note) && passesFilter(subscription, note),
        );
      }),
    );
  }

  /** Records the notes as sent, and returns the changes to post for them. */
  markSent(type: PostType, notes: readonly Note[]): Mention[] {
    const mentions = mentionsOf(this.catalog, notes).flatMap((mention) => this.withoutRepeats(type, mention));
    for (const note of notes) this.record(dedupKeyOf(type, note.project, note.version), note.key);
    return mentions;
  }

  private withoutRepeats(type: PostType, { change, notes }: Mention): Mention[] {
    const earlier = change.notes.filter((note) => this.wasSent(type, note));
    const previewed = new Set(
      earlier.filter(({ version }) => isPrerelease(version)).map(({ version }) => minorOf(version)),
    );
    const repeats = notes.filter(({ version }) => previewed.has(minorOf(version)));
    const mustRepeat = repeats.some(
      (note) => !isPrerelease(note.version) && (note.actionRequired || note.alerts.includes("removal")),
    );
    if (mustRepeat) return [{ change, notes }];

    const others = notes.filter((note) => !repeats.includes(note));
    const seen =
      earlier.length > 0 ||
      change.notes.some((note) => SEEN_IN[type].some((other) => this.wasSent(other, note)));
    return others.length > 0 ? [{ change, notes: others, seen }] : [];
  }

  private wasSent(type: PostType, note: Note): boolean {
    return this.itemsOf(dedupKeyOf(type, note.project, note.version)).has(note.key);
  }

  has(key: string, item: string): boolean {
    return this.itemsOf(key).has(item);
  }

  private itemsOf(key: string): Set<string> {
    return cached(this.known, key, () => new Set(this.sent.get(key)));
  }

  record(key: string, item: string): void {
    if (this.has(key, item)) return;
    this.changedKeys.add(key);
    this.itemsOf(key).add(item);
  }
}
