import { unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import type { Change } from "../../model/note.js";
import type { Verdict } from "../../model/verdict.js";
import { plainQuestion } from "../../question/paste.js";
import type { Intent } from "../../question/question.js";
import { type SavedQuestion, savedOf, serialize } from "../../question/saved.js";
import { termOf } from "../../question/words.js";
import type { Reply } from "../../reply/reply.js";
import { knownWords } from "../../search/query.js";
import type { SearchResult } from "../../search/search.js";
import { attemptAgain, bestAttempt, type Setting } from "./attempt.js";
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
  const { catalog, question, lead, searched, answered } =
    typeof asked === "string"
      ? await bestAttempt(catalogs, message, setting, previous)
      : await attemptAgain(catalogs, asked, setting);
  const found = searched?.changes ?? lead?.changes ?? [];
  const listed = searched?.doubt ? [] : found.filter((change) => !searched?.offTopic.includes(change));
  // Where the lead leaves words of the question out, the notes on those words are the better answer.
  const onWords =
    (searched && lead?.unexplained?.length && notesOn(searched, listed, lead.unexplained)) || [];
  const changes = unique([...onWords, ...listed]);

  const usualRoom = lead
    ? (lead.room ?? SHOWN.underLead)
    : searched?.type === "list"
      ? SHOWN.list
      : SHOWN.matches;
  const onFirstPage = room ?? usualRoom;
  const start = page === 1 ? 0 : onFirstPage + (page - 2) * SHOWN.later;
  const end = page === 1 ? onFirstPage : start + SHOWN.later;
  const shown = changes.slice(0, onFirstPage).map(({ id }) => ({ changes: [id] }));
  const isOfLead = !lead?.unexplained?.length;
  const kept = savedOf(
    catalog,
    {
      ...question,
      names: lead?.names ?? [],
      subjects: isOfLead ? (lead?.subjects ?? question.subjects) : [],
      // "And the second one?" after "the first one" still counts in the list.
      shown: question.scope.among && changes.length === 1 ? question.shown : shown,
    },
    searched ? knownWords(searched) : [],
  );
  // A name that only an inventory has is not saved, so that answer cannot be given again.
  const isFromNotes = !lead?.isSmallTalk && !SETUP.includes(question.intent);
  const isRepeatable = answered && isFromNotes && (kept.intent !== "usage" || kept.subjects.length > 0);
  const commandFor = (page: number) =>
    [`more ${page} ${serialize(kept)}`].find(({ length }) => isRepeatable && length <= LONGEST_COMMAND);
  const hasMore = end < changes.length && !(lead?.isComplete && end <= SHOWN.underLead);
  const more = hasMore && commandFor(page + 1);
  const reply = answerReply({
    ...{ catalog, message, lead, searched, page },
    changes: changes.slice(start, end),
    notesFirst: onWords.length > 0 && question.asking.claim !== undefined,
    showProject: catalogs.length > 1,
    action: more
      ? { label: "More results", command: more }
      : !answered && searched
        ? nextStep(catalog, searched)
        : undefined,
  });
  const saved = lead?.isSmallTalk
    ? previous && { ...previous, offer: undefined }
    : { ...kept, offer: lead?.offer, page: end < changes.length ? page : undefined };
  const results = (page === 1 ? found : changes).slice(start, start + MOST_RESULTS);
  return {
    answered,
    isFromNotes,
    reply,
    verdict: lead?.verdict,
    results,
    found,
    saved,
    again: commandFor(page),
  };
}

/** Those of the best changes that have all of these words. */
function notesOn(
  { catalog, index }: SearchResult,
  changes: readonly Change[],
  words: readonly string[],
): Change[] {
  return changes
    .slice(0, MOST_RESULTS)
    .filter((change) => words.every((word) => index.holds(catalog.changes.indexOf(change), termOf(word))));
}
