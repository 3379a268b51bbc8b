import { groupBy } from "../base/collections.js";
import { readUses } from "../question/cluster.js";
import { holdsManifest, readCommands } from "../question/command.js";
import { deserialize } from "../question/saved.js";
import { answerQuestion, LONGEST_QUESTION } from "./answer/ask.js";
import type { Request, Response } from "./chat.js";
import type { Context } from "./context.js";
import { commandMeant, recall, remember, rememberCommand } from "./conversation.js";
import type { Command } from "./feature.js";
import { FEATURES } from "./index.js";

const more: Command = async (context, request, words) => {
  const [, page, question] = /^([1-9]\d?)\s+(.+)$/s.exec(words) ?? [];
  return question ? ask(context, request, question, Number(page)) : undefined;
};

const COMMANDS = groupBy(
  [...FEATURES.flatMap(({ commands = {} }) => Object.entries(commands)), ["more", more] as const],
  ([verb]) => verb,
);

/** Features may share a verb. The first whose words fit responds. */
async function run(verb: string, ...input: Parameters<Command>): ReturnType<Command> {
  for (const [, command] of COMMANDS.get(verb) ?? []) {
    const response = await command(...input);
    if (response) return response;
  }
  return undefined;
}

async function ask(context: Context, request: Request, question: string, page?: number): Promise<Response> {
  const started = performance.now();
  const previous = page ? undefined : await recall(context, request);
  const meant = previous && commandMeant(question, previous);
  if (meant) return respond(context, { ...request, text: meant });
  const { reply, answered, saved, again } = await answerQuestion(
    context,
    (page && deserialize(question)) || question,
    {
      ...{ page, previous, place: request.place },
      run: request.lookUpOnly
        ? undefined
        : (text) => runCommands(context, { ...request, text, conversation: undefined }),
    },
  );
  await remember(context, request, saved);
  context.onAnswer?.(answered, performance.now() - started);
  return { ...reply, shareCommand: again };
}

function together(first: Response, second: Response): Response {
  const [one, other] = [first.announcement, second.announcement];
  const announcement = one && other ? together(one, other) : (one ?? other);
  return { summary: first.summary, blocks: [...first.blocks, ...second.blocks], announcement };
}

/** Undefined for a message that is no command. */
async function runCommands(context: Context, request: Request): Promise<Response | undefined> {
  const { text, files = [], lookUpOnly } = request;
  const typed = lookUpOnly ? [] : readCommands(text);
  const { verb = "", words = "" } = typed[0] ?? {};
  const takesManifests = verb === "check" || (/^clusters?$/.test(verb) && !!readUses(words));
  if (takesManifests) return run(verb, context, request, words);
  if (holdsManifest(text) || (text.trim() === "" && files.length > 0))
    return run("check", context, request, text);
  // Only a manifest may be longer than a question.
  if (text.length > LONGEST_QUESTION) return undefined;

  const responses: Response[] = [];
  for (const command of typed) {
    const response = await run(command.verb, context, request, command.words);
    if (response) responses.push(response);
  }
  if (responses.length === 0) return undefined;
  const response = responses.reduce(together);
  if (verb !== "more") await rememberCommand(context, request, { verb, words }, response);
  return response;
}

/** Runs the command that a message is, or else answers it as a question. */
export async function respond(context: Context, request: Request): Promise<Response> {
  return (await runCommands(context, request)) ?? ask(context, request, request.text);
}
