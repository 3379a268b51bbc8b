import { distance } from "fastest-levenshtein";
import { capitalised } from "../base/text.js";
import { type Catalog, perCatalog } from "./catalog.js";
import type { Project } from "./note.js";

/** Spellings in changelogs and in chat, without separators, that differ from the label by more than form. */
const LABELS = new Map(
  Object.entries({
    apimachinery: "api-machinery",
    api: "api-machinery",
    cloudprovider: "cloud-provider",
    cloudproviders: "cloud-provider",
    cloud: "cloud-provider",
    clusterlifecycle: "cluster-lifecycle",
    contribex: "contributor-experience",
    contributorexperience: "contributor-experience",
    ibmcloud: "ibmcloud",
    multicluster: "multicluster",
    networking: "network",
    scheduler: "scheduling",
    nodes: "node",
    app: "apps",
    tests: "testing",
  }),
);

const ACRONYMS = new Set(["api", "aws", "cli", "gcp", "ui"]);

const squeezed = (name: string) => name.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();

/** `SIG API Machinery`, `sig/api-machinery` and `apimachinery` all give `api-machinery`. */
export function sigLabel(name: string): string {
  const words = name
    .toLowerCase()
    .replace(/^[^\p{L}\p{N}]*sigs?(?![\p{L}\p{N}])/u, "")
    .match(/[\p{L}\p{N}]+/gu);
  return LABELS.get(words?.join("") ?? "") ?? words?.join("-") ?? "";
}

export interface Sig {
  label: string;
  name: string;
  notes: number;
  /** False for a SIG that only old notes name. */
  current: boolean;
}

function titled(label: string): string {
  return label
    .split("-")
    .map((word) => (ACRONYMS.has(word) ? word.toUpperCase() : capitalised(word)))
    .join(" ");
}

/** A project's SIGs or areas by label, in alphabetical order. */
export const sigsOf = perCatalog((catalog): ReadonlyMap<string, Sig> => {
  const official = new Map(catalog.facts.sigs?.map(({ label, name }) => [label, name]));
  const counts = new Map([...official.keys()].map((label) => [label, 0]));
  for (const note of catalog.notes) {
    for (const label of note.sigs) counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  const sigs = [...counts].map(([label, notes]) => ({
    label,
    name: official.get(label) ?? (catalog.project.groupPrefix ? titled(label) : label),
    notes,
    current: official.size === 0 || official.has(label),
  }));
  return new Map(sigs.sort((a, b) => (a.label < b.label ? -1 : 1)).map((sig) => [sig.label, sig]));
});

/** `API Machinery`. */
export function sigName(catalog: Catalog, label: string): string {
  return sigsOf(catalog).get(label)?.name ?? label;
}

/** `SIG API Machinery`, or an area's own name. */
export function sigTitle(catalog: Catalog, label: string): string {
  return `${catalog.project.groupPrefix ?? ""}${sigName(catalog, label)}`;
}

/** How a chat command about this project's SIGs or areas starts: `subscribe`, `subscribe tensorflow`. */
export const commandFor = ({ name, groupPrefix }: Project, verb: string) =>
  groupPrefix ? verb : `${verb} ${name}`;

const labelsBySpelling = perCatalog(
  (catalog) => new Map([...sigsOf(catalog).keys()].map((label) => [squeezed(label), label])),
);

/** The label of the SIG or area that a person means, if the project has it. */
export function resolveSig(catalog: Catalog, typed: string): string | undefined {
  const labels = labelsBySpelling(catalog);
  const spelling = squeezed(typed);
  return (
    labels.get(spelling) ?? labels.get(squeezed(sigLabel(typed))) ?? labels.get(spelling.replace(/^sig/, ""))
  );
}

export function nearestSigs(catalog: Catalog, typed: string): string[] {
  const spelling = squeezed(sigLabel(typed)).slice(0, 60);
  const gap = (label: string) =>
    spelling.length > 2 && squeezed(label).includes(spelling)
      ? 0
      : distance(spelling, squeezed(label)) / Math.max(spelling.length, label.length);
  return [...sigsOf(catalog).values()]
    .filter((sig) => sig.current)
    .map((sig) => sig.label)
    .sort((a, b) => gap(a) - gap(b))
    .slice(0, 3)
    .filter((label, position) => position === 0 || gap(label) < 0.7);
}
