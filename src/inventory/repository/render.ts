import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import pMap from "p-map";
import { groupBy, unique } from "../../base/collections.js";
import { InputError, messageOf } from "../../base/errors.js";
import type { ManifestInput } from "../files.js";
import type { Chart } from "./charts.js";
import { documentsOf, type Identity, identityOf, type RenderedDocument } from "./documents.js";
import { type Capabilities, renderChart } from "./helm.js";
import type { Exclusion } from "./ignore-rules.js";
import { buildableIn, type Kustomization, type Kustomizations, withBases } from "./kustomizations.js";
import { buildKustomization } from "./kustomize.js";
import { refusedInput, textAt } from "./local-files.js";

export interface Rendering {
  inputs: ManifestInput[];
  charts: Chart[];
  kustomizations: Kustomization[];
  /** The absolute paths of the files that the output takes the place of. */
  replaced: Set<string>;
  /** Whether a file, by its absolute path, is a patch that no kustomization uses. */
  isUnusedPatch(path: string): boolean;
}

interface Sources {
  charts: readonly Chart[];
  kustomizations: Kustomizations;
  isExcluded: Exclusion;
  /** An absolute path as the user would write it. */
  nameOf(path: string): string;
}

/** Renders each chart and each outermost kustomization. One that fails becomes a problem. */
export async function renderAll(
  { charts, kustomizations, isExcluded, nameOf }: Sources,
  capabilities: Capabilities,
): Promise<Rendering> {
  const failures: ManifestInput[] = [];
  const documents: RenderedDocument[] = [];

  async function rendered<Source extends { folder: string }>(
    sources: readonly Source[],
    render: (source: Source) => Promise<RenderedDocument[]>,
  ): Promise<Source[]> {
    const attempt = (source: Source) =>
      render(source).catch((error) =>
        error instanceof InputError ? error.message : `This cannot be rendered (${messageOf(error)}).`,
      );
    const outputs = await pMap(sources, attempt, { concurrency: availableParallelism() });
    return sources.filter(({ folder }, position) => {
      const output = outputs[position] ?? [];
      if (typeof output === "string") failures.push(refusedInput(nameOf(resolve(folder)), output));
      else for (const document of output) documents.push(document);
      return typeof output !== "string";
    });
  }

  const builds = await rendered(buildableIn(kustomizations), buildKustomization);
  const built = groupBy(
    documents.flatMap(({ text }) => identityOf(text) ?? []),
    ({ kind }) => kind,
  );
  const done = {
    kustomizations: builds,
    charts: await rendered(charts, (chart) => renderChart(chart, capabilities)),
  };
  const byFile = groupBy(documents, ({ file }) => nameOf(resolve(file)));
  const inputs = [...byFile]
    .filter(([name]) => !isExcluded(name))
    .map(([name, parts]): ManifestInput => {
      // Overlays repeat most of their base.
      const text = unique(parts.map(({ text }) => text)).join("\n---\n");
      return { name, isLocal: true, isRendered: true, read: async () => Buffer.from(text) };
    });
  const named = new Set(kustomizations.all.flatMap(({ inputs }) => inputs));

  /** A whole object beside a kustomization may be applied some other way, so only what looks like a patch is one. */
  function isUnusedPatch(path: string): boolean {
    const within = named.has(path) ? undefined : kustomizations.pathWithin(path);
    if (!within) return false;
    const objects = documentsOf(textAt(path)).flatMap((text) => identityOf(text) ?? []);
    const hasTarget = ({ kind, name }: Identity) =>
      built.get(kind)?.some((object) => `-${object.name}-`.includes(`-${name}-`));
    return objects.length > 0 && (/patch/i.test(within) || objects.every(hasTarget));
  }

  return {
    ...done,
    isUnusedPatch,
    inputs: [...failures, ...inputs],
    replaced: new Set(withBases(done.kustomizations).flatMap(({ inputs }) => inputs)),
  };
}
