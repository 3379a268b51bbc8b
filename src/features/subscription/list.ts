import { bold, counted, list, paragraph, type Reply, rich, say, sentence } from "../../reply/reply.js";
import { pausesIn } from "../../store/pauses.js";
import { subscriptionsIn } from "../../store/subscriptions.js";
import type { Asker, Home } from "../chat.js";
import type { Context } from "../context.js";
import { describeInterest } from "./reply.js";

export const EXAMPLES =
  "For example: `subscribe node, storage`, `subscribe deprecations`, `subscribe security`, `subscribe SidecarContainers` or `subscribe all weekly`.";

/** Subscriptions to a project that is no longer configured are kept, but not shown. */
export async function describedSubscriptions(
  context: Context,
  workspace: string,
  channel?: string,
): Promise<Home["subscriptions"]> {
  const subscriptions = await subscriptionsIn(context.store.db, workspace, channel);
  if (subscriptions.length === 0) return [];
  const catalogs = new Map((await context.catalogs()).map((catalog) => [catalog.project.name, catalog]));
  const pauses = new Map(
    (await pausesIn(context.store.db, workspace)).map((pause) => [pause.channel, pause.reason]),
  );
  return subscriptions.flatMap((subscription) => {
    const catalog = catalogs.get(subscription.project);
    return catalog
      ? {
          subscription,
          description: describeInterest(catalog, subscription),
          paused: pauses.get(subscription.channel),
        }
      : [];
  });
}

export async function subscriptionsCommand(context: Context, { place }: Asker): Promise<Reply> {
  const described = await describedSubscriptions(context, place.workspace, place.channel);
  if (described.length === 0) return say(`There are no subscriptions here. ${EXAMPLES}`);
  const summary = `${counted(described.length, "subscription")} here`;
  const paused = described[0]?.paused;
  return {
    summary,
    blocks: [
      paragraph(bold(`${summary}:`)),
      list(described.map(({ description }) => rich(description))),
      ...(paused ? [paragraph(bold("Paused: "), sentence(paused))] : []),
    ],
  };
}

export async function withList(context: Context, asker: Asker, text: string): Promise<Reply> {
  const { summary, blocks } = say(text);
  return { summary, blocks: [...blocks, ...(await subscriptionsCommand(context, asker)).blocks] };
}
