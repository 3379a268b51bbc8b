import { expect, it } from "vitest";
import { renderText } from "../../../src/adapters/terminal/render.js";
import { DAY } from "../../support/bot.js";
import { fleetBot, newJob, oldBudget, oldJob, onCeph, PAYMENTS, PLATFORM } from "../../support/fleet.js";

const OBJECTS = [
  oldJob("payments/settle"),
  oldBudget("checkout/cart"),
  oldJob("search/reindex"),
  onCeph("search/index"),
  oldJob("legacy/backup"),
  newJob("quiet/report"),
];
const EDGES = Array.from({ length: 12 }, (_, number) => `edge-${number + 1}`);

async function fleet() {
  const bot = await fleetBot();
  await bot.say(`cluster ${["prod", "staging", ...EDGES].map((name) => `${name} 1.24.3`).join(", ")}`);
  for (const name of ["prod", "staging"]) await bot.send(name, OBJECTS);
  for (const name of EDGES) await bot.send(name, [onCeph("search/index")]);
  await bot.say("share all payments, checkout with #team-payments");
  await bot.say("share all search with #search");
  return bot;
}

it("answers for a team, a namespace or several clusters, with or without a plan", async () => {
  const bot = await fleet();
  const answers = async (cases) => {
    for (const [text, expected, channel] of cases)
      expect(await bot.say(text, channel), text).toMatch(expected);
  };
  await answers([
    [
      "What does the payments team need to change for 1.25?",
      /^2 blockers in 4 places for 1.25, in the namespaces of #team-payments(?!.*search)/s,
    ],
    ["what breaks for payments in 1.25?", /^1 blocker in 2 places for 1.25, in `payments`/],
    ["is the quiet namespace ready for 1.25?", /^No known blocker for 1.25, in `quiet`/],
    ["what does the billing team need to fix?", /^That is not known/],
    [
      "how many blockers are left?",
      /^14 clusters, for 1.25: 2 not ready, with 2 blockers in 8 places; 12 with no known blocker/,
    ],
    ["are prod and staging ready for 1.25?", /^2 clusters.*• prod and staging .* each\n.*`legacy\/backup`/s],
    ["are the edge clusters ready for 1.31?", /^12 clusters[^•]*• edge-1, [^•]*By team/],
    ["is qa ready for 1.25?", /no cluster `qa`/],
    ["who uses cephfs?", /^14 clusters use `cephfs`\.\n\n• [^•]*Why it matters/],
    ["does the payments team use cephfs?", /^Nothing that I have seen of the namespaces of #team-payments/],
    ["who uses batch/v1beta1 in legacy?", /`legacy\/backup`\n/],
  ]);
  await bot.say("plan 1.31 for prod, staging");
  bot.time.now += DAY / 2;
  await bot.send("prod", [...OBJECTS.slice(1), oldJob("search/new")]);
  await answers([
    ["how many blockers are left?", /^Upgrade to 1.31: 10 open, 1 fixed/],
    ["is prod ready?", /^prod is not ready for 1.31/],
    ["what has no owner?", /^1 blocker in 2 places for 1.31, in what no team owns/],
    [
      "what got fixed this week?",
      /1 fixed, 1 new.*2026-03-03: `batch\/v1beta1` in CronJob `payments\/settle` on prod.*`search\/new`/s,
    ],
    ["what do we need to change?", /^2 blockers in 3 places for 1.31, in your namespaces/, PAYMENTS],
    ["what does the search team need to fix?", /^That is not known(?!.*search)/s, PAYMENTS],
    [
      "we fixed that, why is it still listed?",
      /cannot be closed by hand.*prod: inventory from just now/s,
      PAYMENTS,
    ],
  ]);
});

it("keeps the team in a follow-up and in a shared answer, and changes nothing until it is confirmed", async () => {
  const bot = await fleet();
  const ask = (text) =>
    bot.chat.respond({
      text,
      user: "U1",
      conversation: `${PLATFORM}/1`,
      place: { workspace: bot.workspace, channel: PLATFORM },
    });
  await ask("what does the search team need to change for 1.31?");
  const narrower = await ask("what about staging?");
  expect(narrower.summary).toBe("2 blockers in 2 places for 1.31, in the namespaces of #search.");
  expect((await bot.respond(narrower.shareCommand)).summary).toBe(narrower.summary);
  expect((await ask("and the payments team?")).summary).toMatch(/^2 blockers in 2 places .* #team-payments/);

  expect(renderText(await ask("let's move prod to 1.25 by the end of April"))).toContain(
    "`plan 1.25 by 2026-04-30 for prod`",
  );
  expect(await bot.say("plan")).toContain("has no plan");
  expect((await ask("yes")).summary).toMatch(/^Upgrade to 1.25 by 2026-04-30/);
  expect(await bot.say("move the deadline to January 15")).toContain("`plan 1.25 by 2027-01-15`");
  expect(await bot.say("cancel the upgrade plan")).toContain("`plan end`");
  expect(await bot.say("give #search access to the legacy namespace on prod")).toContain(
    "`share prod legacy with #search`",
  );
  expect(await bot.say("stop sharing checkout")).toContain("`unshare all checkout with #team-payments`");
});
