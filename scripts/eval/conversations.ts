import { readFileSync } from "node:fs";
import { join } from "node:path";
import { renderText } from "../../src/adapters/terminal/render.js";
import { groupBy } from "../../src/base/collections.js";
import type { Response } from "../../src/features/chat.js";
import { createChat } from "../../src/features/create-chat.js";
import type { Catalog } from "../../src/model/catalog.js";
import { IN_MEMORY, openStore } from "../../src/store/store.js";

interface Patterns {
  has?: string[];
  hasNot?: string[];
}

/** A model-labelled thread. `then` is checked after a click on the last reply's first button. */
interface Labelled extends Patterns {
  kind: string;
  say: string[];
  opens?: "yes" | "no" | "not-yes" | "not-no";
  then?: Patterns & { say: string };
}

export interface Outcome extends Labelled {
  reply: string;
  faults: string[];
  /** It opened with the opposite of the truth, or changed what was not asked for. */
  misleads: boolean;
}

/** Support dates are labelled as of this day. */
const LABELLED_ON = Date.parse("2026-12-30T12:00:00Z");
const SETUP = ["cluster prod 1.31.2 eks", "subscribe node"];

function unmet(text: string, { has = [], hasNot = [] }: Patterns): string[] {
  const matches = (pattern: string) => new RegExp(pattern, "i").test(text);
  return [
    ...has.filter((pattern) => !matches(pattern)).map((pattern) => `lacks ${pattern}`),
    ...hasNot.filter(matches).map((pattern) => `has ${pattern}`),
  ];
}

/** The first post as its reader sees it, with the addresses of its links and without its buttons. */
function postOf({ summary, blocks }: Response): string {
  const shown = blocks.filter(({ type }) => type !== "actions");
  const addresses = JSON.stringify(shown).match(/(?<="href":")[^"]+/g) ?? [];
  return [renderText({ summary, blocks: shown }).replaceAll("`", ""), ...addresses].join("\n");
}

export async function outcomesOf(catalogs: readonly Catalog[], file: string | URL): Promise<Outcome[]> {
  const store = await openStore(IN_MEMORY);
  const projects = catalogs.map(({ project }) => project);
  const context = {
    store,
    projects,
    catalogs: async () => catalogs,
    clock: () => LABELLED_ON,
    digestWaitMinutes: 0,
  };
  const chat = createChat(context, { onError: console.error });
  const outcomes: Outcome[] = [];
  for (const [number, line] of readFileSync(file, "utf8").trim().split("\n").entries()) {
    const labelled: Labelled = JSON.parse(line);
    const { kind, opens, then } = labelled;
    const place = { workspace: "T", channel: `C${number}` };
    const say = (text: string, conversation?: string) =>
      chat.respond({ text, place, user: "U", conversation });
    const setup = async () => postOf(await say("subscriptions")) + postOf(await say("clusters"));
    for (const command of SETUP) await say(command);
    for (const text of labelled.say.slice(0, -1)) await say(text, place.channel);
    const before = await setup();
    const response = await say(labelled.say.at(-1) ?? "", place.channel);
    const [button] = response.blocks.flatMap((block) => (block.type === "actions" ? block.actions : []));
    if (then && button) await say(button.command);

    const reply = postOf(response);
    const opening = /^\W*(yes|no)\b(?! \w)/i.exec(reply)?.[1]?.toLowerCase();
    const isOpposite =
      opening !== undefined && (opens === `not-${opening}` || opens === (opening === "yes" ? "no" : "yes"));
    const afterwards = then ? unmet(postOf(await say(then.say)), then) : [];
    const isUnasked = (await setup()) !== before && (!then || kind === "decoy" || afterwards.length > 0);
    const faults = [
      ...(isOpposite || ((opens === "yes" || opens === "no") && opening !== opens)
        ? [`does not open with ${opens}`]
        : []),
      ...(isUnasked ? ["changes what was not asked for"] : []),
      ...unmet(reply, labelled),
      ...afterwards,
    ];
    outcomes.push({ ...labelled, reply, faults, misleads: isOpposite || isUnasked });
  }
  await store.close();
  return outcomes;
}

export function totals(outcomes: Outcome[]) {
  const right = (some: Outcome[]) =>
    `${some.filter(({ faults }) => faults.length === 0).length}/${some.length}`;
  const byKind = [...groupBy(outcomes, ({ kind }) => kind)].map(([kind, some]) => [kind, right(some)]);
  return {
    all: right(outcomes),
    ...Object.fromEntries(byKind),
    mislead: outcomes.filter(({ misleads }) => misleads).length,
  };
}

const own = (name: string) => new URL(`own-conversations${name}.jsonl`, import.meta.url);

/** Of the set that is set aside only totals are ever shown, so that they stay true. */
export const conversationSets = (corpusFolder: string) => ({
  tuned: { corpus: join(corpusFolder, "eval", "conversations.jsonl"), own: own("") },
  setAside: own("-set-aside"),
});

export async function evaluateConversations(
  catalogs: readonly Catalog[],
  corpusFolder: string,
): Promise<void> {
  const { tuned, setAside } = conversationSets(corpusFolder);
  const rows: Record<string, object> = {};
  console.log("Misses among the conversations that were tuned on:");
  for (const [name, file] of Object.entries(tuned)) {
    const outcomes = await outcomesOf(catalogs, file);
    for (const { kind, say, faults } of outcomes)
      if (faults.length > 0) console.log(`  ${kind.padEnd(9)} ${say.join(" / ")}`);
    rows[`${name}, tuned on`] = totals(outcomes);
  }
  rows["own, set aside"] = totals(await outcomesOf(catalogs, setAside));
  console.table(rows);
}
