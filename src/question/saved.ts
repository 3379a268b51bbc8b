import { z } from "zod";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { PROGRAMS } from "../model/programs.js";
import { PROVIDERS } from "../model/provider.js";
import { subjectKey } from "../model/subject.js";
import { subjectsNamed } from "../model/timeline.js";
import { readVersion } from "../model/versions.js";
import { INTENTS } from "./intent.js";
import type { Intent, Question } from "./question.js";

const list = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);
const version = z.string().refine((text) => readVersion(text) === text);
const range = z.object({
  from: version.optional(),
  to: version.optional(),
  exclusive: z.boolean().optional(),
});

/** The parts of a question that may be kept. Any other is dropped, so a new one is private until it is listed here. */
const SAVED = z.object({
  project: z.string(),
  intent: z.string().transform((name) => name as Intent),
  subjects: list(z.object({ type: z.string(), name: z.string(), owner: z.string().optional() })),
  asking: z
    .object({
      stage: z.enum(["stable", "default", "beta", "alpha"]).optional(),
      when: z.boolean().optional(),
      behaviour: z.boolean().optional(),
    })
    .default({}),
  versions: list(z.object({ version, role: z.enum(["at", "from", "to", "control-plane", ...PROGRAMS]) })),
  programs: list(z.enum(PROGRAMS)),
  provider: z.enum(PROVIDERS).optional(),
  cluster: z.string().optional(),
  topic: z.string().default(""),
  intents: list(z.enum(Object.keys(INTENTS) as (keyof typeof INTENTS)[])),
  scope: z.object({ sigs: list(z.string()), kinds: list(z.string()), ranges: list(range) }),
  hasFilters: z.boolean().default(false),
  hints: list(range),
  prs: list(z.number()),
  cves: list(z.string()),
  keps: list(z.number()),
  /** The ids of the changes that the first page of its answer showed. */
  shown: list(z.string()),
});

/** A question as it is stored for follow-ups and put in buttons: typed parts and the catalog's own words, never its text. */
export type SavedQuestion = z.infer<typeof SAVED>;

/** `words` are those of the question that the notes have too. */
export function savedOf(
  catalog: Catalog,
  question: Question,
  words: string[],
  shown: string[],
): SavedQuestion {
  return SAVED.parse({
    ...question,
    project: catalog.project.name,
    cluster: question.cluster?.name,
    topic: words.join(" "),
    // A bare number may be a PIN.
    prs: question.prs.filter((pr) => catalog.changes.some(({ prs }) => prs.includes(pr))),
    shown,
  });
}

export function questionOf(catalog: Catalog, saved: SavedQuestion, clusters: readonly Cluster[]): Question {
  const { project, shown, versions, ...parts } = saved;
  const keys = saved.subjects.map((subject) => subjectKey(subject as Question["subjects"][number]));
  const names = new Set(saved.subjects.map(({ name }) => name));
  return {
    ...parts,
    project: catalog.project,
    namesProject: false,
    subjects: [...names]
      .flatMap((name) => subjectsNamed(catalog, name))
      .filter((subject) => keys.includes(subjectKey(subject))),
    feature: saved.subjects.length > 0 ? [] : saved.topic.split(" ").filter(Boolean),
    versions: versions as Question["versions"],
    cluster: clusters.find(({ name }) => name === saved.cluster),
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
