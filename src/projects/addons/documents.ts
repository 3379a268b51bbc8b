import { z } from "zod";
import { type AddonFacts, type AddonRange, mergeAddonFacts } from "../../model/addon.js";
import { ADDONS } from "../../model/known-addons.js";
import { compareVersions, minorOf } from "../../model/versions.js";
import { frontMatterOf, productPage } from "../kubernetes/tables/calendars.js";
import { parseYaml, tableDocument } from "../kubernetes/tables/table.js";
import type { SourceDocument } from "../source.js";

/** Reads `1.32 - 1.36`, `v1.29, v1.28` and `1.21+`. Anything else is refused, so that it never counts as support. */
export function readRange(text: string): Pick<AddonRange, "oldest" | "newest"> {
  const minors = [...text.matchAll(/(?<![\d.])1\.\d+/g)].map(([minor]) => minor).sort(compareVersions);
  const rest = text.replace(/v?1\.\d+(?:\.\d+)?|and|[\s,`*→–-]/g, "");
  if (minors.length === 0 || !["", "+"].includes(rest)) throw new Error("expected a range of versions");
  return { oldest: minors[0], newest: rest === "+" ? undefined : minors.at(-1) };
}

/** `v1.33.6`, `1.0.x`. A branch or a pre-release is none. */
export const readRelease = (text: string) => /^v?(\d+\.\d+(?:\.\d+)?)(?:\.x)?$/i.exec(text.trim())?.[1];

/** A document about an add-on. Rows that it gave before are kept, and a mirror need not have it. */
export function addonDocument(
  document: Pick<SourceDocument, "url" | "title"> & { read(body: string): Partial<AddonFacts> },
): SourceDocument {
  return {
    ...tableDocument({ ...document, refresh: "daily" }),
    optional: true,
    mergeFacts: mergeAddonFacts,
  };
}

/** A YAML file in a repository. `rows` gives each release with the text of its range. */
function rangeFile(addon: string, path: string, rows: z.ZodType<[string, string][]>): SourceDocument {
  const url = `https://github.com/${path.replace(/^[^/]+\/[^/]+/, "$&/blob")}`;
  return addonDocument({
    url: `https://raw.githubusercontent.com/${path}`,
    title: `table of the versions that ${ADDONS[addon]?.title} supports`,
    read(body) {
      const addonRanges = rows.parse(parseYaml(body)).flatMap(([release, range]) => {
        const version = readRelease(release);
        return version ? { addon, version, ...readRange(range), url } : [];
      });
      if (addonRanges.length === 0) throw new Error("expected a release");
      return { addonRanges };
    },
  });
}

const text = z.string();

const RANGE_FILES = [
  rangeFile(
    "karpenter",
    "aws/karpenter-provider-aws/main/hack/docs/compatibilitymatrix_gen/compatibility.yaml",
    z
      .object({
        compatibility: z.array(z.object({ appVersion: text, minK8sVersion: text, maxK8sVersion: text })),
      })
      .transform((file) =>
        file.compatibility.map((row) => [row.appVersion, `${row.minK8sVersion} - ${row.maxK8sVersion}`]),
      ),
  ),
  rangeFile(
    "contour",
    "projectcontour/contour/main/versions.yaml",
    z
      .object({
        versions: z.array(z.object({ version: text, dependencies: z.object({ kubernetes: z.array(text) }) })),
      })
      .transform((file) => file.versions.map((row) => [row.version, row.dependencies.kubernetes.join()])),
  ),
  rangeFile(
    "strimzi",
    "strimzi/strimzi.github.io/main/_data/releases.yaml",
    z
      .object({
        operator: z.array(
          z.object({ version: text, kubernetesVersions: text.optional(), usesPdbV1beta1: text.optional() }),
        ),
      })
      .transform((file) =>
        file.operator.flatMap(({ version, kubernetesVersions: range = "+", usesPdbV1beta1 }) => {
          // Old rows such as `1.16+` were written before the APIs that those releases use were removed.
          if (usesPdbV1beta1) return [[version, range.replace("+", " - 1.24")]];
          return range.endsWith("+") ? [] : [[version, range]];
        }),
      ),
  ),
  rangeFile(
    "kube-state-metrics",
    "kubernetes/kube-state-metrics/main/data.yaml",
    z
      .object({ compat: z.array(z.object({ version: text, kubernetes: text })) })
      .transform((file) => file.compat.map((row) => [row.version, row.kubernetes])),
  ),
];

const cyclesSchema = z.object({
  releases: z
    .array(
      z.looseObject({
        releaseCycle: text,
        eol: z.union([z.iso.date(), z.stringbool()]),
        latest: text.optional(),
      }),
    )
    .min(1),
});

const endOfLifePages = Object.entries(ADDONS).flatMap(([addon, { title, endOfLife }]) => {
  if (!endOfLife) return [];
  const { product, rangeField } = endOfLife;
  const url = `https://endoflife.date/${product}`;
  return addonDocument({
    url: productPage(product),
    title: `${title} calendar`,
    read(body) {
      const { releases } = cyclesSchema.parse(frontMatterOf(body));
      const addonCycles = releases.map(({ releaseCycle, eol, latest }) => ({
        addon,
        version: minorOf(releaseCycle),
        endOfLife: eol || undefined,
        latest,
        url,
      }));
      if (!rangeField) return { addonCycles };
      const addonRanges = releases.flatMap(({ releaseCycle, [rangeField]: range }) => {
        if (range === undefined) return [];
        const listed = readRange(`${range}${rangeField.startsWith("min") ? "+" : ""}`);
        return { addon, version: minorOf(releaseCycle), ...listed, url };
      });
      if (addonRanges.length < releases.length / 2) throw new Error(`expected ${rangeField}`);
      return { addonCycles, addonRanges };
    },
  });
});

/** What add-ons publish as data. Their tables in prose are read by `npm run addons`. */
export const addonDocuments: SourceDocument[] = [...endOfLifePages, ...RANGE_FILES];
