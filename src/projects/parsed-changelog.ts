import { plainText } from "../derive/markdown/inline.js";
import { compareVersions, minorOf } from "../model/versions.js";
import type { ParsedDocument, ParsedRelease } from "./source.js";

/** A release's part of a changelog, with the fragment that GitHub gives its heading. */
export type ReleaseText = ParsedRelease & { anchor: string };

const TOP_HEADING = /^(?:#{1,2} |\*\*|<h[12]).{1,200}$/gm;
const FULL_VERSION = /(?<![\d.])\d+\.\d+\.\d+(?:-(?:alpha|beta|rc)\.\d+)?/;

/** The headings that name a version which could come next, although no such release was read. */
function unreadIn(body: string, releases: readonly ReleaseText[]): string[] {
  const versions = releases.map(({ version }) => version).sort(compareVersions);
  const nextMinor = minorOf(versions.at(-1) ?? "").replace(/\d+$/, (minor) => `${Number(minor) + 1}.0`);
  return (body.match(TOP_HEADING) ?? []).flatMap((heading) => {
    const version = FULL_VERSION.exec(heading)?.[0];
    if (!version) return [];
    const previous = versions.findLast((other) => minorOf(other) === minorOf(version));
    const isNext = previous ? compareVersions(version, previous) > 0 : version === nextMinor;
    return isNext ? plainText(heading.replace(/^#+/, "")) : [];
  });
}

interface Changelog {
  body: string;
  /** Where people read it. */
  page?: string;
  /** Whether a heading was understood, and left out on purpose. */
  isLeftOut?(title: string): boolean;
}

/** Links each release to its heading, and lists the headings that may be a release's. */
export function parsedChangelog(
  releases: readonly ReleaseText[],
  { body, page, isLeftOut }: Changelog,
): ParsedDocument {
  return {
    releases: releases.map(({ anchor, ...release }) =>
      page ? { ...release, url: anchor ? `${page}#${anchor}` : page } : release,
    ),
    unread: unreadIn(body, releases).filter((title) => !isLeftOut?.(title)),
  };
}
