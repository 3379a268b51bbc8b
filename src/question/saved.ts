import { z } from "zod";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { ADDONS } from "../model/known-addons.js";
import { PROGRAMS } from "../model/programs.js";
import { PROVIDERS } from "../model/provider.js";
import { type SubjectType, subjectKey } from "../model/subject.js";
import { subjectsNamed } from "../model/timeline.js";
import { readVersion } from "../model/versions.js";
import { CLAIM_NAMES } from "./asking.js";
import { NOTE_TYPES } from "./note-types.js";
import { type Entry, type Intent, LISTS, type Question } from "./question.js";
import { STAGES } from "./scope.js";
import { SUBSCRIPTION_CHANGE } from "./subscription-change.js";

const list = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);
const version = z.string().refine((text) => readVersion(text) === text);
const flag = z.boolean().optional();
const subject = z.object({
  type: z.string().transform((name) => name as SubjectType),
  name: z.string(),
  owner: z.string().optional(),
});
const range = z.object({
  from: version.optional(),
  to: version.optional(),
  exclusive: flag,
});

/** The parts of a question that may be kept. Any other is dropped, so a new one is private until it is listed here. */
const SAVED = z.object({
  project: z.string(),
  intent: z.string().transform((name) => name as Intent),
  subjects: list(subject),
  asking: z
    .object({
      claim: z.enum(CLAIM_NAMES).optional(),
      stage: z.enum(STAGES).optional(),
      ...{
        when: flag,
        isOfStep: flag,
        isOfGate: flag,
        isOurs: flag,
        isOfFixes: flag,
        isStill: flag,
        isExplicit: flag,
        replacement: flag,
      },
    })
    .default({}),
  versions: list(
    z.object({ version, role: z.enum(["at", "from", "to", "skipped", "control-plane", ...PROGRAMS]) }),
  ),
  programs: list(z.enum(PROGRAMS)),
  provider: z.enum(PROVIDERS).optional(),
  cluster: z.string().optional(),
  addon: z.object({ name: z.enum(Object.keys(ADDONS)), version: version.optional() }).optional(),
  clusters: list(z.string()),
  /** Only those that were found in the channel's shares or inventories. */
  names: list(z.string()),
  subscription: SUBSCRIPTION_CHANGE.optional(),
  topic: z.string().default(""),
  noteTypes: list(z.enum(Object.keys(NOTE_TYPES) as (keyof typeof NOTE_TYPES)[])),
  scope: z.object({
    sigs: list(z.string()),
    kinds: list(z.string()),
    ranges: list(range),
    alsoKinds: z.array(z.string()).optional(),
    among: z.array(z.string()).optional(),
  }),
  hasFilters: z.boolean().default(false),
  hints: list(range),
  prs: list(z.number()),
  cves: list(z.string()),
  keps: list(z.number()),
  /** What the first page of its answer listed. A button of an earlier release has bare ids. */
  shown: list(
    z.preprocess(
      (entry) => (typeof entry === "string" ? { changes: [entry] } : entry),
      z.object({
        changes: list(z.string()),
        subjects: z.array(subject).optional(),
        cves: z.array(z.string()).optional(),
      }),
    ),
  ),
  /** The command that its answer offered, which "yes" runs. */
  offer: z.string().optional(),
  /** The last page that was shown, where there is another. */
  page: z.number().optional(),
});

/** A question as it is stored for follow-ups and put in buttons: typed parts and the catalog's own words, never its text. */
export type SavedQuestion = z.infer<typeof SAVED>;

/** What a thread has after a command that leaves nothing to follow up. */
export const NOTHING_ASKED = SAVED.parse({ project: "", intent: "help", scope: {} });

/** `words` are those of the question that the notes have too. */
export function savedOf(catalog: Catalog, question: Question, words: string[]): SavedQuestion {
  return SAVED.parse({
    ...question,
    project: catalog.project.name,
    cluster: question.cluster?.name,
    clusters: question.clusters.map(({ name }) => name),
    topic: words.join(" "),
    // A bare number may be a PIN.
    prs: question.prs.filter((pr) => catalog.changes.some(({ prs }) => prs.includes(pr))),
  });
}

export function questionOf(catalog: Catalog, saved: SavedQuestion, clusters: readonly Cluster[]): Question {
  const { project, versions, offer, page, ...parts } = saved;
  const keys = saved.subjects.map((subject) => subjectKey(subject));
  const words = saved.topic.split(" ").filter(Boolean);
  const names = new Set(saved.subjects.map(({ name }) => name));
  return {
    ...parts,
    project: catalog.project,
    namesProject: false,
    tokens: [],
    claimWords: saved.subjects.length > 0 ? [] : words,
    subjects: [...names]
      .flatMap((name) => subjectsNamed(catalog, name))
      .filter((subject) => keys.includes(subjectKey(subject))),
    feature: saved.subjects.length > 0 ? [] : words,
    versions: versions as Question["versions"],
    cluster: clusters.find(({ name }) => name === saved.cluster),
    clusters: clusters.filter(({ name }) => saved.clusters.includes(name) || name === saved.cluster),
  };
}

const isDefault = (value: unknown) => !value || (Array.isArray(value) && value.length === 0);

/** Short, because a button holds 2,000 characters. */
export const serialize = (saved: SavedQuestion) =>
  JSON.stringify(saved, (_, value) => (isDefault(value) ? undefined : value));

/** Undefined for any other text. */
export function deserialize(text = ""): SavedQuestion | undefined {
  try {
    return SAVED.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** The command for a page of its answer. Only a search needs what the first page showed. */
export function pageCommand(page: number, { offer, page: _, ...question }: SavedQuestion): string {
  return `more ${page} ${serialize({ ...question, shown: LISTS.includes(question.intent) ? [] : question.shown })}`;
}

/** A digest or an alert, as the list that a follow-up under it is about. */
export function savedListOf(
  listed: readonly (Entry & { project: string })[],
  asked?: SavedQuestion,
): SavedQuestion | undefined {
  const project = listed[0]?.project;
  const entries = listed.filter((entry) => entry.project === project);
  const scope = { ...asked?.scope, among: entries.flatMap(({ changes }) => changes) };
  return project ? SAVED.parse({ ...asked, project, intent: "list", scope, shown: entries }) : asked;
}
