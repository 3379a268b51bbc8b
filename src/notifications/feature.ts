import { unique } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import type { Event } from "../model/event.js";
import { type Followed, followed } from "../model/followed.js";
import { type Mention, mentionsOf, needsAction } from "../model/mentions.js";
import type { Note } from "../model/note.js";
import { allowsMinor } from "../model/subscription.js";
import { newestFirst } from "../model/versions.js";
import { sourceLink } from "../reply/event.js";
import { Room, visibleLength } from "../reply/length.js";
import { stepWords } from "../reply/lifecycle.js";
import { releasesPhrase, versionsOf } from "../reply/mentions.js";
import { bold, cited, code, counted, footnote, heading, type Reply, rich, stacked } from "../reply/reply.js";
import { dedupKeyOf } from "../store/sent.js";
import { eventsIn } from "./alert/events.js";
import { type Entry, entryBlocks, fitEntries, inFull, LEAD_ROOM, listedOf, noteEntry } from "./entries.js";
import { type ActiveInterest, openReleases, type Selector } from "./select.js";

/** What a channel has not been sent of one feature that it follows. */
export interface FeatureNews {
  feature: Followed;
  steps: { event: Event; release: string }[];
  mentions: Mention[];
}

/** `Sidecar Containers`, or the name that was followed where no KEP gives a title. */
export const featureTitle = ({ name, isFamily, features: [first] }: Followed) =>
  (!isFamily && first?.proposal?.title) || name;

/** A note and a table may word one step two ways: a gate that is added is an alpha, and a default comes with a stage. */
function sentItemsOf({ subject, step, onByDefault }: Event): string[] {
  const stage = step !== "default" && `${subject.name} ${step === "added" ? "alpha" : step}`;
  return [stage || `${subject.name} ${onByDefault}`, `${subject.name} ${onByDefault}`];
}

/** The gate lists lag the notes, so a step is sent whenever it becomes known, as a late label is. */
function unsentSteps(
  selector: Selector,
  subscription: ActiveInterest,
  feature: Followed,
): FeatureNews["steps"] {
  const { catalog, now } = selector;
  const gates = new Set(feature.features.flatMap(({ gates }) => gates.map(({ name }) => name)));
  return openReleases(catalog, subscription, now)
    .filter((release) => allowsMinor(subscription.minors, release))
    .flatMap((release) => {
      const key = dedupKeyOf("feature", catalog.project.name, release);
      return eventsIn(catalog, release).flatMap((event) => {
        const items = sentItemsOf(event);
        if (
          event.subject.type !== "gate" ||
          !gates.has(event.subject.name) ||
          selector.has(key, items[0] ?? "")
        )
          return [];
        for (const item of items) selector.record(key, item);
        return { event, release };
      });
    });
}

/** A note on two followed features goes under the first. */
export function selectFeatures(selector: Selector, subscriptions: readonly ActiveInterest[]): FeatureNews[] {
  const { catalog } = selector;
  return subscriptions.flatMap((subscription) => {
    const feature = followed(catalog, subscription.feature ?? "");
    const concerns = (note: Note) =>
      mentionsOf(catalog, [note]).some(({ change }) => feature.concerns(change));
    const mentions = selector.markSent("feature", selector.unsent("feature", [subscription], concerns));
    const steps = unsentSteps(selector, subscription, feature);
    return mentions.length + steps.length > 0 ? { feature, steps, mentions } : [];
  });
}

function stepEntry(catalog: Catalog, section: string, { event }: FeatureNews["steps"][number]): Entry {
  const { subject, step, version } = event;
  const words = step === "removed" ? "gate removed" : stepWords(catalog, event);
  const line = rich(code(subject.name), ": ", bold(words), ` in ${version}`, cited(sourceLink(event)));
  return { section, line: () => line, changes: [], subjects: [subject] };
}

function headline({ feature, steps, mentions }: FeatureNews): string {
  const stages = unique(steps.map(({ event }) => event.step));
  const stage =
    !feature.isFamily &&
    ["stable", "beta", "deprecated"].find((name) => stages.some((step) => step === name));
  const parts = [
    stage ? `now ${stage}` : steps.length > 0 && counted(steps.length, "change of stage", "changes of stage"),
    mentions.length > 0 && counted(mentions.length, "note"),
  ];
  return `${featureTitle(feature)}: ${parts.filter(Boolean).join(", ")}`;
}

/** Changes of stage, then what needs action, then the other notes. */
export function featureReply(catalog: Catalog, all: readonly FeatureNews[]): Reply {
  const notes = all.flatMap(({ mentions }) => mentions.flatMap(({ notes }) => notes));
  const releases = unique([
    ...versionsOf(notes),
    ...all.flatMap(({ steps }) => steps.map(({ release }) => release)),
  ]).sort(newestFirst);
  const sectionOf = ({ feature }: FeatureNews, own: string) => (all.length > 1 ? featureTitle(feature) : own);
  const notesOf = (news: FeatureNews, own: string, isWanted: (mention: Mention) => boolean) =>
    news.mentions
      .filter(isWanted)
      .map((mention) => noteEntry(catalog, sectionOf(news, own), mention, releases));
  const entries = [
    ...all.flatMap((news) =>
      news.steps.map((step) => stepEntry(catalog, sectionOf(news, "Changes of stage"), step)),
    ),
    ...all.flatMap((news) => notesOf(news, "Action required", needsAction)),
    ...all.flatMap((news) => notesOf(news, "Notes", (mention) => !needsAction(mention))),
  ];
  const summary = `${all.map(headline).join("; ")} in ${releasesPhrase(catalog, releases)}`;
  const head = heading(
    all.length > 1
      ? `${counted(all.length, "followed feature")} in ${releasesPhrase(catalog, releases)}`
      : summary,
  );
  const room = new Room(LEAD_ROOM - visibleLength([head]));
  const isFull = room.admits(entryBlocks(entries, true));
  const [first, later] = isFull ? [entries, []] : fitEntries(room, entries);
  const thread = stacked(
    entryBlocks(later, true),
    !isFull && inFull(first.filter((entry) => entry.needsAction)),
  );
  return {
    summary: `${summary}.`,
    blocks: stacked(
      head,
      entryBlocks(first, isFull),
      later.length > 0 && footnote(`${later.length} more follow in the thread.`),
    ),
    ...(thread.length > 0 && { thread }),
    listed: listedOf(catalog, first, later),
  };
}
