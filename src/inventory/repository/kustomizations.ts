import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { unique } from "../../base/collections.js";
import type { Node } from "../node.js";
import { settingsAt } from "./local-files.js";

const FILE_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const REMOTE = /^(?:[a-z+]+:\/\/|git::|[\w.-]+@[\w.-]+:|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}[/:])/i;

/** Its paths are absolute. */
export interface Kustomization {
  folder: string;
  file: string;
  /** It only changes the kustomizations that include it. */
  isComponent: boolean;
  /** The files that it names. */
  inputs: string[];
  /** Those of them that are not whole objects. */
  patches: string[];
  /** The kustomizations that it includes. */
  bases: Kustomization[];
  /** How many bases, files and charts it would download. */
  remotes: number;
  /** Whether it runs a plugin, or Helm. */
  hasPlugins: boolean;
}

const textsOf = (nodes: Node[]) =>
  nodes.map(({ text }) => text).filter((text) => text && !text.includes("\n"));

/** Reads each kustomization once, with all that it includes, also from outside the folder that is checked. */
export class Kustomizations {
  private readonly byFolder = new Map<string, Kustomization>();
  /** Those among the given files. */
  readonly listed: Kustomization[];

  constructor(files: readonly string[]) {
    const folders = files
      .filter((file) => FILE_NAMES.includes(basename(file)))
      .map((file) => resolve(dirname(file)));
    this.listed = unique(folders).flatMap((folder) => this.read(folder) ?? []);
  }

  get all(): Kustomization[] {
    return [...this.byFolder.values()];
  }

  /** A file's path from the kustomization that it stands beside, or in whose folder of patches it is. */
  pathWithin(file: string): string | undefined {
    const parts = dirname(file).split(sep);
    const patches = parts.findLastIndex((part) => /patch/i.test(part));
    const above = patches > 0 ? parts.slice(0, patches).join(sep) : "";
    const folder = [above, dirname(file)].find((candidate) => this.byFolder.has(candidate));
    return folder && relative(folder, file);
  }

  private read(folder: string): Kustomization | undefined {
    const known = this.byFolder.get(folder);
    if (known) return known;
    const file = FILE_NAMES.map((name) => join(folder, name)).find((path) => existsSync(path));
    const root = file && settingsAt(file);
    // Flux's own Kustomization is often kept in a file of the same name.
    if (!root || /fluxcd/.test(root.get("apiVersion").text)) return undefined;

    const itemsOf = (...keys: string[]) => keys.flatMap((key) => root.get(key).children);
    const patches = textsOf([
      ...itemsOf("patches", "patchesStrategicMerge", "configurations"),
      ...itemsOf("patches", "patchesJson6902", "replacements").map((patch) => patch.get("path")),
    ]);
    const generated = itemsOf("configMapGenerator", "secretGenerator").flatMap((generator) => [
      ...generator.get("files").children,
      ...generator.get("envs").children,
      generator.get("env"),
    ]);
    const plugins = textsOf(itemsOf("generators", "transformers", "validators"));
    const named = [
      ...textsOf([...itemsOf("resources", "bases", "components", "crds"), root.get("openapi").get("path")]),
      ...textsOf(generated).map((entry) => entry.replace(/^[\w.-]+=/, "")),
      ...plugins,
      ...patches,
    ];
    const local = named.filter((path) => existsSync(resolve(folder, path)) || !REMOTE.test(path));
    const charts = itemsOf("helmCharts", "helmChartInflationGenerator");
    const isPlugin = (path: string) =>
      !["", "builtin"].includes(settingsAt(resolve(folder, path)).get("apiVersion").text);

    const kustomization: Kustomization = {
      folder,
      file,
      isComponent: root.get("kind").text === "Component",
      inputs: [file, ...local.map((path) => resolve(folder, path))],
      patches: patches.map((path) => resolve(folder, path)),
      bases: [],
      remotes: named.length - local.length + charts.filter((chart) => chart.get("repo").text).length,
      hasPlugins: charts.length > 0 || plugins.some(isPlugin),
    };
    this.byFolder.set(folder, kustomization);
    kustomization.bases = local.flatMap((path) => this.read(resolve(folder, path)) ?? []);
    return kustomization;
  }
}

/** These kustomizations and all that they include. */
export function withBases(kustomizations: readonly Kustomization[]): Kustomization[] {
  const all = new Set(kustomizations);
  for (const { bases } of all) for (const base of bases) all.add(base);
  return [...all];
}

/** Whether `kustomize build` needs no network and no other program. */
export const isSelfContained = (kustomization: Kustomization) =>
  withBases([kustomization]).every(({ remotes, hasPlugins }) => remotes === 0 && !hasPlugins);

/** The outermost kustomizations that can be built. */
export function buildableIn({ listed }: Kustomizations): Kustomization[] {
  const buildable = listed.filter(
    (kustomization) => !kustomization.isComponent && isSelfContained(kustomization),
  );
  const included = new Set(withBases(buildable.flatMap(({ bases }) => bases)));
  return buildable.filter((kustomization) => !included.has(kustomization));
}
