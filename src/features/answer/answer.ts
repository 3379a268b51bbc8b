import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import type { Change } from "../../model/note.js";
import type { Verdict } from "../../model/verdict.js";
import { plainQuestion } from "../../question/paste.js";
import { type SavedQuestion, savedOf, serialize } from "../../question/saved.js";
import type { Reply } from "../../reply/reply.js";
import { knownWords } from "../../search/query.js";
import { attemptAgain, bestAttempt, type Setting } from "./attempt.js";
import { answerReply } from "./reply.js";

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

const MOST_RESULTS = 10;
const LONGEST_COMMAND = 1_900;
const SHOWN = { first: 3, list: 8, later: 5 };

export async function answer(
  catalogs: readonly Catalog[],
  asked: string | SavedQuestion,
  { page = 1, previous, ...setting }: Setting & { page?: number; previous?: SavedQuestion },
): Promise<Answer> {
  if (catalogs.length === 0)
    throw new InputError("There are no release notes yet. Run `sigwatch sync`, or wait for the first sync.");
  const message = typeof asked === "string" ? plainQuestion(asked) : "";
  const { catalog, question, lead, searched, answered } =
    typeof asked === "string"
      ? await bestAttempt(catalogs, message, setting, previous)
      : await attemptAgain(catalogs, asked, setting);
  const found = searched?.changes ?? lead?.changes ?? [];
  const changes = found.filter((change) => !searched?.offTopic.includes(change));

  const onFirstPage = lead?.room ?? (searched?.type === "list" && !lead ? SHOWN.list : SHOWN.first);
  const start = page === 1 ? 0 : onFirstPage + (page - 2) * SHOWN.later;
  const end = page === 1 ? onFirstPage : start + SHOWN.later;
  const saved = savedOf(
    catalog,
    { ...question, subjects: lead?.subjects ?? question.subjects },
    searched ? knownWords(searched) : [],
    changes.slice(0, onFirstPage).map(({ id }) => id),
  );
  // A name that only an inventory has is not saved, so that answer cannot be given again.
  const isRepeatable = answered && (saved.intent !== "usage" || saved.subjects.length > 0);
  const commandFor = (page: number) =>
    [`more ${page} ${serialize(saved)}`].find(({ length }) => isRepeatable && length <= LONGEST_COMMAND);
  const reply = answerReply({
    ...{ catalog, message, lead, searched, page },
    changes: changes.slice(start, end),
    showProject: catalogs.length > 1,
    more: end < changes.length ? commandFor(page + 1) : undefined,
  });
  const results = (page === 1 ? found : changes).slice(start, start + MOST_RESULTS);
  return { answered, reply, verdict: lead?.verdict, results, saved, again: commandFor(page) };
}
