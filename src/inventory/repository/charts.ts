import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import type { Node } from "../node.js";
import { MANIFEST_NAME } from "../sniff.js";
import { pathInside } from "./ignore-rules.js";
import { settingsAt, textAt } from "./local-files.js";

export const CHART_FILE = "Chart.yaml";

/** A chart with its subcharts, which Helm renders together. */
export interface Chart {
  folder: string;
  /** The files that Helm turns into objects, and its packed subcharts. */
  templates: string[];
  /** Its values, tests and other files, which are no objects themselves and need not be valid YAML. */
  others: string[];
}

/** Helm before 3 lists them in a file of their own. */
export function dependencyFileOf(folder: string): string {
  const requirements = join(folder, "requirements.yaml");
  return existsSync(requirements) ? requirements : join(folder, CHART_FILE);
}

/** The dependencies that `helm dependency build` has not yet put into charts/. */
export function missingDependencies(folder: string, list = settingsAt(dependencyFileOf(folder))): Node[] {
  const subcharts = join(folder, "charts");
  const present = (existsSync(subcharts) ? readdirSync(subcharts) : []).map(
    (entry) =>
      settingsAt(join(subcharts, entry, CHART_FILE)).get("name").text ||
      entry.replace(/-v?\d+\.\d.*\.tgz$/, ""),
  );
  return list
    .get("dependencies")
    .children.filter((dependency) => !present.includes(dependency.get("name").text));
}

/** The folder that a `file://` dependency names. */
export function localFolderOf(dependency: Node, chart: string): string | undefined {
  const path = /^file:\/\/(.+)/.exec(dependency.get("repository").text)?.[1];
  return path && existsSync(resolve(chart, path, CHART_FILE)) ? resolve(chart, path) : undefined;
}

export const remoteDependencies = ({ folder }: Chart) =>
  missingDependencies(folder).filter((dependency) => !localFolderOf(dependency, folder)).length;

/** Whether plain reading would miss any of its objects. A library chart has none. */
export const needsRendering = ({ folder, templates }: Chart) =>
  settingsAt(join(folder, CHART_FILE)).get("type").text !== "library" && templates.some(isTemplated);

export const isTemplated = (file: string) =>
  file.endsWith(".tgz") || (!/^_|^NOTES\.txt$/.test(basename(file)) && textAt(file).includes("{{"));

/** The charts among these files. */
export function chartsIn(files: readonly string[]): Chart[] {
  const charts = new Map<string, Chart>();
  const folders = files.filter((file) => basename(file) === CHART_FILE).map(dirname);
  const all = new Set(folders);
  const isSubchart = (folder: string) =>
    basename(dirname(folder)) === "charts" && all.has(dirname(dirname(folder)));
  for (const folder of folders)
    if (!isSubchart(folder)) charts.set(folder, { folder, templates: [], others: [] });
  if (charts.size === 0) return [];

  for (const file of files) {
    let folder = dirname(file);
    while (!charts.has(folder) && folder !== dirname(folder)) folder = dirname(folder);
    const chart = charts.get(folder);
    const path = (pathInside(folder, file) ?? "").split(sep).join("/");
    const own = path.replace(/^(?:charts\/[^/]+\/)+/, "");
    if (own.startsWith("templates/") || /^charts\/[^/]+\.tgz$/.test(own)) chart?.templates.push(file);
    else if (MANIFEST_NAME.test(own) && /^(?:(?:ci|files|tests|unittests)\/|values[^/]*$)/.test(own))
      chart?.others.push(file);
  }
  return [...charts.values()];
}
