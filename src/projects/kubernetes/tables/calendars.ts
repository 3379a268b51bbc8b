import { z } from "zod";
import { PROVIDERS, type Provider } from "../../../model/provider.js";
import { minorSchema, parseYaml, tableDocument } from "./table.js";

const RELEASE_DATA = "https://raw.githubusercontent.com/kubernetes/website/main/data/releases";
const OFFICIAL = {
  calendar: "kubernetes.io",
  url: "https://kubernetes.io/releases/patch-releases/",
} as const;

const date = z.iso.date();

const scheduleSchema = z.object({
  schedules: z
    .array(
      z.object({
        release: minorSchema,
        releaseDate: date.optional(),
        maintenanceModeStartDate: date.optional(),
        endOfLifeDate: date,
        next: z.object({ release: z.string(), targetDate: z.string() }).optional(),
        previousPatches: z.array(z.object({ release: z.string() })).optional(),
      }),
    )
    .min(1),
});

export const releaseSchedule = tableDocument({
  url: `${RELEASE_DATA}/schedule.yaml`,
  title: "release schedule",
  refresh: "daily",
  read: (body) => ({
    supportPeriods: scheduleSchema.parse(parseYaml(body)).schedules.map((branch) => ({
      ...OFFICIAL,
      minor: branch.release,
      released: branch.releaseDate,
      maintenanceFrom: branch.maintenanceModeStartDate,
      endOfLife: branch.endOfLifeDate,
      latestPatch: branch.previousPatches?.[0]?.release,
      nextPatch:
        branch.next && date.safeParse(branch.next.targetDate).success
          ? { version: branch.next.release, date: branch.next.targetDate }
          : undefined,
    })),
  }),
});

const retiredSchema = z.object({
  branches: z
    .array(z.object({ release: minorSchema, endOfLifeDate: date, finalPatchRelease: z.string().optional() }))
    .min(1),
});

export const retiredBranches = tableDocument({
  url: `${RELEASE_DATA}/eol.yaml`,
  title: "list of retired releases",
  refresh: "daily",
  read: (body) => ({
    supportPeriods: retiredSchema.parse(parseYaml(body)).branches.map((branch) => ({
      ...OFFICIAL,
      minor: branch.release,
      endOfLife: branch.endOfLifeDate,
      latestPatch: branch.finalPatchRelease,
    })),
  }),
});

/** endoflife.date writes `true` or `false` where it knows no date. */
const dateIfKnown = z.union([date, z.stringbool().transform(() => undefined)]).optional();

const productSchema = z.object({
  releases: z
    .array(
      z.object({
        releaseCycle: minorSchema,
        releaseDate: date,
        eoas: dateIfKnown,
        eol: dateIfKnown,
        eoes: dateIfKnown,
        latest: z.string().optional(),
      }),
    )
    .min(1),
});

export function frontMatterOf(page: string): unknown {
  const frontMatter = /^---\n(.*?)\n---$/ms.exec(page)?.[1];
  if (frontMatter === undefined) throw new Error("no complete front matter");
  return parseYaml(frontMatter);
}

const cyclesIn = (page: string) => productSchema.parse(frontMatterOf(page)).releases;

export const productPage = (product: string) =>
  `https://raw.githubusercontent.com/endoflife-date/endoflife.date/master/products/${product}.md`;

export const endOfLifeCalendar = tableDocument({
  url: productPage("kubernetes"),
  title: "endoflife.date calendar",
  refresh: "daily",
  read: (body) => ({
    supportPeriods: cyclesIn(body).map((cycle) => ({
      calendar: "endoflife.date",
      url: "https://endoflife.date/kubernetes",
      minor: cycle.releaseCycle,
      released: cycle.releaseDate,
      maintenanceFrom: cycle.eoas,
      endOfLife: cycle.eol,
      latestPatch: cycle.latest,
    })),
  }),
});

const PRODUCTS: Record<Provider, string> = {
  eks: "amazon-eks",
  gke: "google-kubernetes-engine",
  aks: "azure-kubernetes-service",
};

export const providerCalendars = PROVIDERS.map((provider) =>
  tableDocument({
    url: productPage(PRODUCTS[provider]),
    title: `${provider.toUpperCase()} calendar`,
    refresh: "daily",
    read: (body) => ({
      providerPeriods: cyclesIn(body).map((cycle) => ({
        provider,
        url: `https://endoflife.date/${PRODUCTS[provider]}`,
        minor: cycle.releaseCycle,
        released: cycle.releaseDate,
        endOfLife: cycle.eol,
        endOfExtended: cycle.eoes,
      })),
    }),
  }),
);
