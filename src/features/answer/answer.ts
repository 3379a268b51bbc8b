import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import type { Change } from "../../model/note.js";
import type { Verdict } from "../../model/verdict.js";
import { followUp } from "../../question/follow-up.js";
import { speaksOf } from "../../question/glossary.js";
import { plainQuestion } from "../../question/paste.js";
import { projectIn } from "../../question/project.js";
import { type Question, readQuestion } from "../../question/question.js";
import { questionOf, type SavedQuestion, savedOf, serialize } from "../../question/saved.js";
import type { Reply } from "../../reply/reply.js";
import { highlighter } from "../../search/highlight.js";
import { knownWords } from "../../search/query.js";
import { type Findings, search } from "../../search/search.js";
import type { Asked, Lead } from "../feature.js";
import { FEATURES } from "../index.js";
import { answerReply } from "./reply.js";
import { leadOf, readAs } from "./wording.js";

export interface Answer {
  answered: boolean;
  reply: Reply;
  verdict?: Verdict;
  /** Up to ten, best first. */
  results: Change[];
  saved: SavedQuestion;
  /** The command that gives this page again, where there is one. */
  again?: string;
}

type Setting = Pick<Asked, "now"> & Partial<Pick<Asked, "clusters" | "channel">>;

interface Attempt {
  findings: Findings;
  story?: Lead;
  answered: boolean;
}

const MOST_RESULTS = 10;
const LONGEST_COMMAND = 1_900;
const SHOWN = { first: 3, list: 8, later: 5 };
/** How much of a question a project must cover to answer it unasked. */
const SURE = 0.8;

export async function answer(
  catalogs: readonly Catalog[],
  question: string | SavedQuestion,
  { page = 1, previous, ...setting }: Setting & { page?: number; previous?: SavedQuestion },
): Promise<Answer> {
  const [main] = catalogs;
  if (!main)
    throw new InputError("There are no release notes yet. Run `sigwatch sync`, or wait for the first sync.");
  const message = typeof question === "string" ? plainQuestion(question) : "";
  const { findings, story, answered } =
    typeof question === "string"
      ? await bestAttempt(catalogs, message, setting, previous)
      : await attemptAgain(catalogs, question, setting);
  // Near matches add nothing to a story.
  const standsAlone = story !== undefined && Boolean(findings.doubt || story.isComplete);
  const found = standsAlone ? (story.changes ?? []) : findings.changes;
  const changes = standsAlone ? found : found.filter((change) => !findings.strays.includes(change));

  const onFirstPage = findings.type === "list" && !story ? SHOWN.list : (story?.room ?? SHOWN.first);
  const start = page === 1 ? 0 : onFirstPage + (page - 2) * SHOWN.later;
  const end = page === 1 ? onFirstPage : start + SHOWN.later;
  // A story already gives a security advisory in full.
  const shown = changes
    .slice(start, end)
    .filter(
      (change) =>
        !(story?.changes?.includes(change) && change.kinds.includes("security") && change.prs.length === 0),
    );
  const saved = savedOf(
    findings.catalog,
    { ...findings.question, subjects: story?.subjects ?? findings.question.subjects },
    knownWords(findings),
    changes.slice(0, onFirstPage).map(({ id }) => id),
  );
  // A name that only an inventory has is not saved, so that answer cannot be given again.
  const isRepeatable = answered && (saved.intent !== "usage" || saved.subjects.length > 0);
  const commandFor = (page: number) =>
    [`more ${page} ${serialize(saved)}`].find(({ length }) => isRepeatable && length <= LONGEST_COMMAND);
  const isPastEnd = page > 1 && shown.length === 0;
  const reply = answerReply({
    catalog: findings.catalog,
    story: page === 1 ? story : undefined,
    lead: isPastEnd ? "There are no more results." : story ? undefined : leadOf(findings, message),
    changes: shown,
    isMatch: highlighter(findings),
    showProject: catalogs.length > 1,
    readAs: standsAlone || story?.verdict ? [] : readAs(findings, message),
    more: end < changes.length ? commandFor(page + 1) : undefined,
  });
  const results = (page === 1 ? found : changes).slice(start, start + MOST_RESULTS);
  return { answered, reply, verdict: story?.verdict, results, saved, again: commandFor(page) };
}

const clustersFor = ({ project }: Catalog, { clusters }: Setting) =>
  (project.runsOnClusters && clusters) || [];

const catalogOf = (catalogs: readonly Catalog[], saved?: SavedQuestion) =>
  catalogs.find(({ project }) => project.name === saved?.project) ?? (catalogs[0] as Catalog);

/** A saved question lacks some words of the message, so what the first page showed is put first again. */
async function attemptAgain(
  catalogs: readonly Catalog[],
  saved: SavedQuestion,
  setting: Setting,
): Promise<Attempt> {
  const catalog = catalogOf(catalogs, saved);
  const result = await attempt(catalog, questionOf(catalog, saved, clustersFor(catalog, setting)), setting);
  const shown = saved.shown.flatMap((id) => catalog.changes.find((change) => change.id === id) ?? []);
  if (result.story || shown.length === 0) return result;
  const { changes, strays } = result.findings;
  const rest = changes.filter((change) => !shown.includes(change) && !strays.includes(change));
  return {
    answered: true,
    findings: { ...result.findings, doubt: undefined, strays: [], changes: [...shown, ...rest] },
  };
}

async function attempt(catalog: Catalog, question: Question, setting: Setting): Promise<Attempt> {
  const clusters = clustersFor(catalog, setting);
  const findings = await search(catalog, question);
  const found = findings.doubt ? [] : findings.changes;
  const answerer = FEATURES.map(({ answers }) => answers?.[question.intent]).find(Boolean);
  const story = await answerer?.({ ...setting, question, catalog, clusters, found });
  return {
    findings,
    story,
    answered: story !== undefined || found.length > 0,
  };
}

/** The named project answers, or else the default one. Another steps in only when it is sure. */
async function bestAttempt(
  catalogs: readonly Catalog[],
  message: string,
  setting: Setting,
  previous?: SavedQuestion,
): Promise<Attempt> {
  const main = catalogs[0] as Catalog;
  const readIn = (catalog: Catalog) => readQuestion(catalog, message, clustersFor(catalog, setting));
  const project = projectIn(
    catalogs.map(({ project }) => project),
    message,
  );
  const last = catalogOf(catalogs, previous);
  if (previous && (!project || project === last.project)) {
    const clusters = clustersFor(last, setting);
    const alone = readIn(last);
    const whole = followUp(message, alone, questionOf(last, previous, clusters), clusters);
    if (whole !== alone) return attempt(last, whole, setting);
  }
  const named = catalogs.find((catalog) => catalog.project === project) ?? main;
  const first = await attempt(named, readIn(named), setting);
  const isOfMain = speaksOf(main.project, first.findings.reading.phrases);

  // "Prometheus cannot scrape the kubelet" names one project and is about another.
  if (named !== main && isOfMain) {
    const usual = await attempt(main, readIn(main), setting);
    if (usual.answered && (!first.answered || usual.findings.coverage > first.findings.coverage))
      return usual;
  }
  if (first.answered || named !== main || isOfMain) return first;
  const others = await Promise.all(
    catalogs.slice(1).map((catalog) => attempt(catalog, readIn(catalog), setting)),
  );
  const sure = others.find(
    ({ answered, findings }) => answered && findings.type !== "list" && findings.coverage >= SURE,
  );
  return sure ?? first;
}
