import { basename, dirname, join, relative, resolve } from "node:path";
import { sum } from "../../base/collections.js";
import type { ManifestInput } from "../files.js";
import { MANIFEST_NAME } from "../sniff.js";
import { CHART_FILE, chartsIn, isTemplated, needsRendering, remoteDependencies } from "./charts.js";
import type { Capabilities } from "./helm.js";
import { type Exclusion, pathInside } from "./ignore-rules.js";
import { isSelfContained, Kustomizations } from "./kustomizations.js";
import { fileInput, isOtherTemplate, mayBeInput, refusedInput, unreadableInput } from "./local-files.js";
import type { FolderSummary, LocalInputs } from "./summary.js";
import { listFolder } from "./walk.js";

const UNRENDERED =
  "A Helm chart must be rendered first. Add `--render`, or check what `helm template` prints, or leave it out with `--exclude`.";
const EMPTY = "This folder holds no file. Check the path.";

/** What there is to read in a folder. With `capabilities`, its charts and kustomizations are rendered. */
export async function readFolder(
  root: string,
  isExcluded: Exclusion,
  capabilities?: Capabilities,
): Promise<LocalInputs> {
  const { files, excluded, unreadable } = listFolder(root, isExcluded);
  const charts = chartsIn(files);
  const templated = charts.filter(needsRendering);
  const kustomizations = new Kustomizations(files);
  const nameOf = (path: string) => join(root, relative(root, path));
  const rendering =
    capabilities &&
    (await (
      await import("./render.js")
    ).renderAll({ charts: templated, kustomizations, isExcluded, nameOf }, capabilities));

  const chartFolders = new Set(charts.map(({ folder }) => folder));
  const templates = new Set(
    charts.flatMap((chart) =>
      rendering?.charts.includes(chart) ? chart.templates : chart.templates.filter(isTemplated),
    ),
  );
  const roles = new Map<string, ManifestInput["role"]>([
    ...charts.flatMap(({ others }) => others.map((file) => [resolve(file), "chart file"] as const)),
    ...kustomizations.all.flatMap(({ patches }) => patches.map((path) => [path, "patch"] as const)),
  ]);
  const named = new Set(kustomizations.all.flatMap(({ inputs }) => inputs));
  // An overlay is little without its base, which mostly lies outside its folder.
  const outside = [...named]
    .filter((path) => !pathInside(root, path) && MANIFEST_NAME.test(path))
    .map(nameOf)
    .filter((file) => !isExcluded(file));

  const summary: FolderSummary = {
    skipped: [],
    excluded,
    unused: [],
    templates: [],
    isRendered: rendering !== undefined,
    renderedCharts: rendering?.charts.length ?? 0,
    builtKustomizations: rendering?.kustomizations.length ?? 0,
    unbuiltKustomizations: kustomizations.listed.filter((one) => !rendering || !isSelfContained(one)).length,
    remoteDependencies: sum(charts.map((chart) => remoteDependencies(chart).length)),
    remoteBases: sum(kustomizations.all.map(({ remotes }) => remotes)),
  };
  const inputs: ManifestInput[] = [
    ...unreadable.map(({ path, error }) => unreadableInput(path, error)),
    ...(rendering?.inputs ?? templated.map(({ folder }) => refusedInput(folder, UNRENDERED))),
  ];
  for (const file of [...files, ...outside]) {
    const path = resolve(file);
    if (templates.has(file) || rendering?.replaced.has(path)) continue;
    // Helm does not look at a subchart's `kubeVersion`.
    const isSubchart = basename(file) === CHART_FILE && !chartFolders.has(dirname(file));
    if (isOtherTemplate(file)) summary.templates.push(file);
    else if (isSubchart || !mayBeInput(file)) summary.skipped.push(file);
    else if (rendering?.isUnusedPatch(path)) summary.unused.push(file);
    else inputs.push({ ...fileInput(file), mayBeOther: true, role: roles.get(path) });
  }
  if (files.length + excluded.length + unreadable.length === 0) inputs.push(refusedInput(root, EMPTY));
  return { inputs, summary };
}
