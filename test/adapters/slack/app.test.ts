import { once } from "node:events";
import { connect } from "node:net";
import { pino } from "pino";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { connectSlack } from "../../../src/adapters/slack/app.js";
import { InputError } from "../../../src/base/errors.js";
import { SIGNING_SECRET, signed } from "../../support/slack/index.js";
import { adapterFor, failing, loopbackSlack, running, serve } from "./harness.js";

const QUESTION = "when was dockershim removed?";

describe("starting", () => {
  it.each([
    [{ botToken: "xoxb-wrong" }, /SLACK_BOT_TOKEN \(invalid_auth\).*OAuth & Permissions/],
    [{ botToken: "xoxb-a\nb" }, /^SLACK_BOT_TOKEN .*stray character/],
    [{ appToken: "xapp-wrong" }, /SLACK_APP_TOKEN \(invalid_auth\).*connections:write/],
  ])("stops at %o, naming the setting", async (wrong, message) => {
    const slack = await loopbackSlack();
    const error = await connectSlack({ ...slack.settings, ...wrong }, pino({ enabled: false })).catch(
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  it("outlasts a passing fault, and says when Slack stays out of reach", async () => {
    const slack = await loopbackSlack();
    slack.fault = failing("auth.test", { type: "cut" }, 2);
    await expect(adapterFor(slack)).resolves.toBeDefined();
    slack.fault = () => ({ type: "server-error" });
    await expect(adapterFor(slack)).rejects.toThrow(/Cannot reach Slack.*HTTP 503.*HTTPS_PROXY/);
  });

  it.each([
    ["", true],
    ["127.0.0.1", false],
  ])("with NO_PROXY=%j, uses the proxy for the API and the socket: %s", async (exempt, proxied) => {
    const requests: string[] = [];
    const proxy = await serve();
    proxy.server.on("connect", (request, client) => {
      const upstream = connect(Number(request.url?.split(":")[1]), "127.0.0.1");
      client.on("data", (chunk) => requests.push(String(chunk).split("\r")[0] ?? ""));
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(upstream).pipe(client);
      for (const end of [client, upstream]) end.on("error", () => end.destroy());
    });
    // The loopback Slack speaks plain HTTP, so the proxy is named for that.
    vi.stubEnv("http_proxy", proxy.origin).stubEnv("no_proxy", exempt);
    onTestFinished(() => void vi.unstubAllEnvs());
    await running();
    expect(requests.includes("POST /api/auth.test HTTP/1.1")).toBe(proxied);
    expect(requests.includes("GET /link HTTP/1.1")).toBe(proxied);
  });
});

describe("Socket Mode", () => {
  it.each(["refresh", "cut"] as const)("answers again after a %s", async (how) => {
    const { slack, adapter } = await running();
    slack.disconnect(how);
    expect((await slack.command(QUESTION)).text).toContain("1.24");
    expect(adapter.problem()).toBeUndefined();
  });

  it.each([{ type: "server-error" }, { type: "refuse", error: "invalid_auth" }])(
    "keeps reconnecting through %o",
    async (fault) => {
      const { slack, logs } = await running();
      slack.fault = failing("apps.connections.open", fault, 2);
      slack.disconnect();
      expect((await slack.command(QUESTION)).text).toContain("1.24");
      expect(logs.join("")).toContain("SLACK_APP_TOKEN");
    },
  );

  it("says what to allow when the network blocks WebSockets", async () => {
    const slack = await loopbackSlack();
    slack.blocksWebSockets = true;
    const { adapter, logs } = await adapterFor(slack);
    adapter.listen({});
    await vi.waitFor(() => expect(adapter.problem()).toContain("wss-primary.slack.com"), 30_000);
    expect(logs.join("")).toContain("Allow WebSockets");
  });

  it("stops while it is reconnecting", async () => {
    const { slack, adapter, logs } = await running();
    slack.appTokenRevoked = true;
    slack.disconnect();
    await vi.waitFor(() => expect(logs.join("")).toContain("token_revoked"), 30_000);
    await adapter.stop();
    expect(adapter.problem()).toContain("not connected");
  });
});

describe("HTTP mode", () => {
  const body = JSON.stringify({ type: "url_verification", challenge: "abc" });
  const post = (url, headers) =>
    fetch(url, { method: "POST", body, headers: { ...headers, "content-type": "application/json" } });

  it("takes only what Slack has signed just now", async () => {
    const { requestUrl } = (await running("http")).slack;
    expect(await (await post(requestUrl, signed(body))).json()).toEqual({ challenge: "abc" });
    for (const headers of [
      {},
      signed(body, "another secret"),
      signed(body, SIGNING_SECRET, Date.now() - 600_000),
      signed(body, SIGNING_SECRET, Date.now() + 600_000),
    ]) {
      expect((await post(requestUrl, headers)).status).toBe(401);
    }
  });

  it("refuses a signed body that is no object, or too large, and goes on", async () => {
    const { slack } = await running("http");
    const status = async (body, type = "application/json") =>
      (
        await fetch(slack.requestUrl, {
          method: "POST",
          body,
          headers: { ...signed(body), "content-type": type },
        })
      ).status;
    for (const odd of ["null", "1", '"text"', "true", "[]", "", "{"]) {
      expect(await status(odd)).toBe(400);
      expect(await status(`payload=${odd}`, "application/x-www-form-urlencoded")).toBe(400);
    }
    expect(await status(`"${"x".repeat(5 * 2 ** 20)}"`)).toBe(413);
    expect((await slack.command(QUESTION)).text).toContain("1.24");
  });

  it("has Slack try again while it is not listening", async () => {
    const slack = await loopbackSlack();
    await adapterFor(slack, "http");
    expect((await post(slack.requestUrl, signed(body))).status).toBe(503);
  });
});

it.each(["socket", "http"] as const)(
  "acknowledges first, and finishes the answer in hand when stopped (%s)",
  async (mode) => {
    const { slack, adapter, bot } = await running(mode);
    const gate = new EventTarget();
    const { respond } = bot.chat;
    const held = vi
      .spyOn(bot.chat, "respond")
      .mockImplementation((request) => once(gate, "open").then(() => respond(request)));
    const { replies } = await slack.sendCommand(QUESTION);
    await vi.waitFor(() => expect(held).toHaveBeenCalled(), 30_000);
    const stopped = adapter.stop();
    gate.dispatchEvent(new Event("open"));
    await stopped;
    expect(replies).toHaveLength(1);
    expect(adapter.problem()).toContain("not connected");
  },
);

it("logs no token, message text or file content, even when things fail", async () => {
  const { slack, logs } = await running();
  slack.fault = failing("chat.postMessage", { type: "cut" });
  await slack.dm("check 1.25 confidential", { files: [slack.upload("a.yaml", "confidential: [")] });
  slack.fault = failing("response_url", { type: "server-error" });
  await slack.command("confidential dockershim");
  expect(logs.join("")).toContain("Could not answer");
  expect(logs.join("")).not.toMatch(/confidential|-loopback|\/respond\//);
});
