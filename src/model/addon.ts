/** What a published range means. Only being outside a `required` or `supported` one is a blocker. */
export type RangeBasis =
  | "required"
  | "supported"
  | "tested"
  | "recommended"
  /** One minor, that of its client library. The project says nothing of the others. */
  | "built for";

/** Software that runs beside Kubernetes and is released apart from it. */
export interface Addon {
  title: string;
  aliases?: string[];
  /** Where its release notes are, as it would stand in `SIGWATCH_SOURCES`. */
  changelog?: string;
  /** How an image's path ends. One segment alone must be distinctive, since mirrors flatten paths. */
  images?: string[];
  /** Images that carry versions of their own, which the table maps to the add-on's. */
  components?: string[];
  /** Images that end alike and are another project's. */
  lookalikes?: string[];
  charts?: string[];
  /** Its chart has the add-on's own version number. */
  chartHasItsVersion?: boolean;
  basis?: RangeBasis;
  /** A range that follows from the version: the same minor, or Kubernetes' skew policy. */
  rangeRule?: { type: "same minor" | "skew"; url: string };
  /** Its page on endoflife.date, and the field there that gives its range. */
  endOfLife?: { product: string; rangeField?: string };
  /** Its module in the Go vulnerability database. */
  goModule?: string;
  retired?: { date: string; url: string };
  upgradesOneMinorAtATime?: boolean;
}

/** The Kubernetes minors that a release of an add-on lists. */
export interface AddonRange {
  addon: string;
  /** A minor, or the patch from which the range holds within its minor. */
  version: string;
  /** It holds for later minors too, up to the next row. */
  andLater?: boolean;
  oldest?: string;
  newest?: string;
  /** Minors outside the range that are tested all the same. */
  alsoTested?: string[];
  url: string;
}

/** One minor of an add-on. */
export interface AddonCycle {
  addon: string;
  version: string;
  /** `YYYY-MM-DD`, or `true` where it has ended and no date is given. */
  endOfLife?: string | true;
  latest?: string;
  url: string;
}

/** The add-on's version that a chart's, an operator's or a controller's own version stands for. */
export interface AddonVersionMapping {
  addon: string;
  component: string;
  componentVersion: string;
  version: string;
}

export interface AddonCve {
  addon: string;
  id: string;
  title?: string;
  url: string;
  /** Empty where the source gives commits and no releases. */
  affected: { introduced: string; fixed?: string }[];
}

/** A version of a custom resource that an add-on has stopped serving. The versions are the add-on's. */
export interface AddonApi {
  addon: string;
  apiVersion: string;
  /** Absent for every kind of that version. */
  kind?: string;
  deprecatedIn?: string;
  removedIn: string;
  /** The Kubernetes minor with which clusters got that release, where they ship it. */
  shippedWith?: string;
  replacement?: string;
  url: string;
}

export interface AddonFacts {
  addonRanges: AddonRange[];
  addonCycles: AddonCycle[];
  addonVersions: AddonVersionMapping[];
  addonCves: AddonCve[];
  addonApis: AddonApi[];
}

const ROW_KEYS: { [List in keyof AddonFacts]: (row: AddonFacts[List][number]) => string } = {
  addonRanges: ({ version }) => version,
  addonCycles: ({ version }) => version,
  addonVersions: ({ component, componentVersion }) => `${component} ${componentVersion}`,
  addonCves: ({ id }) => id,
  addonApis: ({ apiVersion, kind }) => `${apiVersion} ${kind}`,
};

/** Newer rows replace their older forms. Projects drop old releases from their tables, so the others stay. */
export function mergeAddonFacts(older: Partial<AddonFacts>, newer: Partial<AddonFacts>): Partial<AddonFacts> {
  const merged = <List extends keyof AddonFacts>(list: List) => {
    const rows = [...(older[list] ?? []), ...(newer[list] ?? [])] as AddonFacts[List][number][];
    const byKey = new Map(rows.map((row) => [`${row.addon} ${ROW_KEYS[list](row)}`, row]));
    return rows.length > 0 ? [[list, [...byKey.values()]]] : [];
  };
  return Object.fromEntries((Object.keys(ROW_KEYS) as (keyof AddonFacts)[]).flatMap(merged));
}

export type Fit = "supported" | "too-old" | "too-new" | "unknown";
