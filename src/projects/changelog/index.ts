import type { Project } from "../../model/note.js";
import { readingOf } from "../changelog-reading.js";
import type { Source, SourceDocument } from "../source.js";
import { changelogReleases } from "./releases.js";
import { saysUnreleased } from "./unreleased.js";
import { versionHeading } from "./version-heading.js";
import type { Areas } from "./vocabulary.js";

export interface Changelog extends Pick<Project, "name" | "aliases"> {
  title?: string;
  /** `https:`, `http:` or `file:`. */
  url: string;
  areas?: Areas;
}

const ON_GITHUB =
  /^https:\/\/(?:raw\.githubusercontent\.com\/([^/]+\/[^/]+)|github\.com\/([^/]+\/[^/]+)\/(?:blob|raw))\/([^?#]+)/;

/** Where to fetch a file and where people read it. On GitHub those differ, and either address may be given. */
function addressesOf(url: string): { raw: string; page?: string; pullUrl?: string } {
  const [, ofRaw, repository = ofRaw, path] = ON_GITHUB.exec(url) ?? [];
  if (repository) {
    return {
      raw: ofRaw ? url : `https://raw.githubusercontent.com/${repository}/${path}`,
      page: `https://github.com/${repository}/blob/${path}`,
      pullUrl: `https://github.com/${repository}/pull/`,
    };
  }
  // Links are posted to channels, so a password or a token in the address stays out of them.
  const { protocol, origin, pathname } = new URL(url);
  return { raw: url, page: protocol === "file:" ? undefined : origin + pathname };
}

/** A version in a heading that is understood gives no release only when it is not out yet. */
const isLeftOut = (title: string) => saysUnreleased(title) || versionHeading(title) !== undefined;

/** A project whose notes are one Markdown file. */
export function changelogSource({ name, title = name, aliases, url, areas }: Changelog): Source {
  const { raw, page, pullUrl } = addressesOf(url);
  const document: SourceDocument = {
    url: raw,
    title: new URL(raw).pathname.split("/").at(-1) || "changelog",
    role: "notes",
    refresh: "tick",
    read: (body) => readingOf(changelogReleases(body, { name, areas }), { body, page, isLeftOut }),
  };
  return { project: { name, title, groupNoun: "area", pullUrl, aliases }, documents: () => [document] };
}
