import { expect, it } from "vitest";
import { CHANNEL, directChannel, type LoopbackSlack, USER, type View } from "../../support/slack/index.js";
import { failing, isForm, running } from "./harness.js";

const BOB = "U0BOB";
const pressOnHome = (slack: LoopbackSlack, home: View, label: string) =>
  slack.viewAfter(
    () => slack.press(home, label),
    ({ type }) => type === "home",
  );
const count = (home: View) => home.buttons.filter(({ label }) => label === "Remove").length;

it.each(["socket", "http"] as const)(
  "shows releases and subscriptions, and removes one (%s)",
  async (mode) => {
    const { slack, bot, subscriptions } = await running(mode);
    slack.channel(CHANNEL);
    await bot.say("subscribe node", CHANNEL, BOB);
    const home = await slack.openHome();
    expect(home.text).toMatch(/1\.33.*<#C0GENERAL> · .*Node/s);

    const after = await pressOnHome(slack, home, "Remove");
    expect(after.text).toContain("Unsubscribed");
    expect(count(after)).toBe(0);
    expect(await subscriptions()).toEqual([]);
    expect(slack.messages(CHANNEL)[0].markup).toContain(`<@${USER}> unsubscribed`);
  },
);

it("reveals no private channel to an outsider, and nobody else's direct messages", async () => {
  const { slack, bot } = await running();
  slack.channel("CSECRET", { private: true, members: [BOB] });
  await bot.say("subscribe storage", "CSECRET", USER);
  await bot.say("subscribe auth", directChannel(BOB), BOB);
  await bot.say("subscribe node", directChannel(USER), USER);
  const home = await slack.openHome(USER);
  expect(count(home)).toBe(1);
  expect(JSON.stringify(home.blocks)).not.toMatch(/CSECRET|SIG Storage|SIG Auth/);
  expect(count(await slack.openHome(BOB))).toBe(2);
});

it("shows each cluster's support, CVEs and blockers to those in its channel alone", async () => {
  const { slack, bot } = await running();
  slack.channel("CSECRET", { private: true, members: [BOB] });
  await bot.say("cluster vault 1.24.3 eol 2026-04-01, edge 1.33.0 eks", "CSECRET", BOB);
  await bot.say("cluster vault uses ```{apiVersion: batch/v1beta1, kind: CronJob}```", "CSECRET", BOB);
  expect((await slack.openHome(BOB)).text).toMatch(
    /vault.* 1\.24\.3 in <#CSECRET>.*30 days of support left.*open CVE.*1 blocker for 1\.25.*edge.* 1\.33\.0 on EKS.*blockers not known/s,
  );
  expect(JSON.stringify((await slack.openHome(USER)).blocks)).not.toMatch(/vault|CSECRET/);
});

it("lets nobody change a channel that they have left since the tab was drawn", async () => {
  const { slack, bot, subscriptions } = await running();
  slack.channel("CSECRET", { private: true, members: [USER] });
  await bot.say("subscribe storage", "CSECRET", USER);
  const before = await subscriptions();
  const home = await slack.openHome();
  const form = await slack.viewAfter(() => slack.press(home, "Edit"), isForm);
  slack.channel("CSECRET", { members: [] });

  await slack.viewAfter(
    () => slack.submit(form, { sigs: ["node"] }),
    ({ text }) => text.includes("Nothing was saved"),
  );
  for (const label of ["Edit", "Remove"]) {
    await slack.viewAfter(
      () => slack.press(home, label),
      ({ text }) => text.includes("no longer in its channel"),
    );
  }
  expect(await subscriptions()).toEqual(before);
});

it("edits a subscription, keeping what was not touched", async () => {
  const { slack, bot, subscriptions } = await running();
  slack.channel(CHANNEL);
  await bot.say("subscribe node weekly at 07:15 Asia/Tokyo 1.22+ bugs prereleases", CHANNEL);
  const [{ schedule, minors, kinds, prereleases }] = await subscriptions();
  const home = await slack.openHome();
  const form = await slack.viewAfter(() => slack.press(home, "Edit"), isForm);
  const after = await slack.viewAfter(
    () => slack.submit(form, { sigs: ["storage"] }),
    ({ type }) => type === "home",
  );
  expect(await subscriptions()).toMatchObject([
    { sig: "storage", channel: CHANNEL, schedule, minors, kinds, prereleases },
  ]);
  expect(after.text).toContain("SIG Storage");
});

it("pages through more subscriptions than a view holds", async () => {
  const { slack, bot } = await running();
  slack.pageSize = 7;
  for (let n = 0; n < 60; n++) {
    slack.channel(`C${n}`);
    await bot.say("subscribe node", `C${n}`);
  }
  const first = await slack.openHome();
  const second = await pressOnHome(slack, first, "Next page");
  const third = await pressOnHome(slack, second, "Next page");
  expect(new Set([first, second, third].flatMap(({ text }) => text.match(/<#C\d+>/g))).size).toBe(60);
});

it("shows no subscription, and says why, when it cannot tell where the viewer is", async () => {
  const { slack, bot } = await running();
  await bot.say("subscribe node", CHANNEL);
  slack.fault = failing("users.conversations", { type: "refuse", error: "missing_scope" });
  const home = await slack.openHome();
  expect(home.text).toContain("sigwatch doctor");
  expect(count(home)).toBe(0);
});
