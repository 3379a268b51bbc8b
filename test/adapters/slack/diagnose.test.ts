import { expect, it } from "vitest";
import { diagnoseSlack } from "../../../src/adapters/slack/diagnose.js";
import { loopbackSlack } from "./harness.js";

const failures = async (settings) => (await diagnoseSlack(settings)).filter(({ ok }) => !ok);

it("passes an app made from the manifest, and says what the optional scopes would add", async () => {
  const slack = await loopbackSlack();
  const diagnoses = await diagnoseSlack(slack.settings);
  expect(diagnoses.filter(({ ok }) => !ok)).toEqual([]);
  expect(diagnoses.find(({ subject }) => subject.includes("channels:history"))?.detail).toContain("twice");
  await slack.until(() => slack.sockets.length === 0);
});

it("names a missing scope and how to add it", async () => {
  const slack = await loopbackSlack();
  slack.scopes.delete("files:read");
  expect(await failures(slack.settings)).toEqual([
    { subject: "scope files:read", ok: false, detail: expect.stringContaining("reinstall") },
  ]);
});

it("reports both tokens when they are swapped, and quotes neither", async () => {
  const { settings } = await loopbackSlack();
  const found = await failures({ ...settings, botToken: settings.appToken, appToken: settings.botToken });
  expect(found.map(({ subject }) => subject)).toEqual(["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"]);
  expect(JSON.stringify(found)).not.toContain("-loopback");
});

it("names the hosts to allow when the network blocks WebSockets, which HTTP mode does not need", async () => {
  const slack = await loopbackSlack();
  slack.blocksWebSockets = true;
  expect(await failures(slack.settings)).toEqual([
    { subject: "WebSocket", ok: false, detail: expect.stringContaining("wss-primary.slack.com") },
  ]);
  expect(await failures({ ...slack.settings, appToken: undefined, signingSecret: "secret" })).toEqual([]);
});

it("passes an app that was made before the manifest had mpim:read", async () => {
  const slack = await loopbackSlack();
  slack.scopes.delete("mpim:read");
  expect(await failures(slack.settings)).toEqual([]);
});
