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
import type { ParsedNote } from "../../model/note.js";
import { compareVersions, isMinor } from "../../model/versions.js";
import type { ReleaseText } from "../parsed-changelog.js";
import { dateIn } from "./dates.js";
import { PLACEHOLDER } from "./entry.js";
import { notesOfRelease } from "./notes.js";
import { pageOf } from "./page.js";
import { CHANGELOG_TITLE, isShort, type Part, partsOf, partsOfPage } from "./parts.js";
import { saysUnreleased } from "./unreleased.js";
import { dateHeading, type VersionHeading, versionHeading, wholeNumberHeading } from "./version-heading.js";
import type { Dialect } from "./vocabulary.js";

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
      (parts.length > 1 || !isShort(part) || part.prefix === "v") && listsChanges(part),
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

function pagePartsOf(sections: readonly Section[], about: string): Part[] {
  const mayHaveLines = isMinor(about) && !sections.some(({ title }) => versionHeading(title));
  return partsOfPage(mayHaveLines ? withVersionLines(sections) : sections, about);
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
    'it has no release headings such as "## 1.2.0", so it is not a changelog. Use the project\'s changelog file.',
  );
}

const sectionsOf = (markdown: string) => outline(withInlineLinks(linesOf(markdown)));

/** Cuts any Markdown changelog into its releases, in the document's order. */
export function changelogReleases(document: string, dialect: Dialect, fileName = ""): ReleaseText[] {
  requireMarkdown(document);
  const page = pageOf(document, fileName);
  if (page.isDraft) return [];
  const sections = sectionsOf(page.markdown);
  const parts = page.version ? pagePartsOf(sections, page.version) : releasePartsOf(sections);
  const byVersion = groupBy(
    parts.filter((part) => !isUnreleased(part)),
    ({ version }) => version,
  );
  const slugger = new GithubSlugger();
  return [...byVersion].map(([version, same]) => ({
    version,
    formerly: same[0].formerly,
    anchor: slugger.slug(same[0].own.title),
    date: same[0].date ?? dateBelow(same[0].own) ?? (byVersion.size === 1 ? page.date : undefined),
    source: sourceOf(same.flatMap((part) => part.sections)),
    notes: () => same.flatMap((part) => notesOfRelease(part.sections, version, dialect)),
  }));
}

/** The notes of a text that is all one release, as the body of a GitHub release is. */
export function notesOfBody(body: string, version: string, dialect: Dialect): ParsedNote[] {
  return notesOfRelease(sectionsOf(body), version, dialect);
}
