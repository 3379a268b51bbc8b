import type { ReleaseText } from "../derive/markdown/release.js";
import type { Reading } from "./source.js";

/** Links each release to its heading on the page where people read the changelog, if there is one. */
export function readingOf(releases: readonly ReleaseText[], page: string | undefined): Reading {
  return {
    releases: releases.map(({ anchor, ...release }) =>
      page ? { ...release, url: `${page}#${anchor}` } : release,
    ),
  };
}
