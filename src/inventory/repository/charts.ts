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
  /** The folders of the library charts in the same repository, by name. */
  libraries: ReadonlyMap<string, string>;
}

/** Helm before 3 lists them in a file of their own. */
export function dependencyFileOf(folder: string): string {
  const requirements = join(folder, "requirements.yaml");
  return existsSync(requirements) ? requirements : join(folder, CHART_FILE);
}

/** The dependencies that `helm dependency build` has not yet put into charts/. */
export function missingDependencies(folder: string): Node[] {
  const subcharts = join(folder, "charts");
  const present = (existsSync(subcharts) ? readdirSync(subcharts) : []).map(
    (entry) => chartNameAt(join(subcharts, entry)) || entry.replace(/-v?\d+\.\d.*\.tgz$/, ""),
  );
  return settingsAt(dependencyFileOf(folder))
    .get("dependencies")
    .children.filter((dependency) => !present.includes(dependency.get("name").text));
}

/** The folder that a `file://` dependency names. A repository of charts also holds the libraries that it publishes. */
export function localFolderOf(
  dependency: Node,
  { folder, libraries }: Pick<Chart, "folder" | "libraries">,
): string | undefined {
  const path = /^file:\/\/(.+)/.exec(dependency.get("repository").text)?.[1];
  if (!path) return libraries.get(dependency.get("name").text);
  return existsSync(resolve(folder, path, CHART_FILE)) ? resolve(folder, path) : undefined;
}

export const remoteDependencies = (chart: Pick<Chart, "folder" | "libraries">) =>
  missingDependencies(chart.folder).filter((dependency) => !localFolderOf(dependency, chart));

const isLibrary = (folder: string) => settingsAt(join(folder, CHART_FILE)).get("type").text === "library";

export const chartNameAt = (folder: string) => settingsAt(join(folder, CHART_FILE)).get("name").text;

/** Whether plain reading would miss any of its objects. A library chart has none. */
export const needsRendering = ({ folder, templates }: Chart) =>
  !isLibrary(folder) && templates.some(isTemplated);

export const isTemplated = (file: string) =>
  file.endsWith(".tgz") || (!/^_|^NOTES\.txt$/.test(basename(file)) && textAt(file).includes("{{"));

/** The charts among these files. */
export function chartsIn(files: readonly string[]): Chart[] {
  const charts = new Map<string, Chart>();
  const folders = files.filter((file) => basename(file) === CHART_FILE).map(dirname);
  const all = new Set(folders);
  const isSubchart = (folder: string) =>
    basename(dirname(folder)) === "charts" && all.has(dirname(dirname(folder)));
  const libraries = new Map(
    folders
      .filter((folder) => !isSubchart(folder) && isLibrary(folder))
      .map((folder) => [chartNameAt(folder), folder]),
  );
  for (const folder of folders)
    if (!isSubchart(folder)) charts.set(folder, { folder, templates: [], others: [], libraries });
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
