import GithubSlugger from "github-slugger";
import { groupBy } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { isBullet } from "../../derive/markdown/blocks.js";
import { plainText } from "../../derive/markdown/inline.js";
import { isBlank, linesOf } from "../../derive/markdown/lines.js";
import {
  LONGEST_HEADING,
  outline,
  type Section,
  sectionOf,
  sourceOf,
} from "../../derive/markdown/outline.js";
import { withInlineLinks } from "../../derive/markdown/references.js";
import { requireMarkdown } from "../../derive/markdown/refusal.js";
import type { ReleaseText } from "../../derive/markdown/release.js";
import type { ParsedNote } from "../../model/note.js";
import { compareVersions } from "../../model/versions.js";
import { dateIn } from "./dates.js";
import { PLACEHOLDER } from "./entry.js";
import { type Dialect, notesOfRelease } from "./notes.js";
import { saysUnreleased } from "./unreleased.js";
import { dateHeading, type VersionHeading, versionHeading, wholeNumberHeading } from "./version-heading.js";
import { meaningOf } from "./vocabulary.js";

interface Part extends VersionHeading {
  own: Section;
  sections: Section[];
}

const CHANGELOG_TITLE = /change ?log|release ?notes|\b(?:history|releases|changes|news)\b/i;
const UPGRADE_TITLE = /\b(?:migrat|upgrad)(?:e|es|ing|ions?)\b/i;
const isShort = ({ version }: VersionHeading) => !/^\d+\.\d+\.\d/.test(version);

/** Below a release, `### Go 1.22` is one of its headings, but `### 1.2.1` is a release of its own. */
function startsRelease(heading: VersionHeading, section: Section, open: Part | undefined): boolean {
  if (!open || section.depth <= open.own.depth) return true;
  if (heading.version === open.version) return false;
  return heading.date !== undefined || (heading.named ? heading.prefix === open.prefix : !isShort(heading));
}

/** Authors slip a level, so a heading above the release's own stays in it when it tells of changes. */
function endsRelease({ depth, title, heading, lines }: Section, open: Part, isLast: boolean): boolean {
  if (depth > open.own.depth) return false;
  if (saysUnreleased(title) || /^licen[cs]e/i.test(title)) return true;
  if (depth === open.own.depth) return false;
  const { kinds, actionRequired } = meaningOf(heading);
  if (kinds.length > 0 || actionRequired || UPGRADE_TITLE.test(title)) return false;
  // What follows the last release is an appendix, and `# Older releases` or `# 1.x` heads those below it.
  return isLast || CHANGELOG_TITLE.test(title) || /\d/.test(title) || !lines.some(isBullet);
}

function partsOf(sections: readonly Section[], read: (title: string) => VersionHeading | undefined): Part[] {
  const parts: Part[] = [];
  let open: Part | undefined;
  const headings = sections.map(({ title }) => read(title));
  const lastHeading = headings.findLastIndex(Boolean);
  for (const [place, section] of sections.entries()) {
    const heading = headings[place];
    if (heading && startsRelease(heading, section, open)) {
      // `# v1.4 Changelog` above `## v1.4.1` names a series.
      const isSeries =
        open &&
        isShort(open) &&
        !open.date &&
        heading.version.startsWith(`${open.version}.`) &&
        (open.own.depth < section.depth || CHANGELOG_TITLE.test(open.own.title));
      if (isSeries) parts.pop();
      open = { ...heading, own: section, sections: [] };
      parts.push(open);
    } else if (open && endsRelease(section, open, place > lastHeading)) open = undefined;
    open?.sections.push(section);
  }
  return parts;
}

/** Some changelogs have no headings for releases, only a line such as `**1.2.0**` or `1.2.0 / 2024-05-01`. */
function withVersionLines(sections: readonly Section[]): Section[] {
  return sections.flatMap((section) => {
    const split = [{ ...section, lines: [] } as Section];
    for (const line of section.lines) {
      const text = line.text.replace(/^[-*+] +/, "");
      const isCandidate =
        !line.code && text.length < LONGEST_HEADING && /^[*_[]{0,3}(?:v|version |release )?\d/i.test(text);
      const heading = isCandidate ? versionHeading(plainText(text)) : undefined;
      if (heading && (heading.date || (!isShort(heading) && !/\p{L}/u.test(heading.rest))))
        split.push(sectionOf(1, text));
      else split.at(-1)?.lines.push(line);
    }
    return split;
  });
}

const isMost = <T>(all: readonly T[], test: (one: T, place: number) => boolean) =>
  all.filter(test).length * 2 > all.length;

/** Chapters such as `2.1 Syntax` have titles, no dates, and count upwards. */
function isNumberedText(sections: readonly Section[]): boolean {
  const headings = sections.flatMap(({ title }) => versionHeading(title.replace(/(?<=\d)\. /, " ")) ?? []);
  const isChapter = ({ prefix, date, rest }: VersionHeading) =>
    !prefix && !date && /^[\s.:)–—-]*[\p{L}"]/u.test(rest) && !saysUnreleased(rest);
  const chapters = headings.filter(isChapter);
  const rises = (chapter: VersionHeading, place: number) =>
    compareVersions(chapter.version, chapters[place]?.version ?? "") > 0;
  return (
    isMost(headings, isChapter) &&
    (chapters.length === 1 ? isShort(chapters[0] as VersionHeading) : isMost(chapters.slice(1), rises))
  );
}

/** A version in a heading is not enough: licences, manuals and commented scripts have those too. */
function looksLikeChangelog(parts: readonly Part[], sections: readonly Section[]): boolean {
  if (sections.slice(0, 3).some(({ title }) => CHANGELOG_TITLE.test(title))) return true;
  const listsChanges = (part: Part) => part.sections.some(({ lines }) => lines.some(isBullet));
  return isMost(parts, (part) => {
    const signs = [
      !part.named,
      !isShort(part),
      part.date !== undefined,
      (parts.length > 1 || !isShort(part)) && listsChanges(part),
    ];
    return signs.filter(Boolean).length >= 2;
  });
}

function isUnreleased({ own, sections, version, date }: Part): boolean {
  const lines = sections.flatMap((section) => section.lines);
  const placeholders = lines.filter(({ text }) => PLACEHOLDER.test(text)).length;
  const filledIn = lines.filter((line) => isBullet(line) && !PLACEHOLDER.test(line.text)).length;
  return (
    placeholders > filledIn ||
    saysUnreleased(own.title, date ?? dateBelow(own)) ||
    /-(?:dev|snapshot|wip|unreleased)$/.test(version)
  );
}

/** A date may stand on the line below the heading: `_Released 2024-05-01_`. */
function dateBelow({ lines }: Section): string | undefined {
  const first = lines.find(({ text }) => !isBlank(text));
  return first && !isBullet(first) && first.text.length < 50 ? dateIn(plainText(first.text)) : undefined;
}

function releasePartsOf(sections: readonly Section[]): Part[] {
  if (isNumberedText(sections)) {
    throw new InputError(
      "its numbered headings are chapters, not releases. Use the project's changelog file.",
    );
  }
  const ways = [
    () => partsOf(sections, versionHeading),
    () => partsOf(withVersionLines(sections), versionHeading),
    () => partsOf(sections, wholeNumberHeading),
    () => partsOf(sections, dateHeading),
  ];
  for (const way of ways) {
    const parts = way();
    if (parts.length > 0 && looksLikeChangelog(parts, sections)) return parts;
  }
  if (sections.some(({ title }) => /^\W*unreleased\W*$/i.test(title))) return [];
  throw new InputError(
    'it has no release headings such as "## 1.2.0", so it is no changelog. Use the project\'s changelog file.',
  );
}

/** Cuts any Markdown changelog into its releases, in the document's order. */
export function changelogReleases(document: string, dialect: Dialect): ReleaseText[] {
  requireMarkdown(document);
  const parts = releasePartsOf(outline(withInlineLinks(linesOf(document))));
  const byVersion = groupBy(
    parts.filter((part) => !isUnreleased(part)),
    ({ version }) => version,
  );
  const slugger = new GithubSlugger();
  return [...byVersion].map(([version, same]) => ({
    version,
    anchor: slugger.slug(same[0].own.title),
    date: same[0].date ?? dateBelow(same[0].own),
    source: sourceOf(same.flatMap((part) => part.sections)),
    notes: () => same.flatMap((part) => notesOfRelease(part.sections, dialect)),
  }));
}

/** The notes of a text that is all one release, as the body of a GitHub release is. */
export function notesOfBody(body: string, dialect: Dialect): ParsedNote[] {
  return notesOfRelease(outline(withInlineLinks(linesOf(body))), dialect);
}
