import type { Catalog } from "../../model/catalog.js";
import { followUp } from "../../question/follow-up.js";
import { speaksOf } from "../../question/glossary.js";
import { readMessage } from "../../question/message.js";
import { projectIn } from "../../question/project.js";
import { type Intent, type Question, readQuestion } from "../../question/question.js";
import { questionOf, type SavedQuestion } from "../../question/saved.js";
import { queryOf } from "../../search/query.js";
import { type SearchResult, search } from "../../search/search.js";
import type { Asked, Lead } from "../feature.js";
import { FEATURES } from "../index.js";

export type Setting = Pick<Asked, "now"> & Partial<Pick<Asked, "clusters" | "channel">>;

/** What one project has on a question. */
export interface Attempt {
  catalog: Catalog;
  question: Question;
  lead?: Lead;
  /** Absent where the lead needs no search results under it. */
  searched?: SearchResult;
  answered: boolean;
}

/** How much of a question a project must cover to answer it unasked. */
const SURE = 0.8;

const clustersFor = ({ project }: Catalog, { clusters }: Setting) =>
  (project.runsOnClusters && clusters) || [];
/** What a question is taken for when the features have no answer to what it seemed to ask. */
const FALLBACKS: Partial<Record<Intent, Intent[]>> = { availability: ["timeline", "search"] };

/** The first feature that has an answer gives it. */
async function leadFor(asked: Asked): Promise<Lead | undefined> {
  const { intent } = asked.question;
  for (const name of [intent, ...(FALLBACKS[intent] ?? [])]) {
    for (const { answers } of FEATURES) {
      const lead = await answers?.[name]?.(asked);
      if (lead) return lead;
    }
  }
  return undefined;
}

const coverageOf = ({ searched }: Attempt) => searched?.coverage ?? 1;

const catalogOf = (catalogs: readonly Catalog[], saved?: SavedQuestion) =>
  catalogs.find(({ project }) => project.name === saved?.project) ?? (catalogs[0] as Catalog);

/** The search runs only if it is wanted, so a verdict does not wait for the index. */
async function attempt(catalog: Catalog, question: Question, setting: Setting): Promise<Attempt> {
  let result: Promise<SearchResult> | undefined;
  const searchOnce = () => (result ??= search(catalog, question));
  const asked = {
    ...setting,
    question,
    catalog,
    clusters: clustersFor(catalog, setting),
    search: searchOnce,
  };
  const lead = await leadFor(asked);
  const searched = lead?.isComplete ? undefined : await searchOnce();
  const answered = lead ? !lead.isSmallTalk : !searched?.doubt && searched?.changes.length !== 0;
  return { catalog, question, lead, searched: lead && searched?.doubt ? undefined : searched, answered };
}

/** A saved question lacks some words of the message, so what the first page showed is put first again. */
export async function attemptAgain(catalogs: readonly Catalog[], saved: SavedQuestion, setting: Setting) {
  const catalog = catalogOf(catalogs, saved);
  const result = await attempt(catalog, questionOf(catalog, saved, clustersFor(catalog, setting)), setting);
  const { lead, searched } = result;
  const shown = saved.shown.flatMap(
    ({ changes: [id] }) => catalog.changes.find((change) => change.id === id) ?? [],
  );
  if (lead || !searched || searched.type === "list" || shown.length === 0) return result;
  const rest = searched.changes.filter(
    (change) => !shown.includes(change) && !searched.offTopic.includes(change),
  );
  const changes = [...shown, ...rest];
  return { ...result, answered: true, searched: { ...searched, doubt: undefined, offTopic: [], changes } };
}

/** The named project answers, or else the default one. Another steps in only when it is sure. */
export async function bestAttempt(
  catalogs: readonly Catalog[],
  message: string,
  setting: Setting,
  previous?: SavedQuestion,
): Promise<Attempt> {
  const main = catalogs[0] as Catalog;
  const readIn = (catalog: Catalog) => readQuestion(catalog, message, clustersFor(catalog, setting));
  const attemptIn = (catalog: Catalog) => attempt(catalog, readIn(catalog), setting);
  const project = projectIn(
    catalogs.map(({ project }) => project),
    message,
  );
  const last = catalogOf(catalogs, previous);
  if (previous && (!project || project === last.project)) {
    const clusters = clustersFor(last, setting);
    const whole = followUp(last, readMessage(last, message, clusters), questionOf(last, previous, clusters));
    if (whole) return attempt(last, whole, setting);
  }
  const named = catalogs.find((catalog) => catalog.project === project) ?? main;
  // An add-on's own notes do not say which Kubernetes versions it supports.
  const ofAddon = named !== main && readIn(main).addon ? await attemptIn(main) : undefined;
  if (ofAddon?.lead) return ofAddon;
  const first = await attemptIn(named);
  if (named === main && (first.answered || first.lead)) return first;
  const isOfMain = speaksOf(main.project, (await queryOf(named, first.question)).reading.phrases);

  // "Prometheus cannot scrape the kubelet" names one project and is about another.
  if (named !== main && isOfMain) {
    const usual = await attemptIn(main);
    if (usual.answered && (!first.answered || coverageOf(usual) > coverageOf(first))) return usual;
  }
  if (named !== main || isOfMain) return first;
  const others = await Promise.all(catalogs.slice(1).map(attemptIn));
  const isSure = ({ answered, searched }: Attempt) =>
    answered && searched && searched.type !== "list" && searched.coverage >= SURE;
  return others.find(isSure) ?? first;
}
