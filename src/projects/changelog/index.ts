import { groupBy } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import type { Facts } from "../../model/facts.js";
import type { Project } from "../../model/note.js";
import { compareVersions } from "../../model/versions.js";
import { filesOf, folderListing } from "../folder.js";
import { parsedChangelog } from "../parsed-changelog.js";
import type { Source, SourceDocument } from "../source.js";
import { versionInName } from "./page.js";
import { CHANGELOG_TITLE } from "./parts.js";
import { changelogReleases } from "./releases.js";
import { saysUnreleased } from "./unreleased.js";
import { versionHeading } from "./version-heading.js";
import type { Dialect } from "./vocabulary.js";

export interface Changelog extends Dialect, Pick<Project, "aliases"> {
  title?: string;
  /** `https:`, `http:` or `file:`. A folder's is a `tree` address on GitHub, or a `file:` one that ends in a slash. */
  url: string;
  hasToken?: boolean;
}

const ON_GITHUB =
  /^https:\/\/(?:raw\.githubusercontent\.com\/([^/]+\/[^/]+)|github\.com\/([^/]+\/[^/]+)\/(blob|raw|tree))\/([^?#]+)/;

/** Where to fetch a file and where people read it. On GitHub those differ, and either address may be given. */
function addressesOf(url: string): { raw: string; page?: string; pullUrl?: string; listing?: string } {
  const [, ofRaw, repository = ofRaw, view, path = ""] = ON_GITHUB.exec(url) ?? [];
  if (repository) {
    const [branch, ...folder] = path.split("/").filter(Boolean);
    const listing = `https://api.github.com/repos/${repository}/contents/${folder.join("/")}?ref=${branch}`;
    return {
      raw: ofRaw ? url : `https://raw.githubusercontent.com/${repository}/${path}`,
      page: `https://github.com/${repository}/blob/${path}`,
      pullUrl: `https://github.com/${repository}/pull/`,
      listing: view === "tree" && !MARKDOWN.test(path) ? listing : undefined,
    };
  }
  // Links are posted to channels, so a password or a token in the address stays out of them.
  const { protocol, origin, pathname } = new URL(url);
  if (protocol !== "file:") return { raw: url, page: origin + pathname };
  return { raw: url, listing: url.endsWith("/") ? url : undefined };
}

/** A version in a heading that is understood gives no release only when it is not out yet. */
const isLeftOut = (title: string) => saysUnreleased(title) || versionHeading(title) !== undefined;

function fileAt(url: string, dialect: Dialect): SourceDocument {
  const { raw, page } = addressesOf(url);
  const title = new URL(raw).pathname.split("/").at(-1) || "changelog";
  return {
    url: raw,
    title,
    role: "notes",
    refresh: "tick",
    read: (body) => parsedChangelog(changelogReleases(body, dialect, title), { body, page, isLeftOut }),
  };
}

const MARKDOWN = /\.(?:mdx?|markdown)$/i;
const NO_RELEASE = /^(?:\.|_?index\.|readme\.)|template|unreleased|pending/i;

/** Newest first. Where two are named after one version, as a list of its authors may be, the changelog counts. */
function releaseFiles(files: Facts["files"]): Facts["files"] {
  const pages = files.filter(({ name }) => MARKDOWN.test(name) && !NO_RELEASE.test(name));
  const named = pages.filter(({ name }) => versionInName(name) || CHANGELOG_TITLE.test(name));
  return [...groupBy(named.length > 0 ? named : pages, ({ name }) => versionInName(name) ?? name)]
    .sort(([a], [b]) => compareVersions(b, a))
    .map(([, same]) => same.find(({ name }) => CHANGELOG_TITLE.test(name)) ?? same[0]);
}

function folderAt(listingUrl: string, { url, hasToken, ...dialect }: Changelog): Source["documents"] {
  const isLocal = url.startsWith("file:");
  const listing = folderListing({
    url: listingUrl,
    title: "list of changelog files",
    role: "notes",
    // Without a token, GitHub's API answers 60 requests an hour.
    refresh: isLocal || hasToken ? "tick" : "hourly",
  });
  const read: SourceDocument["read"] = (body, response) => {
    const reading = listing.read(body, response);
    if (releaseFiles(reading.facts?.files ?? []).length > 0) return reading;
    throw new InputError('the folder has no Markdown file such as "v1.2.0.md". Name the one that has.');
  };
  return (facts) => [
    { ...listing, read },
    ...releaseFiles(filesOf(facts, listing)).map(({ name, digest }) => ({
      ...fileAt(url.replace(/\/?(?:[?#].*)?$/, `/${encodeURIComponent(name)}`), dialect),
      digest,
      isNewsWhenAdded: true,
    })),
  ];
}

/** A project whose notes are one Markdown file, or a folder with one for each release or minor. */
export function changelogSource(changelog: Changelog): Source {
  const { name, title = name, aliases, url } = changelog;
  const { pullUrl, listing } = addressesOf(url);
  return {
    project: { name, title, groupNoun: "area", pullUrl, aliases },
    isFreeForm: true,
    documents: listing ? folderAt(listing, changelog) : () => [fileAt(url, changelog)],
  };
}
