import { describe, expect, it, vi } from "vitest";
import { list, paragraph, rich } from "../../../src/reply/reply.js";
import { CHANNEL, directChannel, USER } from "../../support/slack/index.js";
import { adapterFor, failing, running } from "./harness.js";

const QUESTION = "when was dockershim removed?";

/** The sample has nothing long enough to need several messages. */
function answerAtLength(bot, items: number) {
  const thread = [list(Array.from({ length: items }, (_, n) => rich(`Item ${n}: `.padEnd(400, "word "))))];
  vi.spyOn(bot.chat, "respond").mockResolvedValue({
    summary: "Long",
    blocks: [paragraph("Lead")],
    thread,
    shareCommand: "long",
  });
}
const itemsIn = (messages) => messages.flatMap(({ text }) => text.match(/Item \d+/g) ?? []).length;

describe.each(["socket", "http"] as const)("/k8s over %s", (mode) => {
  it("answers privately, and shares on request", async () => {
    const { slack, adapter } = await running(mode);
    const { reply } = await slack.command(QUESTION);
    expect(reply).toMatchObject({
      visibleTo: USER,
      markup: expect.stringMatching(/<https:[^|]+\|1\.24\.0>/),
    });
    expect(slack.messages(CHANNEL)).toEqual([]);

    await slack.click(reply, "Share to channel");
    await adapter.stop();
    expect(slack.messages(CHANNEL)).toMatchObject([
      { text: expect.stringMatching(/dockershim.*Shared by <@U0ALICE>/is) },
    ]);
    expect(reply.deleted).toBe(true);
  });

  it("announces a subscription in its channel, with who made it", async () => {
    const { slack, subscriptions } = await running(mode);
    slack.zones.set(USER, "Asia/Tokyo");
    await slack.command("subscribe node daily");
    expect((await slack.until(() => slack.messages(CHANNEL)[0])).markup).toMatch(/^<@U0ALICE> subscribed/);
    expect(await subscriptions()).toMatchObject([
      { channel: CHANNEL, sig: "node", schedule: { zone: "Asia/Tokyo" } },
    ]);
  });

  it("looks up somebody's message, and never runs it", async () => {
    const { slack, subscriptions } = await running(mode);
    const { reply } = await slack.lookUp({ text: "", attachments: [{ text: "dockershim removed" }] });
    expect(reply).toMatchObject({ visibleTo: USER, text: expect.stringContaining("1.24") });
    await slack.lookUp({ text: "subscribe node" });
    expect(await subscriptions()).toEqual([]);
    expect((await slack.lookUp({ text: "" })).text).toContain("no text");
  });
});

describe("buttons", () => {
  it("work on a process that did not post them, and leave their message alone", async () => {
    const { slack, adapter, bot } = await running();
    const { reply } = await slack.command("kubelet");
    await adapter.stop();
    await (await adapterFor(slack)).adapter.listen(bot.chat);
    const more = await slack.click(reply, "More results", { connection: slack.sockets.length - 1 });
    expect(more.reply.visibleTo).toBe(USER);
    expect(more.text).toContain("kubelet");
    expect(more.text).not.toBe(reply.text);
    expect(reply.deleted).toBeUndefined();
  });

  it("are answered in the thread where they were pressed, and shared there", async () => {
    const { slack } = await running();
    const { reply, thread } = await slack.mention("kubelet");
    const more = await slack.click(reply, "More results");
    expect(more.reply).toMatchObject({ thread_ts: thread, visibleTo: USER });
    expect((await slack.click(more.reply, "Share to channel")).reply).toMatchObject({
      thread_ts: thread,
      visibleTo: undefined,
    });
  });

  it("are answered beside a thread that the bot cannot write in", async () => {
    const { slack } = await running();
    const { reply } = await slack.mention("kubelet");
    slack.channel(CHANNEL, { botIsMember: false });
    expect((await slack.click(reply, "More results")).reply).toMatchObject({
      thread_ts: undefined,
      visibleTo: USER,
      text: expect.stringContaining("kubelet"),
    });
  });

  it("share in a channel that the bot is not in, unless that needs a thread", async () => {
    const { slack, bot } = await running();
    slack.channel(CHANNEL, { botIsMember: false });
    const { reply } = await slack.command(QUESTION);
    expect((await slack.click(reply, "Share to channel")).reply.visibleTo).toBeUndefined();
    answerAtLength(bot, 60);
    expect((await slack.click(reply, "Share to channel")).text).toContain("/invite @sigwatch");
  });

  it("do not share a refusal", async () => {
    const { slack } = await running("socket", { commandsPerMinute: 1 });
    const { reply } = await slack.command(QUESTION);
    expect((await slack.click(reply, "Share to channel")).reply.visibleTo).toBe(USER);
    expect(slack.messages(CHANNEL)).toEqual([]);
  });
});

describe("a private reply with a thread", () => {
  it("is shown in place if it is short", async () => {
    const { slack, adapter, bot } = await running();
    answerAtLength(bot, 30);
    const { replies } = await slack.command("digest");
    await adapter.stop();
    expect(itemsIn(replies)).toBe(30);
    expect(slack.messages(USER)).toEqual([]);
  });

  it("arrives whole by direct message if it is long", async () => {
    const { slack, adapter, bot } = await running();
    answerAtLength(bot, 100);
    const { replies } = await slack.command("digest");
    await adapter.stop();
    expect(replies).toMatchObject([{ text: expect.stringContaining("direct messages") }]);
    expect(itemsIn(slack.messages(USER)[0].thread)).toBe(100);
  });
});

describe("subscribing", () => {
  it.each([
    ["C1", { botIsMember: false }, "/invite @sigwatch"],
    ["C1", { botIsMember: false, private: true }, "/invite @sigwatch"],
    ["C1", { archived: true }, "archived"],
    ["CGROUP", { botIsMember: false, private: true, isGroupMessage: true }, "group message"],
    ["DOTHERS", {}, "your own direct message"],
  ])("in %s %o gives the remedy and stores nothing", async (channel, state, remedy) => {
    const { slack, subscriptions } = await running();
    slack.channel(channel, state);
    expect((await slack.command("subscribe node", { channel })).text).toContain(remedy);
    expect(await subscriptions()).toEqual([]);
  });

  it("works in the bot's own direct message, with no announcement", async () => {
    const { slack, adapter, subscriptions } = await running();
    await slack.command("subscribe node", { channel: directChannel(USER) });
    await adapter.stop();
    expect(await subscriptions()).toMatchObject([{ channel: directChannel(USER) }]);
    expect(slack.messages(USER)).toEqual([]);
  });
});

describe("when Slack fails", () => {
  it("a 429 is waited out", async () => {
    const { slack } = await running();
    slack.fault = failing("response_url", { type: "rate-limit" }, 2);
    expect((await slack.command(QUESTION)).text).toContain("1.24");
  });

  it("the person is told, by direct message if need be", async () => {
    const { slack } = await running();
    slack.fault = failing("response_url", { type: "server-error" });
    expect((await slack.command(QUESTION)).text).toContain("Try again");
    slack.fault = failing("response_url", { type: "server-error" }, 2);
    await slack.sendCommand(QUESTION);
    expect((await slack.until(() => slack.messages(USER)[0])).text).toContain("Try again");
  });
});
