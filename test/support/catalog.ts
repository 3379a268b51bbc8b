import { join } from "node:path";
import { inject } from "vitest";
import { openCatalogs } from "../../scripts/support.js";
import { groupBy } from "../../src/base/collections.js";
import { alertsOf } from "../../src/derive/alerts.js";
import { deriveContent, joinReleases } from "../../src/derive/catalog.js";
import type { Catalog } from "../../src/model/catalog.js";
import { changesOf } from "../../src/model/changes.js";
import type { Note } from "../../src/model/note.js";
import { kubernetes } from "../../src/projects/kubernetes/index.js";

/** A Kubernetes catalog of these notes; what a note leaves out is empty. */
export function catalogOf(
  partial: (Partial<Note> & Pick<Note, "version" | "text">)[],
  facts: Catalog["facts"] = {},
  project = kubernetes.project,
): Catalog {
  const notes = partial.map((given, position) => {
    const note = {
      project: project.name,
      key: `n${position}`,
      prs: [],
      authors: [],
      sigs: [],
      kinds: [],
      keps: [],
      actionRequired: false,
      ...given,
    };
    return { alerts: alertsOf(note), ...note };
  });
  const read = [...groupBy(notes, ({ version }) => version)].map(([version, notes]) => ({
    version,
    url: `https://example.com/${version}`,
    notes,
  }));
  const { groups, releases, ...content } = deriveContent(joinReleases(read, facts), facts);
  return {
    ...content,
    project,
    revision: 1,
    releases: new Map(releases.map((release) => [release.version, release])),
    changes: changesOf(content.notes, groups),
    news: [],
  };
}

let catalogs: ReturnType<typeof openCatalogs> | undefined;

/** The whole corpus through the real pipeline, parsed by the first test file of a run that asks. */
export function corpusCatalogs() {
  catalogs ??= openCatalogs(`file:${join(inject("runFolder"), "corpus.db")}`);
  return catalogs;
}

export const corpusCatalog = async () => (await corpusCatalogs())[0];
