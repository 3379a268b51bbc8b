import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { formView } from "../../../src/adapters/slack/form-view.js";
import { scratchFolder } from "../../support/bot.js";
import { viewProblem } from "../../support/slack/block-kit.js";
import { CHANNEL, directChannel, type LoopbackSlack, USER, type View } from "../../support/slack/index.js";
import { failing, isForm, running } from "./harness.js";

const open = (slack: LoopbackSlack, channel = CHANNEL) =>
  slack.viewAfter(() => slack.sendCommand("subscribe", { channel }), isForm);
const outcome = (slack: LoopbackSlack, form: View, entries = {}) =>
  slack.viewAfter(
    () => slack.submit(form, entries),
    ({ type, text }) => type === "modal" && text !== "Saving…",
  );

describe.each(["socket", "http"] as const)("the form over %s", (mode) => {
  it("stores what was chosen, in the person's own zone, and ends with a preview", async () => {
    const { slack, subscriptions } = await running(mode);
    slack.zones.set(USER, "Europe/Berlin");
    const { text } = await outcome(slack, await open(slack), {
      ...{ topics: ["digest", "security"], sigs: ["node", "storage"], kinds: ["feature"], minors: ["1.32+"] },
      ...{ period: "weekly", weekday: "5", time: "16:30" },
    });
    expect(text).toMatch(/Subscribed to.*Preview/s);
    const schedule = { period: "weekly", weekday: 5, time: "16:30", zone: "Europe/Berlin" };
    const digest = { channel: CHANNEL, topic: "digest", kinds: ["feature"], minors: ["1.32+"], schedule };
    const stored = await subscriptions();
    expect(stored).toHaveLength(3);
    expect(stored.find(({ sig }) => sig === "node")).toMatchObject(digest);
    expect(stored.find(({ sig }) => sig === "storage")).toMatchObject(digest);
    expect(stored.find(({ topic }) => topic === "security")?.schedule).toBeUndefined();
    expect(slack.messages(CHANNEL)[0].markup).toContain(`<@${USER}>`);
  });

  it("points at a zone that does not exist", async () => {
    const { slack, subscriptions } = await running(mode);
    const ack = await slack.submit(await open(slack), { period: "daily", zone: "Berlin" });
    expect(ack).toEqual({
      response_action: "errors",
      errors: { zone: expect.stringContaining("Europe/Berlin") },
    });
    expect(await subscriptions()).toEqual([]);
  });
});

it("follows the features that were typed, or says which one it does not know", async () => {
  const { slack, subscriptions } = await running();
  const topics = ["feature"];
  expect((await slack.submit(await open(slack), { topics })).errors).toEqual({
    "features:kubernetes": expect.stringContaining("Name a feature"),
  });
  const mistyped = await outcome(slack, await open(slack), { topics, features: "KEP-753, SidcarContainers" });
  expect(mistyped.text).toMatch(/nearest feature is .?SidecarContainers.*Nothing was stored/);
  await outcome(slack, await open(slack), {
    topics,
    features: "sidecar containers, SidecarContainers, kep 1287",
  });
  expect((await subscriptions()).map(({ feature }) => feature)).toEqual(["KEP-1287", "SidecarContainers"]);
});

it("spends its trigger before it looks anything up", async () => {
  const { slack, bot } = await running();
  const { choices } = bot.chat;
  let viewsBefore = 0;
  vi.spyOn(bot.chat, "choices").mockImplementation(() => {
    viewsBefore = slack.views.length;
    return choices();
  });
  await open(slack);
  expect(viewsBefore).toBe(1);
});

it("says what to type when the trigger has run out", async () => {
  const { slack } = await running();
  slack.fault = failing("views.open", { type: "refuse", error: "expired_trigger_id" });
  expect((await slack.command("subscribe")).text).toContain("/k8s subscribe node");
});

it("subscribes the person's own direct messages when opened between other people", async () => {
  const { slack, subscriptions } = await running();
  await outcome(slack, await open(slack, "DOTHERS"));
  expect(await subscriptions()).toMatchObject([{ channel: directChannel(USER), topic: "digest" }]);
});

it.each([
  [{ botIsMember: false }, "/invite @sigwatch"],
  [{ members: ["U0BOB"] }, "you are not in that channel"],
])("stores nothing for a channel that is %o", async (state, remedy) => {
  const { slack, subscriptions } = await running();
  slack.channel("C1", state);
  expect((await outcome(slack, await open(slack), { channel: "C1" })).text).toContain(remedy);
  expect(await subscriptions()).toEqual([]);
});

it("sends the outcome by direct message if the form has been closed", async () => {
  const { slack } = await running();
  const form = await open(slack);
  slack.fault = failing("views.update", { type: "refuse", error: "not_found" }, Number.POSITIVE_INFINITY);
  await slack.submit(form);
  expect((await slack.until(() => slack.messages(USER)[0])).text).toContain("Subscribed to");
});

it("offers another project's versions once that project is chosen", async () => {
  const changelog = join(scratchFolder(), "CHANGELOG.md");
  writeFileSync(changelog, "# Changelog\n\n## 1.1.0\n\n- Added a thing.\n\n## 1.0.0\n\n- First release.\n");
  const { slack, subscriptions } = await running("socket", { sources: `kubernetes,tool=${changelog}` });
  const first = await open(slack);
  const form = await slack.viewAfter(() => slack.choose(first, "project", "tool"), isForm);
  await outcome(slack, form, { minors: ["1.1+"] });
  expect(await subscriptions()).toMatchObject([{ project: "tool", minors: ["1.1+"] }]);
});

it("holds more areas than one menu can, and whatever an edited subscription has", () => {
  const project = { name: "tool", title: "Tool", groupNoun: "area" as const };
  const sigs = Array.from({ length: 250 }, (_, n) => ({ label: `area-${n}`, name: `Area ${n} `.repeat(20) }));
  const current = {
    project: "tool",
    topic: "digest" as const,
    sig: "retired",
    kinds: [],
    minors: ["0.1"],
    prereleases: true,
  };
  const view = formView(
    { projects: [{ project, sigs, kinds: [], minors: [] }] },
    { project: "tool", zone: "UTC" },
    current,
  );
  expect(viewProblem(JSON.parse(JSON.stringify(view)))).toBeUndefined();
  expect(JSON.stringify(view)).toMatch(
    /"initial_options":\[\{"value":"retired".*area-249.*"initial_options":\[\{"value":"0\.1"/,
  );
});
