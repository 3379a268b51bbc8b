import { readUses } from "../question/cluster.js";
import { holdsManifest, readCommand } from "../question/command.js";
import { deserialize, serialize } from "../question/saved.js";
import { lastQuestion, saveQuestion } from "../store/chat-memory.js";
import { answerQuestion, LONGEST_QUESTION } from "./answer/ask.js";
import type { Request, Response } from "./chat.js";
import type { Context } from "./context.js";
import type { Command } from "./feature.js";
import { FEATURES } from "./index.js";

const more: Command = async (context, request, words) => {
  const [, page, question] = /^([1-9]\d?)\s+(.+)$/s.exec(words) ?? [];
  return question ? ask(context, request, question, Number(page)) : undefined;
};

const COMMANDS = new Map([
  ...FEATURES.flatMap(({ commands = {} }) => Object.entries(commands)),
  ["more", more],
]);

async function ask(
  context: Context,
  { place, conversation }: Request,
  question: string,
  page?: number,
): Promise<Response> {
  const started = performance.now();
  const { db } = context.store;
  const last = conversation && !page ? await lastQuestion(db, place.workspace, conversation) : undefined;
  const { reply, answered, saved, again } = await answerQuestion(
    context,
    (page && deserialize(question)) || question,
    {
      page,
      previous: deserialize(last),
      place,
    },
  );
  if (conversation) await saveQuestion(db, place.workspace, conversation, serialize(saved), context.clock());
  context.onAnswer?.(answered, performance.now() - started);
  return { ...reply, shareCommand: again };
}

/** Runs the command that a message is, or else answers it as a question. */
export async function respond(context: Context, request: Request): Promise<Response> {
  const { text, files = [], lookUpOnly } = request;
  const typed = lookUpOnly ? undefined : readCommand(text);
  const takesManifests =
    typed?.verb === "check" || (/^clusters?$/.test(typed?.verb ?? "") && !!readUses(typed?.words ?? ""));
  const impliesCheck = !takesManifests && (holdsManifest(text) || (text.trim() === "" && files.length > 0));
  const command = impliesCheck ? { verb: "check", words: text } : typed;
  // Only a manifest may be longer than a question.
  const mayRun = command && (takesManifests || impliesCheck || text.length <= LONGEST_QUESTION);
  const response = mayRun && (await COMMANDS.get(command.verb)?.(context, request, command.words));
  return response || ask(context, request, text);
}
