import pMap from "p-map";
import { nextMinor } from "../../src/model/minors.js";
import {
  GATE_FOLDER,
  GATE_LISTING,
  type GatePage,
  isGatePage,
  readGatePage,
} from "../../src/projects/kubernetes/tables/gate-pages.js";
import type { Fetcher } from "../../src/sync/fetcher/index.js";
import { COMPONENTS } from "./probes/help.js";

const RAW = "https://raw.githubusercontent.com/kubernetes";
const REFERENCE = "content/en/docs/reference";

/** Upstream's documents, as fetched. Those of a minor are there as far as its branches have them. */
export interface Pages {
  /** The minor that the website documents. */
  newest: string;
  gates: GatePage[];
  labels: string;
  /** Every changelog, in which hidden flags are found. */
  changelogs: string;
  /** By minor. */
  programs: Map<string, Record<string, string>>;
  metrics: Map<string, string>;
  gateLists: Map<string, string>;
}

export function minorsFrom(first: string, last: string): string[] {
  return first === last ? [last] : [first, ...minorsFrom(nextMinor(first), last)];
}

export async function fetchPages(fetcher: Fetcher): Promise<Pages> {
  const get = async (url: string) => ((await fetcher.fetch({ url }))?.body ?? "").replaceAll("\r\n", "\n");
  const firstOf = async (...urls: string[]) => {
    for (const url of urls) {
      const body = await get(url).catch((error) => {
        if (!/404|no such file/.test(error.message)) throw error;
      });
      if (body) return body;
    }
  };
  const newest = /^latest = "v(\d+\.\d+)"/m.exec(await get(`${RAW}/website/main/hugo.toml`))?.[1];
  if (!newest) throw new Error("The website's hugo.toml names no latest version.");
  const files = JSON.parse(await get(GATE_LISTING)).map(({ name }: { name: string }) => name);
  const changelog = (minor: string) => firstOf(`${RAW}/kubernetes/master/CHANGELOG/CHANGELOG-${minor}.md`);
  const pages: Pages = {
    newest,
    gates: await pMap(
      files.filter(isGatePage),
      async (file) => readGatePage(await get(`${GATE_FOLDER}/${file}`)),
      { concurrency: 4 },
    ),
    labels: await get(`${RAW}/website/main/${REFERENCE}/labels-annotations-taints/_index.md`),
    changelogs: (await pMap(minorsFrom("1.2", newest), changelog, { concurrency: 4 })).join("\n"),
    programs: new Map(),
    metrics: new Map(),
    gateLists: new Map(),
  };
  for (const minor of minorsFrom("1.26", newest)) {
    const site = `${RAW}/website/${minor === newest ? "main" : `release-${minor}`}/${REFERENCE}`;
    const code = `${RAW}/kubernetes/release-${minor}`;
    const programs = await pMap(COMPONENTS, async (name) => [
      name,
      await get(`${site}/command-line-tools-reference/${name}.md`),
    ]);
    pages.programs.set(minor, Object.fromEntries(programs));
    const optional = {
      metrics: [`${site}/instrumentation/metrics.md`],
      gateLists: ["compatibility_lifecycle/reference", "featuregates_linter/test_data"].map(
        (folder) => `${code}/test/${folder}/versioned_feature_list.yaml`,
      ),
    };
    for (const name of ["metrics", "gateLists"] as const) {
      const body = await firstOf(...optional[name]);
      if (body) pages[name].set(minor, body);
    }
  }
  return pages;
}

export const flagsOnPage = (page: string) =>
  [...page.matchAll(/<td colspan="2">(?:-\w, )?(--[a-z][\w-]*)/g)].map(([, flag]) =>
    flag.replaceAll("_", "-"),
  );

/** By label, annotation or taint, its section's heading and text. A key can have several. */
export function labelSections(page: string): [string, string][] {
  return page
    .split(/^### /m)
    .slice(1)
    .map((section) => [/^`?([\w./*-]+)/.exec(section)?.[1] ?? "", section]);
}

/** The kubelet's page was long kept by hand, and late. The others are made from `--help`. */
export const generatedPages = ({ kubelet: _, ...others }: Record<string, string>) => others;
