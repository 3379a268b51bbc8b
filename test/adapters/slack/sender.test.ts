import { describe, expect, it, onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import { DeliveryError } from "../../../src/delivery/sender.js";
import { say } from "../../../src/reply/reply.js";
import { manifestText, TEAM, USER } from "../../support/slack/index.js";
import { adapterFor, failing, loopbackSlack } from "./harness.js";

async function setUp(history = true) {
  const slack = await loopbackSlack({ history });
  const { sender } = (await adapterFor(slack)).adapter;
  const [message] = sender.render(say("1.31.2 is out"));
  return { slack, sender, post: (envelope) => sender.post(message, envelope) };
}

const envelope = { channel: "C1", id: "delivery-1" };

describe("posting", () => {
  it("carries the delivery id, threads under the lead and asks for no previews", async () => {
    const { slack, sender, post } = await setUp();
    const lead = await post(envelope);
    await post({ channel: "C1", id: "delivery-2", thread: lead });
    expect(sender).toMatchObject({ workspace: TEAM, paceMs: 1000 });
    expect(slack.messages("C1")).toMatchObject([
      {
        ts: lead,
        metadata: { event_type: "sigwatch_digest", event_payload: { delivery_id: "delivery-1" } },
        raw: { unfurl_links: "false", unfurl_media: "false" },
        thread: [{ text: "1.31.2 is out" }],
      },
    ]);
  });

  it.each([
    [
      { type: "rate-limit", retryAfter: 7 },
      { failure: "wait", retryAfterMs: 7000 },
    ],
    [{ type: "refuse", error: "ratelimited" }, { failure: "wait" }],
    [{ type: "server-error" }, { failure: "uncertain", message: expect.stringContaining("HTTP 503") }],
    [{ type: "server-error", status: 200 }, { failure: "uncertain" }],
    [{ type: "cut", stored: true }, { failure: "uncertain" }],
    [{ type: "refuse", error: "internal_error" }, { failure: "uncertain" }],
    [{ type: "refuse", error: "invalid_blocks" }, { failure: "message" }],
    [{ type: "refuse", error: "restricted_action_read_only_channel" }, { failure: "channel" }],
  ])("tries once, and classifies %o", async (fault, expected) => {
    const { slack, post } = await setUp();
    slack.fault = failing("chat.postMessage", fault);
    const error = await post(envelope).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(DeliveryError);
    expect(error).toMatchObject(expected);
    expect(slack.calls.filter(({ method }) => method === "chat.postMessage")).toHaveLength(1);
  });

  it("gives up on a silent Slack after 10 s, within the dispatcher's lease", async () => {
    const { slack, post } = await setUp();
    const time = new AbortController();
    const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValue(time.signal);
    onTestFinished(() => timeout.mockRestore());
    slack.fault = () => {
      time.abort();
      return { type: "hang" };
    };
    await expect(post(envelope)).rejects.toMatchObject({ failure: "uncertain" });
    expect(timeout.mock.calls).toEqual([[10_000]]);
  });

  it.each([
    [{ botIsMember: false }, "/invite @sigwatch"],
    [{ botIsMember: false, private: true }, "/invite @sigwatch"],
    [{ archived: true }, "Unarchive"],
  ])("gives the remedy for a channel that is %o", async (state, remedy) => {
    const { slack, post } = await setUp();
    slack.channel("C1", state);
    await expect(post(envelope)).rejects.toMatchObject({
      failure: "channel",
      message: expect.stringContaining(remedy),
    });
  });

  it("names the setting when the token is revoked, in a look-up too", async () => {
    const { slack, sender, post } = await setUp();
    slack.botTokenRevoked = true;
    const expected = { failure: "installation", message: expect.stringContaining("SLACK_BOT_TOKEN") };
    await expect(post(envelope)).rejects.toMatchObject(expected);
    await expect(sender.find(envelope, 0)).rejects.toMatchObject(expected);
  });
});

describe("looking for a post", () => {
  it("reads every page of a channel and of a thread", async () => {
    const { slack, sender, post } = await setUp();
    slack.pageSize = 2;
    const since = Date.now();
    const thread = await post(envelope);
    for (const id of "abcde") await post({ channel: "C1", id });
    for (const id of "fghij") await post({ channel: "C1", id, thread });
    const last = await post({ channel: "C1", id: "last", thread });
    expect(await sender.find(envelope, since)).toBe(thread);
    expect(await sender.find({ channel: "C1", id: "last", thread }, since)).toBe(last);
    expect(await sender.find({ channel: "C1", id: "never posted" }, since)).toBeUndefined();
  });

  it("finds a message that was sent to a person's id, with no optional scope", async () => {
    const { sender, post } = await setUp(false);
    const direct = { channel: USER, id: "direct" };
    const ts = await post(direct);
    expect(await sender.find(direct, Date.now())).toBe(ts);
  });

  it("takes a refusal for not found", async () => {
    const { sender, post } = await setUp(false);
    await post(envelope);
    expect(await sender.find(envelope, 0)).toBeUndefined();
  });

  it.each([
    [{ type: "rate-limit" }, "wait"],
    [{ type: "server-error" }, "uncertain"],
    [{ type: "cut" }, "uncertain"],
    [{ type: "refuse", error: "internal_error" }, "uncertain"],
  ])("throws at the passing fault %o", async (fault, failure) => {
    const { slack, sender } = await setUp();
    slack.fault = failing("conversations.history", fault);
    await expect(sender.find(envelope, 0)).rejects.toMatchObject({ failure });
  });
});

it("finds a post in a group message, with the manifest's history option", async () => {
  const { slack, sender, post } = await setUp();
  slack.scopes = new Set(parse(manifestText.replaceAll("# - ", "- ")).oauth_config.scopes.bot);
  slack.channel("C1", { isGroupMessage: true, private: true });
  const posted = await post(envelope);
  expect(await sender.find(envelope, 0)).toBe(posted);
});
