import { renderText } from "../../src/adapters/terminal/render.js";
import { printInventory, takeInventory } from "../../src/inventory/export.js";
import { type TestBotOptions, testBot } from "./bot.js";
import { budget, cronJob, deployment } from "./cluster/seed.js";

export const PLATFORM = "CPLATFORM";
export const PAYMENTS = "CPAYMENTS";
export const SEARCH = "CSEARCH";
const NAMES = { [PLATFORM]: "platform", [PAYMENTS]: "team-payments", [SEARCH]: "search" };

/** `namespace/name`. */
function placed(path: string, make: (name: string) => { metadata: object }) {
  const [namespace, name] = path.split("/");
  const object = make(name);
  return { ...object, metadata: { ...object.metadata, namespace: namespace || undefined } };
}

/** The first two are removed in 1.25. */
export const oldJob = (path: string) => placed(path, (name) => cronJob("batch/v1beta1", name));
export const oldBudget = (path: string) => placed(path, (name) => budget("policy/v1beta1", name));
export const newJob = (path: string) => placed(path, (name) => cronJob("batch/v1", name));
export const onCeph = (path: string) =>
  placed(path, (name) => deployment(name, { cephfs: { monitors: ["m"] } }));

export const manifestFile = (objects: object[], name = "all.json") => ({
  name,
  read: async () => Buffer.from(JSON.stringify({ apiVersion: "v1", kind: "List", items: objects })),
});

/** A bot with a platform channel and two teams' channels, which are named as in Slack. */
export async function fleetBot(options?: TestBotOptions) {
  const bot = await testBot(options);
  const findChannel = async (typed: string) => {
    const id = Object.keys(NAMES).find((known) => NAMES[known] === typed) ?? typed;
    return id.startsWith("C") ? { id, name: NAMES[id] } : undefined;
  };
  const respond = (text: string, channel = PLATFORM, files = []) =>
    bot.chat.respond({ text, files, user: "U1", place: { workspace: bot.workspace, channel }, findChannel });
  return {
    ...bot,
    respond,
    say: async (text: string, channel = PLATFORM) => renderText(await respond(text, channel)),
    /** Replaces a cluster's inventory, as `sigwatch inventory` would print it with these `changes`. */
    async send(cluster: string, objects: object[], changes = {}, channel = PLATFORM) {
      const inventory = await takeInventory([manifestFile(objects)], bot.time.now);
      const printed = printInventory({ ...inventory, ...changes });
      const file = { name: "inventory.json", read: async () => Buffer.from(printed) };
      return renderText(await respond(`cluster ${cluster} replace`, channel, [file]));
    },
    /** Moves the clock, then plans and delivers without a sync. */
    async posts(afterMs = 0) {
      bot.time.now += afterMs;
      await bot.plan();
      return bot.deliver();
    },
  };
}
