import { z } from "zod";
import { unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import type { Project } from "../../model/note.js";
import { isPrerelease, partOf } from "../../model/versions.js";
import { notesOfBody } from "../changelog/releases.js";
import type { ParsedRelease, Source, SourceDocument } from "../source.js";
import { readTag, versionOfTag } from "./tags.js";

export const GITHUB_API = "https://api.github.com/";
const PER_PAGE = 100;
/** GitHub links to pages past the 1,000th release, and answers 422 to them. */
const MOST_PAGES = 1_000 / PER_PAGE;

const pageSchema = z.array(
  z.object({
    tag_name: z.string(),
    html_url: z.url({ protocol: /^https?$/ }).nullish(),
    draft: z.boolean().nullish(),
    prerelease: z.boolean().nullish(),
    published_at: z.iso.datetime({ offset: true }).nullish(),
    body: z.string().nullish(),
  }),
);
type GithubRelease = z.infer<typeof pageSchema>[number];

export interface Repository extends Pick<Project, "name" | "aliases"> {
  title?: string;
  /** `OWNER/REPO`. */
  repository: string;
  hasToken?: boolean;
}

function listedIn(body: string): GithubRelease[] {
  try {
    return pageSchema.parse(JSON.parse(body));
  } catch (cause) {
    throw new InputError(
      "the reply is not GitHub's list of releases. Check the mirror or proxy, or try again later.",
      { cause },
    );
  }
}

function releasesIn(published: readonly GithubRelease[], { name, repository }: Repository): ParsedRelease[] {
  const tagged = published.flatMap((listed) => {
    const tag = readTag(listed.tag_name, repository);
    return tag ? [{ listed, tag }] : [];
  });
  const hasNumbers = tagged.some(({ tag }) => !tag.dated);
  const releases = new Map<string, ParsedRelease>();
  for (const { listed, tag } of tagged) {
    // Beside numbered releases, `nightly-2025-04-22` would pass for the newest of all.
    const isSideBuild = hasNumbers && tag.dated && (listed.prerelease || tag.part);
    const version = versionOfTag(tag, listed.prerelease ?? false);
    if (isSideBuild || releases.has(version)) continue;
    const source = listed.body ?? "";
    releases.set(version, {
      version,
      url: listed.html_url ?? undefined,
      date: listed.published_at?.slice(0, "YYYY-MM-DD".length),
      source,
      notes: () => notesOfBody(source, version, { name }),
    });
  }
  return [...releases.values()];
}

/** Refuses a list that has releases and gives none, which would otherwise sync as an empty project. */
function requireUsableTag(
  published: readonly GithubRelease[],
  { repository }: Repository,
  hasMore: boolean,
): void {
  const [newest] = published;
  if (!newest || published.some(({ tag_name }) => readTag(tag_name, repository))) return;
  // Test builds can fill a page, with the releases on the next.
  if (hasMore && published.every(({ prerelease }) => prerelease)) return;
  throw new InputError(
    `no published release has a version or a date in its tag (the newest is "${newest.tag_name.slice(0, 60)}"). Use the project's changelog file.`,
  );
}

/** A project whose notes are the bodies of its GitHub releases. */
export function githubReleases(options: Repository): Source {
  const { name, title = name, aliases, repository } = options;
  const pageAt = (url: string, place: number): SourceDocument => ({
    url,
    title: place === 0 ? `releases of ${repository}` : `releases of ${repository}, page ${place + 1}`,
    role: "notes",
    // New releases appear on the first page.
    refresh: place === 0 ? "tick" : "weekly",
    read(body, { nextPage }) {
      const published = listedIn(body).filter(({ draft }) => !draft);
      if (place === 0) requireUsableTag(published, options, nextPage !== undefined);
      return {
        releases: releasesIn(published, options),
        // A link that leaves GitHub is not followed.
        facts: { pages: nextPage?.startsWith(GITHUB_API) ? [nextPage] : [] },
      };
    },
  });
  const firstPage = `${GITHUB_API}repos/${repository}/releases?per_page=${PER_PAGE}`;
  return {
    project: { name, title, groupNoun: "area", pullUrl: `https://github.com/${repository}/pull/`, aliases },
    isFreeForm: true,
    documents({ pages = [] }) {
      const inOrder = pages.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true }));
      return unique([firstPage, ...inOrder])
        .slice(0, MOST_PAGES)
        .map(pageAt);
    },
  };
}

/** Adds the stable releases that a changelog lacks, because its project cuts patches on other branches. */
export function withGithubReleases(changelog: Source, options: Repository): Source {
  const pages = githubReleases(options).documents;
  const isStable = ({ version }: ParsedRelease) => !isPrerelease(version) && !partOf(version);
  const asSupplement = (page: SourceDocument): SourceDocument => ({
    ...page,
    role: "side",
    // An older mirror holds the changelog alone.
    optional: true,
    // Without a token, GitHub's API answers 60 requests an hour.
    refresh: page.refresh === "tick" && !options.hasToken ? "hourly" : page.refresh,
    read(body, response) {
      const { releases, facts } = page.read(body, response);
      return { releases: releases?.filter(isStable), facts };
    },
  });
  return {
    ...changelog,
    documents(facts) {
      const own = changelog.documents(facts);
      // A folder's files come first, or they would pass for releases that were added later.
      const isFolderUnread = own.every(({ url }) => url.startsWith(GITHUB_API));
      return isFolderUnread ? own : [...own, ...pages(facts).map(asSupplement)];
    },
  };
}
