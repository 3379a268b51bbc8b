import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import type { Change } from "../../model/note.js";
import type { Verdict } from "../../model/verdict.js";
import { withSubject } from "../../question/follow-up.js";
import { speaksOf } from "../../question/glossary.js";
import { plainQuestion } from "../../question/paste.js";
import { projectIn } from "../../question/project.js";
import { readQuestion } from "../../question/question.js";
import type { Reply } from "../../reply/reply.js";
import { highlighter } from "../../search/highlight.js";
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
  /** A question that gives the same answer, short enough for a button. */
  subject: string;
}

type Setting = Pick<Asked, "now"> & Partial<Pick<Asked, "clusters" | "channel">>;

interface Attempt {
  findings: Findings;
  story?: Lead;
  answered: boolean;
}

const MOST_RESULTS = 10;
const SHOWN = { first: 3, list: 8, later: 5 };
/** How much of a question a project must cover to answer it unasked. */
const SURE = 0.8;

export async function answer(
  catalogs: readonly Catalog[],
  question: string,
  { page = 1, previous, ...setting }: Setting & { page?: number; previous?: string },
): Promise<Answer> {
  const [main] = catalogs;
  if (!main)
    throw new InputError("There are no release notes yet. Run `sigwatch sync`, or wait for the first sync.");
  const { clusters } = setting;
  const message = plainQuestion(question);
  const subject = plainQuestion(
    previous ? withSubject(message, readQuestion(main, previous, clusters), clusters) : message,
  );
  const { findings, story, answered } = await bestAttempt(catalogs, subject, setting);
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
  const isPastEnd = page > 1 && shown.length === 0;
  const reply = answerReply({
    catalog: findings.catalog,
    story: page === 1 ? story : undefined,
    lead: isPastEnd ? "There are no more results." : story ? undefined : leadOf(findings, subject),
    changes: shown,
    isMatch: highlighter(findings),
    showProject: catalogs.length > 1,
    readAs: standsAlone || story?.verdict ? [] : readAs(findings, subject),
    more: answered && end < changes.length ? `more ${page + 1} ${subject}` : undefined,
  });
  const results = (page === 1 ? found : changes).slice(start, start + MOST_RESULTS);
  return { answered, reply, verdict: story?.verdict, results, subject };
}

async function attempt(catalog: Catalog, subject: string, setting: Setting): Promise<Attempt> {
  const clusters = (catalog.project.runsOnClusters && setting.clusters) || [];
  const question = readQuestion(catalog, subject, clusters);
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
  subject: string,
  setting: Setting,
): Promise<Attempt> {
  const main = catalogs[0] as Catalog;
  const project = projectIn(
    catalogs.map(({ project }) => project),
    subject,
  );
  const named = catalogs.find((catalog) => catalog.project === project) ?? main;
  const first = await attempt(named, subject, setting);
  const isOfMain = speaksOf(main.project, first.findings.reading.phrases);

  // "Prometheus cannot scrape the kubelet" names one project and is about another.
  if (named !== main && isOfMain) {
    const usual = await attempt(main, subject, setting);
    if (usual.answered && (!first.answered || usual.findings.coverage > first.findings.coverage))
      return usual;
  }
  if (first.answered || named !== main || isOfMain) return first;
  const others = await Promise.all(catalogs.slice(1).map((catalog) => attempt(catalog, subject, setting)));
  const sure = others.find(
    ({ answered, findings }) => answered && findings.type !== "list" && findings.coverage >= SURE,
  );
  return sure ?? first;
}
