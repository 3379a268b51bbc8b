import { InputError } from "../../base/errors.js";
import { requireMarkdown } from "../../derive/markdown/refusal.js";
import { compareVersions, newestFirst } from "../../model/versions.js";
import { parsedChangelog } from "../parsed-changelog.js";
import type { SourceDocument } from "../source.js";
import { kubernetesReleases, parseAhead } from "./changelog/releases.js";

const RAW_FOLDER = "https://raw.githubusercontent.com/kubernetes/kubernetes/master/CHANGELOG";
const PAGE_FOLDER = "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG";
const OLDEST_MINOR = "1.2";
/** The supported branches, the one in development, and one to spare. */
const ACTIVE_MINORS = 5;

export const minorList: SourceDocument = {
  url: `${RAW_FOLDER}/README.md`,
  title: "list of minors",
  role: "notes",
  refresh: "tick",
  read(body) {
    requireMarkdown(body);
    const minors = [...new Set(body.match(/(?<=CHANGELOG-)\d+\.\d+(?=\.md)/g))];
    if (minors.length === 0)
      throw new InputError("it links to no CHANGELOG-1.N.md file. Check the mirror, or try again later.");
    return { facts: { minors } };
  },
};

export function changelogs(minors: readonly string[]): SourceDocument[] {
  return minors
    .filter((minor) => compareVersions(minor, OLDEST_MINOR) >= 0)
    .sort(newestFirst)
    .map((minor, age) => {
      const file = `CHANGELOG-${minor}.md`;
      return {
        url: `${RAW_FOLDER}/${file}`,
        title: file,
        role: "notes",
        refresh: age < ACTIVE_MINORS ? "tick" : "weekly",
        keepsReleases: true,
        parseAhead,
        read: (body) => parsedChangelog(kubernetesReleases(body), { body, page: `${PAGE_FOLDER}/${file}` }),
      };
    });
}
