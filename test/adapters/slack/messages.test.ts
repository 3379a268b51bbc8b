import { describe, expect, it, vi } from "vitest";
import { BOT_USER, CHANNEL, directChannel, USER } from "../../support/slack/index.js";
import { adapterFor, failing, running } from "./harness.js";

const QUESTION = "when was dockershim removed?";
const INGRESS = "apiVersion: networking.k8s.io/v1beta1\nkind: Ingress\nmetadata:\n  name: shop\n";

describe.each(["socket", "http"] as const)("over %s", (mode) => {
  it("a mention that is delivered three times gets one answer, in its thread", async () => {
    const { slack, adapter } = await running(mode);
    const { redeliver, thread } = await slack.mention(QUESTION);
    await redeliver({ retryAttempt: 1 });
    await redeliver({ retryAttempt: 0 });
    await adapter.stop();
    expect(slack.posted).toMatchObject([
      { channel: CHANNEL, thread_ts: thread, text: expect.stringContaining("1.24") },
    ]);
  });

  it("a direct message is answered outside any thread", async () => {
    const { slack } = await running(mode);
    expect((await slack.dm(QUESTION)).reply).toMatchObject({
      thread_ts: undefined,
      text: expect.stringContaining("1.24"),
    });
  });

  it("the bot greets a channel once, and nobody else who joins", async () => {
    const { slack, adapter } = await running(mode);
    await (await slack.invite("C1")).redeliver();
    await slack.event({ type: "member_joined_channel", user: USER, channel: "C1" });
    await adapter.stop();
    expect(slack.posted).toMatchObject([{ channel: "C1", text: expect.stringContaining("subscribe") }]);
  });
});

it("answers an event once when it is delivered to two replicas", async () => {
  const { slack, adapter, bot } = await running();
  const second = (await adapterFor(slack)).adapter;
  await second.listen(bot.chat);
  await (await slack.mention(QUESTION, { connection: 0 })).redeliver({ connection: 1 });
  await Promise.all([adapter.stop(), second.stop()]);
  expect(slack.posted).toHaveLength(1);
});

it("takes a thread, or a direct message, for one conversation", async () => {
  const { slack, bot } = await running();
  const respond = vi.spyOn(bot.chat, "respond");
  const { thread } = await slack.mention(QUESTION);
  await slack.mention("and in 1.24?", { thread });
  await slack.mention("something else");
  await slack.dm(QUESTION);
  await slack.dm("and in 1.24?");
  const [first, followUp, other, direct, directFollowUp] = respond.mock.calls.map(
    ([request]) => request.conversation,
  );
  expect([followUp, directFollowUp]).toEqual([first, direct]);
  expect(new Set([first, other, direct]).size).toBe(3);
});

it("ignores bots and edits, and answers a mention in a direct message once", async () => {
  const { slack, adapter } = await running();
  const written = { user: USER, ts: "1.000001", text: `<@${BOT_USER}> help` };
  const direct = { ...written, type: "message", channel_type: "im", channel: directChannel(USER) };
  const mention = { ...written, type: "app_mention", channel: CHANNEL };
  await slack.event({ ...direct, user: BOT_USER });
  await slack.event({ ...direct, bot_id: "BOTHER" });
  await slack.event({ ...direct, subtype: "message_changed" });
  await slack.event({ ...mention, bot_id: "BOTHER" });
  await slack.event({ ...mention, edited: { ts: "2.000001" } });
  await slack.event({ ...mention, channel: direct.channel });
  await slack.event(direct);
  await adapter.stop();
  expect(slack.posted).toHaveLength(1);
});

it("checks a manifest that is pasted, through Slack's links, or uploaded", async () => {
  const { slack } = await running();
  const finding = /shop.*networking\.k8s\.io\/v1\b/s;
  expect((await slack.mention(`check 1.25 \`\`\`${INGRESS}\`\`\``)).text).toMatch(finding);
  expect((await slack.dm("check 1.25", { files: [slack.upload("ingress.yaml", INGRESS)] })).text).toMatch(
    finding,
  );
  const huge = { ...slack.upload("huge.yaml", INGRESS), size: 21 * 1024 * 1024 };
  expect((await slack.dm("check 1.25", { files: [huge] })).text).toContain("20 MB");
});

it("reads a file that arrives as a stub in a Slack Connect channel", async () => {
  const { slack } = await running();
  const stub = slack.stubOf(slack.upload("ingress.yaml", INGRESS));
  expect((await slack.mention("check 1.25", { files: [stub] })).text).toContain("shop");
  slack.fileInfo.clear();
  expect((await slack.mention("check 1.25", { files: [stub] })).text).toContain("paste its text");
});

it("finds a pull request whose pasted address Slack has shortened", async () => {
  const { slack } = await running();
  const { text } = await slack.mention("https://github.com/kubernetes/kubernetes/pull/97252");
  expect(text).toMatch(/dockershim/i);
});

it("announces in the channel a subscription that was made in a thread", async () => {
  const { slack } = await running();
  await slack.mention("subscribe security");
  expect((await slack.until(() => slack.messages(CHANNEL)[0])).markup).toContain(`<@${USER}>`);
});

it("waits out a 429, and does not repeat an answer that may have arrived", async () => {
  const { slack, adapter } = await running();
  slack.fault = failing("chat.postMessage", { type: "rate-limit" });
  expect((await slack.mention(QUESTION)).text).toContain("1.24");
  slack.fault = failing("chat.postMessage", { type: "cut", stored: true });
  await slack.dm(QUESTION);
  await adapter.stop();
  expect(slack.messages(USER).filter(({ text }) => text.includes("1.24"))).toHaveLength(1);
});

it("tells the person directly when it cannot answer in their channel", async () => {
  const { slack } = await running();
  slack.channel(CHANNEL, { botIsMember: false });
  await slack.event({ type: "app_mention", user: USER, channel: CHANNEL, ts: "1.000001", text: "help" });
  expect((await slack.until(() => slack.messages(USER)[0])).text).toContain("/invite @sigwatch");
});
