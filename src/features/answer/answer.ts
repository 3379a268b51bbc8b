import { unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import type { Change } from "../../model/note.js";
import type { Verdict } from "../../model/verdict.js";
import { plainQuestion } from "../../question/paste.js";
import type { Intent } from "../../question/question.js";
import { pageCommand, type SavedQuestion, savedOf } from "../../question/saved.js";
import type { Reply } from "../../reply/reply.js";
import { knownWords } from "../../search/query.js";
import { withWords } from "../../search/search.js";
import { type Attempt, attemptAgain, bestAttempt, type Setting } from "./attempt.js";
import { nextStep } from "./next-step.js";
import { answerReply } from "./reply.js";

export interface Answer {
  answered: boolean;
  reply: Reply;
  verdict?: Verdict;
  /** Up to ten, best first. */
  results: Change[];
  /** All of them, for a caller that has pages of its own. */
  found: Change[];
  /** What a follow-up builds on. */
  saved?: SavedQuestion;
  /** False for small talk and for setting the channel up. */
  isFromNotes?: boolean;
  /** The command that gives this page again, where there is one. */
  again?: string;
}

interface Options {
  page?: number;
  previous?: SavedQuestion;
  /** How many notes the first page lists, for a caller that lists them itself. */
  room?: number;
}

const MOST_RESULTS = 10;
const LONGEST_COMMAND = 1_900;
const SHOWN = { matches: 5, underLead: 3, list: 10, later: 8 };
const SETUP: Intent[] = [
  "subscribe",
  "unsubscribe",
  "subscriptions",
  "set-cluster",
  "forget-cluster",
  "clusters",
  "shares",
  "share",
  "set-plan",
  "end-plan",
  "status",
  "help",
  "sigs",
];

export async function answer(
  catalogs: readonly Catalog[],
  asked: string | SavedQuestion,
  { page = 1, previous, room, ...setting }: Setting & Options,
): Promise<Answer> {
  if (catalogs.length === 0)
    throw new InputError("There are no release notes yet. Run `sigwatch sync`, or wait for the first sync.");
  const message = typeof asked === "string" ? plainQuestion(asked) : "";
  const attempt =
    typeof asked === "string"
      ? await bestAttempt(catalogs, message, setting, previous)
      : await attemptAgain(catalogs, asked, setting);
  const { catalog, question, lead, searched, answered } = attempt;
  const found = searched?.changes ?? lead?.changes ?? [];
  const changes = changesShown(attempt);
  const onFirstPage =
    room ?? lead?.room ?? SHOWN[lead ? "underLead" : searched?.type === "list" ? "list" : "matches"];
  const start = page === 1 ? 0 : onFirstPage + (page - 2) * SHOWN.later;
  const end = page === 1 ? onFirstPage : start + SHOWN.later;

  const kept = toSave(attempt, changes.slice(0, onFirstPage));
  const isFromNotes = !lead?.isSmallTalk && !SETUP.includes(question.intent);
  // A name that only an inventory has is not saved, so that answer cannot be given again.
  const isRepeatable = answered && isFromNotes && (kept.intent !== "usage" || kept.subjects.length > 0);
  const commandFor = (page: number) =>
    [pageCommand(page, kept)].find(({ length }) => isRepeatable && length <= LONGEST_COMMAND);
  const more =
    end < changes.length &&
    (!lead || end > SHOWN.underLead || (!lead.isComplete && end > 1)) &&
    commandFor(page + 1);
  const reply = answerReply({
    ...{ catalog, message, lead, searched, page },
    notesFirst: Boolean(lead?.better?.length),
    changes: changes.slice(start, end),
    isDetailed:
      question.asking.replacement || (!lead && changes.length === 1 && searched?.type !== "matches"),
    showProject: catalogs.length > 1,
    action: more
      ? { label: "More results", command: more }
      : !answered && searched
        ? nextStep(catalog, searched)
        : undefined,
  });
  return {
    ...{ answered, isFromNotes, reply, found },
    verdict: lead?.verdict,
    results: (page === 1 ? found : changes).slice(start, start + MOST_RESULTS),
    saved: lead?.isSmallTalk
      ? previous && { ...previous, offer: undefined }
      : { ...kept, offer: lead?.offer, page: end < changes.length ? page : undefined },
    again: commandFor(page),
  };
}

/** First come the notes on words that the lead leaves out, or that a follow-up added. */
function changesShown({ question: { focus }, lead, searched }: Attempt): Change[] {
  if (!searched) return lead?.changes ?? [];
  const found = searched.doubt ? [] : searched.changes;
  const first =
    lead?.better ?? (focus?.length ? withWords(searched, found.slice(0, MOST_RESULTS), focus) : []);
  return unique([...first, ...found.filter((change) => !searched.offTopic.includes(change))]);
}

/** The question as a follow-up takes it up. A subject that does not explain all of it would get a yes or no next time. */
function toSave({ catalog, question, lead, searched }: Attempt, changes: readonly Change[]): SavedQuestion {
  const subjects = lead?.subjects ?? question.subjects;
  const asking = lead?.isPartial ? { ...question.asking, claim: undefined } : question.asking;
  // "And the second one?" after "the first one" still counts in the list.
  const isOfOneEntry = (question.scope.among || question.cves[0]) && changes.length <= 1 && question.shown;
  const shown = isOfOneEntry || lead?.listed || changes.map(({ id }) => ({ changes: [id] }));
  return savedOf(
    catalog,
    { ...question, subjects, asking, shown, names: lead?.names ?? [] },
    searched ? knownWords(searched) : [],
  );
}
