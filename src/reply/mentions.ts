import { unique } from "../base/collections.js";
import { shortList } from "../base/text.js";
import type { Catalog } from "../model/catalog.js";
import { changeOf } from "../model/changes.js";
import { cvesIn } from "../model/cves.js";
import { type Mention, mentionsOf } from "../model/mentions.js";
import type { Change, Note } from "../model/note.js";
import { commandFor } from "../model/sigs.js";
import { firstOnEachBranch, isPrerelease, newestFirst } from "../model/versions.js";
import { prLink, releaseLink, revertLine } from "./change.js";
import { excerpt, oneLine, withoutUrgencyMark } from "./excerpt.js";
import { markdownToRich } from "./markdown.js";
import { type Block, cited, counted, footnote, joined, type Rich, rich, section, sentence } from "./reply.js";

const SHORT_LINE = 80;
const MOST_CVES_NAMED = 5;

/** Each once, newest first. */
export function versionsOf(notes: readonly Pick<Note, "version">[]): string[] {
  return unique(notes.map(({ version }) => version)).sort(newestFirst);
}

/** `1.30.2, 1.29.6, 1.28.11`, or past four of them `9 releases up to 1.30.2`. */
export function releasesPhrase({ project }: Catalog, versions: readonly string[]): string {
  return versions.length > 4
    ? `${versions.length} ${project.title} releases up to ${versions[0]}`
    : `${project.title} ${versions.join(", ")}`;
}

/** Every version that carries the change and the PRs of the mentioned notes. `implied` is not worth repeating. */
export function mentionLinks(catalog: Catalog, { change, notes }: Mention, implied?: string): Rich {
  const elsewhere = firstOnEachBranch(change.versions.filter((version) => !isPrerelease(version)));
  const versions = versionsOf([...notes, ...elsewhere.map((version) => ({ version }))]);
  const prs = new Map(
    notes.flatMap((note) =>
      note.prs.map((pr, position) => [pr, position === 0 ? note.prUrl : undefined] as const),
    ),
  );
  const [linked] = versionsOf(notes);
  const showsVersions = prs.size === 0 || versions.join() !== implied;
  return joined([
    showsVersions &&
      joined(
        // Links count towards a message's length, so only the newest release gets one.
        versions.map((version) => (version === linked ? releaseLink(catalog, version) : version)),
        ", ",
      ),
    revertLine(catalog, change),
    joined(
      [...prs].map(([pr, url]) => prLink(catalog, pr, url)),
      " ",
    ),
  ]);
}

/** The change as these notes word it, on every stable release that carries it. */
export function asMentioned({ change, notes }: Mention): Change {
  const versions = change.versions.filter(
    (version) => !isPrerelease(version) || notes.some((note) => note.version === version),
  );
  return {
    ...changeOf(notes),
    id: change.id,
    versions,
    revertedBy: change.revertedBy,
    reading: change.reading,
  };
}

export function mentionText({ notes }: Mention, length: number): Rich {
  return excerpt(oneLine(markdownToRich(withoutUrgencyMark(changeOf(notes).text))), { length });
}

export function mentionLine(catalog: Catalog, mention: Mention, length: number, implied?: string): Rich {
  return rich(mentionText(mention, length), cited(mentionLinks(catalog, mention, implied)));
}

/** Changes that the channel has seen get one short line each. */
export function seenBlocks(catalog: Catalog, seen: readonly Mention[]): Block[] {
  return section(
    "Already reported here",
    seen.map((mention) => mentionLine(catalog, mention, SHORT_LINE)),
  );
}

/** Counts notes that no subscription could match, and names the command that shows them. */
export function unlabelledFootnote(catalog: Catalog, command: string, unlabelled: readonly Note[]): Block[] {
  const count = mentionsOf(catalog, unlabelled).length;
  if (count === 0) return [];
  const { project } = catalog;
  const words = [commandFor(project, command), "unlabelled", ...versionsOf(unlabelled)];
  // Upstream's security sections never have a SIG.
  const cves = unique(
    unlabelled.flatMap(({ kinds, text }) => (kinds.includes("security") ? cvesIn(text).slice(0, 1) : [])),
  );
  const among = cves.length > 0 ? ` (security: ${shortList(cves, MOST_CVES_NAMED)})` : "";
  const notes = `${counted(count, "more note")} ${count === 1 ? "has" : "have"}`;
  return [footnote(sentence(`${notes} no ${project.groupNoun} label${among}: \`${words.join(" ")}\``))];
}
