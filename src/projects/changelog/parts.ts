import { isBullet } from "../../derive/markdown/blocks.js";
import { isBlank } from "../../derive/markdown/lines.js";
import type { Section } from "../../derive/markdown/outline.js";
import { isMinor, minorOf } from "../../model/versions.js";
import { saysUnreleased } from "./unreleased.js";
import { type VersionHeading, versionHeading } from "./version-heading.js";
import { meaningOf } from "./vocabulary.js";

/** A release's heading, and the sections that belong to it. */
export interface Part extends VersionHeading {
  own: Section;
  sections: Section[];
}

export const CHANGELOG_TITLE = /change ?log|release ?notes|\b(?:history|releases|changes|news)\b/i;
const UPGRADE_TITLE = /\b(?:migrat|upgrad)(?:e|es|ing|ions?)\b/i;
export const isShort = ({ version }: VersionHeading) => !/^\d+\.\d+\.\d/.test(version);

/** Below a release, `### Go 1.22` is one of its headings, but `### 1.2.1` is a release of its own. */
function startsRelease(heading: VersionHeading, section: Section, open: Part | undefined): boolean {
  if (!open || section.depth <= open.own.depth) return true;
  if (heading.version === open.version) return false;
  return heading.date !== undefined || (heading.named ? heading.prefix === open.prefix : !isShort(heading));
}

/** Authors slip a level, so a heading above the release's own stays in it when it introduces changes. */
function endsRelease({ depth, title, heading, lines }: Section, open: Part, isLast: boolean): boolean {
  if (depth > open.own.depth) return false;
  if (saysUnreleased(title) || /^licen[cs]e/i.test(title)) return true;
  if (depth === open.own.depth) return false;
  const { kinds, actionRequired } = meaningOf(heading);
  if (kinds.length > 0 || actionRequired || UPGRADE_TITLE.test(title)) return false;
  // What follows the last release is an appendix, and `# Older releases` or `# 1.x` heads those below it.
  return isLast || CHANGELOG_TITLE.test(title) || /\d/.test(title) || !lines.some(isBullet);
}

export function partsOf(
  sections: readonly Section[],
  read: (title: string) => VersionHeading | undefined,
): Part[] {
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

const NOT_OUT = /\b(?:has|is) not (?:yet )?(?:been )?released\b/i;

/** In a file that is about one release or minor, what stands under no release's heading is that release's too. */
export function partsOfPage(sections: readonly Section[], about: string): Part[] {
  const version = isMinor(about) ? `${about}.0` : about;
  const isOwn = (heading?: VersionHeading) => heading && minorOf(heading.version) === minorOf(about);
  const ownPrefix = sections.map(({ title }) => versionHeading(title)).find(isOwn)?.prefix;
  const parts = partsOf(sections, (title) => {
    const heading = versionHeading(title);
    const isRelease =
      isOwn(heading) || heading?.prefix === ownPrefix || (heading?.named === false && !isShort(heading));
    return isRelease ? heading : undefined;
  }).map((part) => (part.version === about ? { ...part, version } : part));

  const own = parts.find((part) => part.version === version);
  const others = parts.filter((part) => part.version !== version);
  const end = sections.findIndex(
    (section) =>
      (others.length > 0 && section === parts[0]?.own) ||
      (section !== own?.own && /^\W*unreleased/i.test(section.title)),
  );
  const opening = end < 0 ? [...sections] : sections.slice(0, end);
  const lines = opening.flatMap((section) => section.lines).filter(({ text }) => !isBlank(text));
  if (end >= 0 && own)
    return parts.map((part) =>
      part === own && !opening.includes(own.own) ? { ...own, sections: [...opening, ...own.sections] } : part,
    );
  const isOut = lines.length > 0 && !lines.slice(0, 3).some(({ text }) => NOT_OUT.test(text));
  if (!isOut || (end >= 0 && isMinor(about))) return others;
  const untitled = { prefix: "", named: false, rest: "", own: sections[0] as Section };
  return [{ ...(own ?? untitled), version, sections: opening }, ...others];
}
