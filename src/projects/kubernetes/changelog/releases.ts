import { slug } from "github-slugger";
import { InputError } from "../../../base/errors.js";
import { linesOf } from "../../../derive/markdown/lines.js";
import { outline, type Section, sourceOf } from "../../../derive/markdown/outline.js";
import { withInlineLinks } from "../../../derive/markdown/references.js";
import { requireMarkdown } from "../../../derive/markdown/refusal.js";
import type { ReleaseText } from "../../../derive/markdown/release.js";
import { notesOfRelease } from "./notes.js";

/** Other top headings, such as `# Kubernetes v1.15 Release Notes`, are part of the release above them. */
const RELEASE_TITLE = /^v(\d+\.\d+\.\d+(?:-[a-z]+\.\d+)?)$/;

/** Cuts a CHANGELOG-1.N.md into its releases, newest first. */
export function kubernetesReleases(document: string): ReleaseText[] {
  requireMarkdown(document);
  const releases = new Map<string, Section[]>();
  let open: Section[] | undefined;
  for (const section of outline(withInlineLinks(linesOf(document)))) {
    const version = section.depth === 1 && RELEASE_TITLE.exec(section.title)?.[1];
    if (version) {
      open = releases.get(version) ?? [];
      releases.set(version, open);
    }
    open?.push(section);
  }
  if (releases.size === 0) {
    throw new InputError(
      'it has no release heading such as "# v1.33.0". Check that it is a Kubernetes changelog.',
    );
  }
  return [...releases].map(([version, sections]) => ({
    version,
    anchor: slug(`v${version}`),
    source: sourceOf(sections),
    notes: () => notesOfRelease(version, sections),
  }));
}
