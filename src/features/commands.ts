import { splitProject } from "../question/project.js";
import type { Reply } from "../reply/reply.js";
import type { Request } from "./chat.js";
import type { Context } from "./context.js";
import type { Command } from "./feature.js";
import { staleWarnings } from "./stale.js";

const LONGEST_SHARED_COMMAND = 1_900;

/** A command that takes no words. */
export function bare(command: (context: Context, request: Request) => Promise<Reply>): Command {
  return async (context, request, words) =>
    /^(me|list|please)?$/i.test(words) ? command(context, request) : undefined;
}

/** A report on the notes: worth sharing, and misleading if they are stale. */
export function report(command: Command): Command {
  return async (context, request, words) => {
    const reply = await command(context, request, words);
    if (!reply) return undefined;
    const warnings = await staleWarnings(context, [splitProject(context.projects, words).project]);
    const shareCommand = request.text.length <= LONGEST_SHARED_COMMAND ? request.text : undefined;
    return { ...reply, blocks: [...warnings, ...reply.blocks], shareCommand };
  };
}
