import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { InputError } from "../../base/errors.js";
import { isRecord } from "../node.js";
import {
  CHART_FILE,
  type Chart,
  chartNameAt,
  dependencyFileOf,
  localFolderOf,
  missingDependencies,
  remoteDependencies,
} from "./charts.js";
import { documentsOf, type RenderedDocument } from "./documents.js";
import { settingsAt } from "./local-files.js";
import { inScratchFolder, runTool, ToolError } from "./tools.js";

/** What a chart's `.Capabilities` must say. */
export interface Capabilities {
  /** A minor. */
  version: string;
  /** As `apps/v1` and as `apps/v1/Deployment`. */
  served: string[];
  /** Kubernetes' own API versions that this minor does not serve. */
  unserved: string[];
}

const DEEPEST_DEPENDENCY = 8;
const API_TEST = /(?<=APIVersions\.Has\s+["`])[^"`]+/g;
const NO_HELM =
  "`--render` needs `helm` on PATH for this chart. Install it, or leave the chart out with `--exclude`.";

/** Helm adds `--api-versions` to a built-in list that has removed versions too, so tests for those are made to fail. */
function hideUnserved(templates: string, { unserved }: Capabilities): void {
  if (!existsSync(templates)) return;
  for (const name of readdirSync(templates, { recursive: true, encoding: "utf8" })) {
    if (!/\.(?:ya?ml|tpl|json)$/.test(name)) continue;
    const text = readFileSync(join(templates, name), "utf8");
    const hidden = text.replace(API_TEST, (api) => (unserved.includes(api) ? `unserved/${api}` : api));
    if (hidden !== text) writeFileSync(join(templates, name), hidden);
  }
}

function editSettings(file: string, edit: (settings: Record<string, unknown>) => void): void {
  const { value } = settingsAt(file);
  if (!isRecord(value)) return;
  edit(value);
  writeFileSync(file, JSON.stringify(value));
}

/**
 * Copies a chart so that it renders with no network: with its `file://` dependencies, and without those that would
 * have to be downloaded. `origins` gets the real folder of each chart's path, as Helm names it.
 */
function copyChart(
  { copy, path, ...chart }: Pick<Chart, "folder" | "libraries"> & { copy: string; path: string },
  capabilities: Capabilities,
  origins: Map<string, string>,
): void {
  if (path.split("/charts/").length > DEEPEST_DEPENDENCY) throw new ToolError();
  const { folder, libraries } = chart;
  origins.set(path, folder);
  const isSkipped = (file: string) => [".git", "node_modules"].includes(basename(file));
  if (!existsSync(copy))
    cpSync(folder, copy, { recursive: true, dereference: true, filter: (file) => !isSkipped(file) });
  // The schema may refer to other hosts, and `kubeVersion` is judged by a rule.
  rmSync(join(copy, "values.schema.json"), { force: true });
  editSettings(join(copy, CHART_FILE), (settings) => delete settings.kubeVersion);
  hideUnserved(join(copy, "templates"), capabilities);

  const subcharts = existsSync(join(folder, "charts")) ? readdirSync(join(folder, "charts")) : [];
  for (const source of [
    ...subcharts.map((name) => join(folder, "charts", name)),
    ...missingDependencies(folder).flatMap((dependency) => localFolderOf(dependency, chart) ?? []),
  ]) {
    const name = chartNameAt(source);
    const subchart = {
      libraries,
      folder: source,
      copy: join(copy, "charts", basename(source)),
      path: `${path}/charts/${name}`,
    };
    if (name) copyChart(subchart, capabilities, origins);
  }
  const remote = remoteDependencies(chart).map(({ key }) => key);
  if (remote.length === 0) return;
  editSettings(dependencyFileOf(copy), (settings) => {
    settings.dependencies = (settings.dependencies as unknown[]).filter(
      (_, position) => !remote.includes(position),
    );
  });
}

/** Its default values, and then those with which its own CI installs it. */
function valueChoices(copy: string): string[][] {
  const ci = join(copy, "ci");
  const files = existsSync(ci) ? readdirSync(ci).filter((name) => name.endsWith("values.yaml")) : [];
  return [[], ...files.sort().map((name) => ["--values", join(ci, name)])];
}

function refusal(chart: Chart): InputError {
  if (remoteDependencies(chart).length > 0)
    return new InputError(
      "This chart does not render without its dependencies. Run `helm dependency build` on it first.",
    );
  return new InputError(
    `Helm cannot render this chart with its default values; \`helm template\` says why. Check it with your values, as in \`helm template CHART -f VALUES | sigwatch check -\`, and leave it out here with \`--exclude\`.`,
  );
}

/** A chart's objects on a cluster with these capabilities. Throws an `InputError` if it does not render. */
export function renderChart(chart: Chart, capabilities: Capabilities): Promise<RenderedDocument[]> {
  const { folder } = chart;
  return inScratchFolder(async (scratch) => {
    const copy = join(scratch, "chart");
    const origins = new Map<string, string>();
    copyChart({ ...chart, copy, path: "" }, capabilities, origins);

    /** A template in a packed or aliased subchart has no file, so its nearest chart stands in. */
    function fileOf(source: string): string {
      const [, path = "", template = ""] = /^[^/]*(.*?)\/(templates\/.*)$/.exec(source) ?? [];
      const origin = origins.get(path);
      return origin ? join(folder, relative(folder, origin), template) : join(folder, CHART_FILE);
    }

    const { version, served } = capabilities;
    const args = [
      "template",
      "release",
      copy,
      "--kube-version",
      `${version}.0`,
      "--api-versions",
      served.join(","),
    ];
    for (const values of valueChoices(copy)) {
      try {
        const output = await runTool("helm", [...args, ...values]);
        if (output === undefined) throw new InputError(NO_HELM);
        return documentsOf(output).map((text) => ({
          text,
          file: fileOf(/^# Source: (.+)/m.exec(text)?.[1] ?? ""),
        }));
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
      }
    }
    throw new ToolError();
  }).catch((error) => Promise.reject(error instanceof ToolError ? refusal(chart) : error));
}
