import { InputError } from "../../base/errors.js";
import { perCatalog } from "../../model/catalog.js";
import type { Project } from "../../model/note.js";
import type { SavedQuestion } from "../../question/saved.js";
import { prepareSearch } from "../../search/search-index.js";
import { type Context, clustersOf, notReadYet } from "../context.js";
import type { Channel } from "../feature.js";
import { staleWarnings } from "../stale.js";
import { type Answer, answer } from "./answer.js";

export const LONGEST_QUESTION = 10_000;

/** For a process that will answer many questions. Answering one, with a typo, loads the word lists and describes the gates. */
export const prepareAnswers = perCatalog(async (catalog) => {
  await prepareSearch(catalog);
  await answer([catalog], "is resizng of volumes on by default?", { now: 0 });
});

/** The answer, with a warning in front if the notes are stale. */
export async function answerQuestion(
  context: Omit<Context, "digestWaitMinutes">,
  question: string | SavedQuestion,
  {
    place,
    run,
    ...options
  }: { page?: number; previous?: SavedQuestion } & Partial<Omit<Channel, "store">> = {},
): Promise<Answer> {
  if (typeof question === "string" && question.length > LONGEST_QUESTION) {
    throw new InputError(
      `That is ${question.length.toLocaleString("en")} characters, and a question can have ${LONGEST_QUESTION.toLocaleString("en")}. Paste only the lines around the error.`,
    );
  }
  const catalogs = await context.catalogs();
  if (catalogs.length === 0) throw notReadYet(context.projects[0] as Project);
  const result = await answer(catalogs, question, {
    ...options,
    now: context.clock(),
    clusters: place && (await clustersOf(context, { place })),
    channel: place && { store: context.store, place, run },
  });
  if (!result.isFromNotes) return result;
  const warnings = await staleWarnings(context, context.projects);
  return { ...result, reply: { ...result.reply, blocks: [...warnings, ...result.reply.blocks] } };
}
