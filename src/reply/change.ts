import { shortList } from "../base/text.js";
import type { Catalog } from "../model/catalog.js";
import type { Change } from "../model/note.js";
import { sigName } from "../model/sigs.js";
import { firstOnEachBranch, isPatch } from "../model/versions.js";
import { type ExcerptOptions, excerpt, withoutUrgencyMark } from "./excerpt.js";
import { inlineList } from "./lists.js";
import { markdownToRich } from "./markdown.js";
import { type Block, bold, joined, link, type Rich, rich, type Span } from "./reply.js";

const MOST_SIGS_NAMED = 3;
const MOST_BRANCHES_NAMED = 8;

export function releaseLink(catalog: Catalog, version: string): Span {
  return link(version, catalog.releases.get(version)?.url);
}

export function prLink(catalog: Catalog, pr: number, url?: string): Span {
  const { pullUrl } = catalog.project;
  return link(`#${pr}`, pullUrl ? `${pullUrl}${pr}` : url);
}

/** The link to the PR behind the change's wording. */
export function mainPrLink(catalog: Catalog, change: Change): Span | undefined {
  const [pr] = change.prs;
  if (pr === undefined) return undefined;
  return prLink(catalog, pr, change.notes.find((note) => note.prs[0] === pr)?.prUrl);
}

/** `1.29.0; backported to 1.28.1, 1.27.5`. */
export function versionsLine(catalog: Catalog, change: Change): Rich {
  const [newest, ...older] = firstOnEachBranch(change.versions);
  if (newest === undefined) return [];
  const backported = !isPatch(newest) && older.every(isPatch);
  const links = older.map((version) => releaseLink(catalog, version));
  const parts = [releaseLink(catalog, newest), inlineList(links, MOST_BRANCHES_NAMED)];
  return joined(parts, backported ? "; backported to " : ", ");
}

/** A change's PR or, where it has none, its releases. */
export const noteLink = (catalog: Catalog, change: Change): Rich =>
  rich(mainPrLink(catalog, change) ?? versionsLine(catalog, change));

function sigsLine(catalog: Catalog, { sigs }: Change): string | undefined {
  if (sigs.length === 0) return undefined;
  const names = sigs.map((sig) => sigName(catalog, sig));
  return `${catalog.project.groupPrefix ?? ""}${shortList(names, MOST_SIGS_NAMED)}`;
}

function kepLink(url: string): Span {
  const number = /\/issues\/(\d+)|\/keps\/(?:[\w-]+\/)+(\d{1,5})-/.exec(url);
  return link(number ? `KEP-${number[1] ?? number[2]}` : "KEP", url);
}

export function revertLine(catalog: Catalog, { revertedBy }: Change): Rich | undefined {
  if (!revertedBy) return undefined;
  const [pr] = revertedBy.prs;
  return rich(
    bold("Reverted"),
    " in ",
    releaseLink(catalog, revertedBy.version),
    pr !== undefined && rich(" by ", prLink(catalog, pr)),
  );
}

/** The small print of a change: versions, SIGs, kind and links. */
export function changeDetails(catalog: Catalog, change: Change, showProject = false): Rich {
  return joined([
    rich(showProject && `${catalog.project.title} `, versionsLine(catalog, change)),
    revertLine(catalog, change),
    change.actionRequired && bold("Action required"),
    sigsLine(catalog, change),
    change.kinds.slice(0, 2).join(", "),
    mainPrLink(catalog, change),
    change.keps[0] && kepLink(change.keps[0]),
  ]);
}

export interface EntryOptions extends ExcerptOptions {
  showProject?: boolean;
}

export function changeEntry(catalog: Catalog, change: Change, options: EntryOptions = {}): Block {
  return {
    type: "entry",
    text: excerpt(markdownToRich(withoutUrgencyMark(change.text)), { length: 400, ...options }),
    details: changeDetails(catalog, change, options.showProject),
  };
}
