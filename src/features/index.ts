import { CLUSTER_PROJECT } from "../model/cluster.js";
import type { Project } from "../model/note.js";
import { holdsManifest, readCommand, type Verb } from "../question/command.js";
import type { Reply } from "../reply/reply.js";
import { lastSubject, saveSubject } from "../store/chat-memory.js";
import { clustersIn } from "../store/clusters.js";
import { answerQuestion, LONGEST_QUESTION } from "./answer/ask.js";
import type { Request, Response } from "./chat.js";
import { checkReply } from "./check/command.js";
import { clusterCommand } from "./cluster/command.js";
import { type Context, catalogFor, projectNamed, splitProject } from "./context.js";
import { deprecationsCommand, digestCommand } from "./digest/command.js";
import { helpReply, sigsReply } from "./help/reply.js";
import { staleWarnings, statusCommand } from "./status/command.js";
import { subscribeCommand, subscriptionsCommand, unsubscribeCommand } from "./subscription/command.js";
import { upgradeReply } from "./upgrade/command.js";

/** Undefined when the words do not fit the command, which makes the text a question. */
type Handler = (context: Context, request: Request, words: string) => Promise<Response | undefined>;

const LONGEST_SHARED_COMMAND = 1_900;

const clustersOf = ({ store }: Context, { place }: Request) =>
  clustersIn(store.db, place.workspace, [place.channel]);

function bare(handler: (context: Context, request: Request) => Promise<Reply>): Handler {
  return async (context, request, words) =>
    /^(me|list|please)?$/i.test(words) ? handler(context, request) : undefined;
}

/** A report on the notes: worth sharing, and misleading if they are stale. */
function report(handler: Handler): Handler {
  return async (context, request, words) => {
    const reply = await handler(context, request, words);
    if (!reply) return undefined;
    const warnings = await staleWarnings(context, [splitProject(context, words).project]);
    const shareCommand = request.text.length <= LONGEST_SHARED_COMMAND ? request.text : undefined;
    return { ...reply, blocks: [...warnings, ...reply.blocks], shareCommand };
  };
}

const HANDLERS: Record<Verb, Handler> = {
  subscribe: subscribeCommand,
  unsubscribe: unsubscribeCommand,
  subscriptions: bare(subscriptionsCommand),
  digest: report(digestCommand),
  deprecations: report(deprecationsCommand),
  cluster: clusterCommand,
  status: bare((context, { place }) => statusCommand(context, place)),
  help: bare(async ({ projects }) => helpReply(projects)),

  upgrade: report(async (context, request, words) => {
    const { project, rest } = splitProject(context, words);
    const clusters = project.name === CLUSTER_PROJECT ? await clustersOf(context, request) : [];
    return upgradeReply(await catalogFor(context, project), rest, { clusters, now: context.clock() });
  }),

  async check(context, request, words) {
    const project = projectNamed(context.projects, CLUSTER_PROJECT) ?? (context.projects[0] as Project);
    return checkReply(await catalogFor(context, project), words, {
      clusters: await clustersOf(context, request),
      files: request.files,
    });
  },

  async sigs(context, _request, words) {
    const { project, rest } = splitProject(context, words);
    return rest === "" ? sigsReply(await catalogFor(context, project)) : undefined;
  },

  async more(context, request, words) {
    const [, page, question] = /^([1-9]\d?)\s+(.+)$/s.exec(words) ?? [];
    return question ? ask(context, request, question, Number(page)) : undefined;
  },
};

async function ask(
  context: Context,
  { place, conversation }: Request,
  question: string,
  page?: number,
): Promise<Response> {
  const started = performance.now();
  const { db } = context.store;
  const previous = conversation && !page ? await lastSubject(db, place.workspace, conversation) : undefined;
  const { answered, reply, subject } = await answerQuestion(context, question, { page, previous });
  if (conversation)
    await saveSubject(db, place.workspace, conversation, subject.replaceAll("\0", ""), context.clock());
  context.onAnswer?.(answered, performance.now() - started);
  return { ...reply, shareCommand: answered ? `more ${page ?? 1} ${subject}` : undefined };
}

export async function runCommand(context: Context, request: Request): Promise<Response> {
  const { text, files = [], lookUpOnly } = request;
  const typed = lookUpOnly ? undefined : readCommand(text);
  const impliesCheck =
    typed?.verb !== "check" && (holdsManifest(text) || (text.trim() === "" && files.length > 0));
  const command = impliesCheck ? { verb: "check" as const, words: text } : typed;
  // Only a manifest may be longer than a question.
  const mayRun = command && (command.verb === "check" || text.length <= LONGEST_QUESTION);
  const response = mayRun && (await HANDLERS[command.verb](context, request, command.words));
  return response || ask(context, request, text);
}
