import { bare } from "../commands.js";
import type { Feature } from "../feature.js";
import { staleWarnings } from "../stale.js";
import { statusReply } from "./reply.js";
import { statusOf } from "./status.js";

const command = bare(async (context, { place }) => {
  const reply = statusReply(await statusOf(context, place), context.clock());
  return { ...reply, blocks: [...(await staleWarnings(context, context.projects)), ...reply.blocks] };
});

export const status: Feature = { commands: { status: command } };
