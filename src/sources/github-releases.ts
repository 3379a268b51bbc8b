import { z } from "zod";
import { notesOfBody } from "../changelog/general/releases.js";
import { VERSION } from "../changelog/general/version-heading.js";
import { InputError } from "../notes/errors.js";
import { isPrerelease } from "../notes/versions.js";
import type { ParsedRelease, Source, SourceDocument } from "./source.js";

const API = "https://api.github.com/";
/** GitHub lists no more than 1,000 releases, which its smallest pages hold with room to spare. */
const MOST_PAGES = 50;
const TAG = new RegExp(String.raw`^(.{0,100}?)[-_/@]?v?(?<![\d.])(${VERSION})$`, "i");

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
type Listed = z.infer<typeof pageSchema>[number];

export interface Repository {
  name: string;
  /** `OWNER/REPO`. */
  repository: string;
  token?: string;
}

/** Undefined for a tag such as `nightly`, which moves and so names no release. */
function versionOf({ tag_name, prerelease }: Listed, repository: string): string | undefined {
  const [, prefix = "", number] = TAG.exec(tag_name.toLowerCase().replace(/^(v?\d+)$/, "$1.0")) ?? [];
  if (!number) return undefined;
  const [core = "", build] = number.split("+");
  // The suffix keeps it from stable channels, and its promotion is then a new release to them.
  const version = prerelease && !isPrerelease(core) ? `${core}-prerelease` : core;
  // The parts of a monorepo can reach the same number.
  const isPart =
    !/^(?:release|version|rel|r)?$/.test(prefix) && !repository.toLowerCase().endsWith(`/${prefix}`);
  const part = isPart ? prefix.match(/[a-z\d]+/g)?.join("-") : build;
  return part ? `${version}+${part}` : version;
}

function listedIn(body: string): Listed[] {
  try {
    return pageSchema.parse(JSON.parse(body));
  } catch (cause) {
    throw new InputError(
      "the reply is not GitHub's list of releases. Check the mirror or proxy, or try again later.",
      { cause },
    );
  }
}

function releasesIn(body: string, { name, repository }: Repository): ParsedRelease[] {
  const releases = new Map<string, ParsedRelease>();
  for (const listed of listedIn(body)) {
    const version = versionOf(listed, repository);
    if (listed.draft || !version || releases.has(version)) continue;
    const source = listed.body ?? "";
    releases.set(version, {
      version,
      url: listed.html_url ?? undefined,
      date: listed.published_at?.slice(0, "YYYY-MM-DD".length),
      source,
      notes: () => notesOfBody(source, { name }),
    });
  }
  return [...releases.values()];
}

/** A project whose notes are the bodies of its GitHub releases. */
export function githubReleases(options: Repository): Source {
  const { name, repository, token } = options;
  const pageAt = (url: string, place: number): SourceDocument => ({
    url,
    title: place === 0 ? `releases of ${repository}` : `releases of ${repository}, page ${place + 1}`,
    role: "notes",
    // New releases appear on the first page.
    refresh: place === 0 ? "tick" : "weekly",
    authorization: token ? `Bearer ${token}` : undefined,
    read: (body, { nextPage }) => ({
      releases: releasesIn(body, options),
      // The token goes with every page, so a link that leaves GitHub is not followed.
      facts: { pages: nextPage?.startsWith(API) ? [nextPage] : [] },
    }),
  });
  const firstPage = `${API}repos/${repository}/releases?per_page=100`;
  return {
    project: { name, title: name, groupNoun: "area", pullUrl: `https://github.com/${repository}/pull/` },
    documents({ pages = [] }) {
      const inOrder = pages.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true }));
      return [...new Set([firstPage, ...inOrder])].slice(0, MOST_PAGES).map(pageAt);
    },
  };
}
