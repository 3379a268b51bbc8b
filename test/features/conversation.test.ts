import { describe, expect, it } from "vitest";
import { conversationSets, outcomesOf } from "../../scripts/eval/conversations.js";
import { hashOf, ownExamples } from "../../scripts/fit/intents.js";
import { renderText } from "../../src/adapters/terminal/render.js";
import { classifier } from "../../src/question/classifier.js";
import { enqueue } from "../../src/store/outbox.js";
import { testBot } from "../support/bot.js";
import { corpusCatalogs } from "../support/catalog.js";
import { corpus } from "../support/corpus.js";

/** A channel with a cluster and a subscription. Each thread is a function that says things in it. */
async function channel() {
  const bot = await testBot({ now: "2025-06-01T00:00:00Z" });
  const place = { workspace: bot.workspace, channel: "C1" };
  await bot.say("cluster prod 1.29.4 eks");
  await bot.say("subscribe node 1.29+");
  let threads = 0;
  const thread = (under?: string) => {
    const conversation = `C1/${threads++}`;
    return (text: string) => bot.chat.respond({ text, place, user: "U1", conversation, under });
  };
  const setup = async () => `${await bot.say("subscriptions")}\n${await bot.say("clusters")}`;
  return { bot, place, thread, setup };
}

const buttonOf = ({ blocks }) => blocks.find(({ type }) => type === "actions")?.actions[0];

it("has a model of today's examples, or else `npm run learn` is due", () => {
  expect(classifier().model.hash).toBe(hashOf(ownExamples()));
});

it("offers the exact command for a change in ordinary words, and changes nothing", async () => {
  const { thread, setup } = await channel();
  const before = await setup();
  for (const [message, command] of [
    ["ping us when anything storage-related gets deprecated", "subscribe deprecations storage"],
    ["subscribe this channel to apps", "subscribe apps"],
    ["we own the CSI drivers now, so sign us up for storage", "subscribe storage"],
    ["send the node digest at 9 CET on fridays", "subscribe node 1.29+ weekly friday at 09:00 Europe/Berlin"],
    ["switch us from node to storage", "subscribe storage 1.29+\nunsubscribe node"],
    ["tell me when SidecarContainers changes", "subscribe SidecarContainers"],
    ["we only want security from now on", "subscribe security\nunsubscribe node"],
    ["warn us of deprecations, but only for storage", "subscribe deprecations storage"],
    ["we have a new cluster, its name is shop, on 1.30", "cluster shop 1.30"],
    ["stop sending us alerts", "unsubscribe node"],
    ["staging runs 1.32 on GKE", "cluster staging 1.32 gke"],
    ["dev is on 1.31 and qa on 1.30.2, both aks", "cluster dev 1.31 aks, qa 1.30.2 aks"],
    ["we upgraded from 1.29 to 1.30.1", "cluster prod 1.30.1"],
    ["we shut prod down, forget it", "cluster forget prod"],
  ])
    expect(buttonOf(await thread()(message)), message).toMatchObject({ command, confirms: true });
  expect(await setup()).toBe(before);
});

it("offers no change for a question that only has a command's words", async () => {
  const { thread } = await channel();
  for (const message of [
    "watch requests stop after an hour",
    "can I pin an image by digest?",
    "how do I stop the kubelet from deleting images",
    "if prod ran 1.32, could we use sidecars?",
    "a vendor's cluster runs 1.31 on gke, what did that release remove",
    "don't unsubscribe us from node",
    "we moved prod to 1.30 and now DNS is broken",
    "is the node digest daily or weekly",
  ])
    expect(buttonOf(await thread()(message))?.confirms, message).toBeUndefined();
});

it("runs an offer on yes, once, and only while it is the last thing said", async () => {
  const { bot, thread, setup } = await channel();
  const before = await setup();
  for (const between of ["no thanks", "status", "kubelet memory leak"]) {
    const say = thread();
    for (const message of ["follow storage", between, "yes"]) await say(message);
  }
  await thread()("yes");
  expect(await setup()).toBe(before);

  const say = thread();
  for (const message of ["switch us from node to storage", "Yes please!", "actually make that weekly", "yes"])
    await say(message);
  expect(await bot.say("subscriptions")).toMatch(/^1 subscription here:\s+• SIG Storage digests.*weekly/);
});

it("says yes or no in the direction of the question, and neither where that would be a guess", async () => {
  const { bot } = await channel();
  for (const [question, opening] of [
    ["can we use sidecar containers on 1.29?", "Yes"],
    ["do I need to enable a gate for sidecar containers", "No"],
    ["do we need a feature gate for sidecar containers on 1.28", "Yes"],
    ["are sidecar containers off by default in 1.29?", "No"],
    ["is PodSecurityPolicy gone in 1.25", "Yes"],
    ["is PodSecurityPolicy still around in 1.25", "No"],
    ["is PodSecurityPolicy gone in 1.24", "No"],
    ["is 1.28 out of support", "Yes"],
    ["is 1.28 still supported", "No"],
    ["is kubelet 1.25 too old for prod", "Yes"],
    ["can we skip 1.30 and go straight to 1.31", "No"],
    ["can we jump past 1.30 and take prod to 1.31", "No"],
    ["do we have to go through 1.30 to get to 1.31", "Yes"],
    ["can I use sidecar containers on cgroup v1", undefined],
    ["isn't PodSecurityPolicy removed?", undefined],
    ["was PodSecurityPolicy removed in 1.26", undefined],
    ["is CronJob gone?", "No"],
    ['error: no matches for kind "CronJob" in version "batch/v1beta1"?', undefined],
  ])
    expect(/^(Yes|No)[.,]/.exec(await bot.say(question))?.[1], question).toBe(opening);
});

it("answers the question and not its neighbour", async () => {
  const { bot } = await channel();
  expect(await bot.say("can we skip 1.30 and go straight to 1.31")).toContain("1.29 → 1.30 → 1.31");
  expect(await bot.say("upgrade 1.31")).toContain("1.29.4 to 1.31");
  expect(await bot.say("what's the latest version")).toMatch(
    /^The newest Kubernetes release is 1\.\d+\.\d+\./,
  );
  expect(await bot.say("what are we subscribed to?")).toBe(await bot.say("subscriptions"));
  expect(await bot.say("what can you do?")).toBe(await bot.say("help"));
  const manifest = "```apiVersion: v1\nkind: Pod\nmetadata: {name: a}```";
  expect(await bot.say(`will this work on our cluster? ${manifest}`)).toContain(
    "1.29 is the version of prod",
  );
  expect(await bot.say(`will this work after the upgrade? ${manifest}`)).toContain(
    "1.30 is the next minor of prod",
  );
});

it("takes a whole question by itself, whatever was asked before", async () => {
  const { thread } = await channel();
  for (const question of [
    "is CronJob deprecated?",
    "how is the upgrade going?",
    "pause all alerts until January",
  ]) {
    for (const before of ["upgrade prod 1.31", "stop the storage digest"]) {
      const say = thread();
      await say(before);
      expect(renderText(await say(question)), question).toBe(renderText(await thread()(question)));
    }
  }
});

it("keeps the subject across small talk", async () => {
  const say = (await channel()).thread();
  await say("is PodSecurityPolicy removed?");
  expect((await say("thanks!")).summary).toBe("You're welcome.");
  expect(renderText(await say("whats the replacement"))).toContain("Pod Security Admission");
});

it("takes a follow-up under a post to be about that post", async () => {
  const { bot, place, thread } = await channel();
  const post = await bot.chat.respond({ text: "digest all 1.25.0", place, user: "U1" });
  await bot.store.exclusively((db) =>
    enqueue(db, bot.workspace, [{ channel: "C1", reply: post }], bot.time.now),
  );
  await bot.deliver();
  const [catalog] = await bot.catalogs();
  const prsOf = ({ changes }) =>
    changes.flatMap((id) => catalog.changes.find((change) => change.id === id).prs[0]);
  const prsIn = (reply) => [...renderText(reply).matchAll(/ #(\d+)/g)].map(([, pr]) => Number(pr));

  const say = thread("1");
  const urgent = prsIn(await say("which of these need action?"));
  expect(urgent.length).toBeGreaterThan(0);
  expect(post.listed.flatMap(prsOf)).toEqual(expect.arrayContaining(urgent));
  expect(prsIn(await thread("1")("tell me more about the second one"))).toEqual(prsOf(post.listed[1]));
  expect((await thread()("tell me more about the second one")).summary).toMatch(
    /^I do not know what that refers to/,
  );
});

describe.skipIf(!corpus)("on the corpus", () => {
  it("the conversations that were tuned on stay right, and none misleads", async () => {
    const outcomes = [];
    for (const file of Object.values(conversationSets(corpus).tuned))
      outcomes.push(...(await outcomesOf(await corpusCatalogs(), file)));
    expect(outcomes.filter(({ misleads }) => misleads).map(({ say }) => say)).toEqual([]);
    expect(outcomes.filter(({ faults }) => faults.length === 0).length / outcomes.length).toBeGreaterThan(
      0.93,
    );
  }, 120_000);
});

it("keeps a thread's subject across help, but not its offer", async () => {
  const { thread, setup } = await channel();
  const say = thread();
  for (const text of ["can we use sidecars on 1.28?", "help"]) await say(text);
  expect(renderText(await say("and in 1.29?"))).toMatch(/^Yes.*SidecarContainers/);
  const before = await setup();
  for (const text of ["subscribe this channel to apps", "status", "yes"]) await say(text);
  expect(await setup()).toBe(before);
});
