import type { ManifestInput } from "../files.js";

/** What became of a repository's files, apart from those that are read. */
export interface FolderSummary {
  /** Not Kubernetes input, by their names alone. */
  skipped: string[];
  /** Files and whole folders that `--exclude` or an ignore file leaves out. */
  excluded: string[];
  /** Patches that no kustomization uses. */
  unused: string[];
  /** Templates of tools that `--render` does not run. */
  templates: string[];
  isRendered: boolean;
  renderedCharts: number;
  builtKustomizations: number;
  /** Their files were read as they are written. */
  unbuiltKustomizations: number;
  /** What charts and kustomizations would download. */
  remoteDependencies: number;
  remoteBases: number;
}

export interface LocalInputs {
  inputs: ManifestInput[];
  summary: FolderSummary;
}

export const NO_FOLDERS: FolderSummary = {
  skipped: [],
  excluded: [],
  unused: [],
  templates: [],
  isRendered: false,
  renderedCharts: 0,
  builtKustomizations: 0,
  unbuiltKustomizations: 0,
  remoteDependencies: 0,
  remoteBases: 0,
};

export const addSummaries = (a: FolderSummary, b: FolderSummary): FolderSummary => ({
  skipped: a.skipped.concat(b.skipped),
  excluded: a.excluded.concat(b.excluded),
  unused: a.unused.concat(b.unused),
  templates: a.templates.concat(b.templates),
  isRendered: a.isRendered || b.isRendered,
  renderedCharts: a.renderedCharts + b.renderedCharts,
  builtKustomizations: a.builtKustomizations + b.builtKustomizations,
  unbuiltKustomizations: a.unbuiltKustomizations + b.unbuiltKustomizations,
  remoteDependencies: a.remoteDependencies + b.remoteDependencies,
  remoteBases: a.remoteBases + b.remoteBases,
});
