import { slug } from "github-slugger";
import { InputError } from "../../../base/errors.js";
import { runInWorker } from "../../../base/workers.js";
import { linesOf } from "../../../derive/markdown/lines.js";
import { outline, type Section, sourceOf } from "../../../derive/markdown/outline.js";
import { withInlineLinks } from "../../../derive/markdown/references.js";
import { requireMarkdown } from "../../../derive/markdown/refusal.js";
import type { ReleaseText } from "../../parsed-changelog.js";
import { notesOfRelease } from "./notes.js";

/** Other top headings, such as `# Kubernetes v1.15 Release Notes`, are part of the release above them. */
const RELEASE_TITLE =
  /^(?:(?:kubernetes|release|version) )*\[?v?(\d+\.\d+\.\d+(?:-[a-z]+\.\d+)?)(?![\w.]|-\w)/i;

/** Cuts a CHANGELOG-1.N.md into its releases, newest first. */
export function kubernetesReleases(document: string): ReleaseText[] {
  requireMarkdown(document);
  const releases = new Map<string, [Section, ...Section[]]>();
  let open: [Section, ...Section[]] | undefined;
  for (const section of outline(withInlineLinks(linesOf(document)))) {
    const version = section.depth <= 2 && RELEASE_TITLE.exec(section.title)?.[1]?.toLowerCase();
    if (version) open = releases.get(version);
    if (open) open.push(section);
    else if (version) {
      open = [section];
      releases.set(version, open);
    }
  }
  if (releases.size === 0) {
    throw new InputError(
      'it has no release heading such as "# v1.33.0". Check that it is a Kubernetes changelog.',
    );
  }
  return [...releases].map(([version, sections]) => ({
    version,
    anchor: slug(sections[0].title),
    source: sourceOf(sections),
    // However the release is headed, that says nothing of its notes.
    notes: () =>
      notesOfRelease(version, [{ ...sections[0], depth: 1, title: `v${version}` }, ...sections.slice(1)]),
  }));
}

export const notesByVersion = (document: string) =>
  new Map(kubernetesReleases(document).map(({ version, notes }) => [version, notes()]));

/** A shorter one is parsed sooner than a thread starts. */
const LONG_DOCUMENT = 100_000;

export const parseAhead = async (document: string) =>
  document.length < LONG_DOCUMENT ? undefined : runInWorker(import.meta.url, notesByVersion, document);
