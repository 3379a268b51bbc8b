import type { LearnedIntent } from "../question/intents.js";
import { readMessage } from "../question/message.js";
import { plainQuestion } from "../question/paste.js";
import { splitProject } from "../question/project.js";
import { questionFrom } from "../question/question.js";
import {
  deserialize,
  NOTHING_ASKED,
  pageCommand,
  type SavedQuestion,
  savedListOf,
  savedOf,
  serialize,
} from "../question/saved.js";
import type { Reply } from "../reply/reply.js";
import { lastQuestion, postedReply, saveQuestion } from "../store/chat-memory.js";
import type { Request } from "./chat.js";
import { type Context, catalogFor, clustersOf } from "./context.js";

const YES =
  /^\W*(?:y|yes|yep|yeah|yup|sure|confirm(?:ed)?|do it|go ahead|go for it|please do)(?:\W+(?:please|pls|do it|go ahead|thanks?|thank you|thx))*\W*$/i;
const MORE =
  /^\W*(?:(?:show|give|load)(?: me| us)? )?(?:(?:any )?more(?: results)?|next(?: page)?|the rest|(?:what|anything) else|keep going)(?: please| pls)?\W*$/i;

/** The commands that a follow-up can change, each with the intent that asks the same in words. */
const INTENTS: Record<string, LearnedIntent | undefined> = {
  subscribe: "subscribe",
  unsubscribe: "unsubscribe",
  subscriptions: "subscriptions",
  digest: "list",
  deprecations: "list",
  upgrade: "upgrade",
  cluster: "set-cluster",
};

const KEEPS_SUBJECT = ["help", "status", "sigs", "areas"];

/** The last request of a thread or a direct message. Until there is one, the post that the thread hangs under. */
export async function recall(
  { store }: Context,
  { place, conversation, under }: Request,
): Promise<SavedQuestion | undefined> {
  const lastIn = async (id?: string) =>
    id ? deserialize(await lastQuestion(store.db, place.workspace, id)) : undefined;
  const last = await lastIn(conversation);
  if (last || !under) return last;
  const post: Reply | undefined = await postedReply(store.db, place, under);
  // A thread in a direct message goes on from what was said outside it.
  return savedListOf(post?.listed ?? []) ?? lastIn(place.channel);
}

export async function remember(
  { store, clock }: Context,
  { place, conversation }: Request,
  saved?: SavedQuestion,
): Promise<void> {
  if (conversation && saved)
    await saveQuestion(store.db, place.workspace, conversation, serialize(saved), clock());
}

/** A command ends the thread's offer, and most end its subject. Some leave a request of their own to follow up. */
export async function rememberCommand(
  context: Context,
  request: Request,
  { verb, words }: { verb: string; words: string },
  { listed = [] }: Reply,
): Promise<void> {
  if (!request.conversation) return;
  if (KEEPS_SUBJECT.includes(verb)) {
    const last = await recall(context, request);
    return remember(context, request, last && { ...last, offer: undefined });
  }
  const intent = INTENTS[verb];
  if (!intent) return remember(context, request, NOTHING_ASKED);
  const { project, rest } = splitProject(context.projects, words);
  const catalog = await catalogFor(context, project);
  const message = readMessage(
    catalog,
    plainQuestion(verb === "deprecations" ? `${verb} ${rest}` : rest),
    await clustersOf(context, request),
  );
  return remember(
    context,
    request,
    savedListOf(listed, savedOf(catalog, questionFrom(catalog, message, intent), [])),
  );
}

/** The button of the last reply that "yes" or "more" stands for. */
export function commandMeant(text: string, previous: SavedQuestion): string | undefined {
  if (previous.offer && YES.test(text)) return previous.offer;
  return previous.page && MORE.test(text) ? pageCommand(previous.page + 1, previous) : undefined;
}
