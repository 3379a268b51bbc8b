import { sql } from "kysely";
import { expect, it } from "vitest";
import {
  fleetBot,
  manifestFile,
  oldBudget,
  oldJob,
  onCeph,
  PAYMENTS,
  PLATFORM,
  SEARCH,
} from "../../support/fleet.js";

const OBJECTS = [
  oldJob("payments-api/settle"),
  oldBudget("checkout/cart"),
  oldJob("search/reindex"),
  onCeph("search/index"),
];

async function withProd() {
  const bot = await fleetBot();
  await bot.say("cluster prod 1.24.3, edge 1.24.3");
  await bot.send("prod", OBJECTS);
  return bot;
}

it("shows a team its namespaces alone, and tells both channels when that starts and ends", async () => {
  const bot = await withProd();
  expect(await bot.say("share prod payments-*, checkout with #team-payments")).toMatch(
    /2 namespaces: `checkout`, `payments-api`/,
  );
  expect((await bot.deliver()).map(({ channel }) => channel).sort()).toEqual([PAYMENTS, PLATFORM]);
  const ready = await bot.say("is prod ready for 1.25?", PAYMENTS);
  expect(ready).toMatch(/Your part of prod is not ready for 1.25: 2 blockers in 2 places.*2 objects/s);
  expect(await bot.say("upgrade prod", PAYMENTS)).toContain("payments-api/settle");
  expect(await bot.say("who uses cephfs?", PAYMENTS)).toMatch(
    /^Nothing that I have seen of your namespaces on prod/,
  );
  expect(await bot.say("clusters", PAYMENTS)).not.toContain("edge");
  expect(await bot.say("share prod checkout with #team-payments")).toContain("shared already");

  await bot.say("unshare prod checkout with #team-payments");
  expect(await bot.say("is prod ready for 1.25?", PAYMENTS)).toContain("1 blocker in 1 place");
  await bot.deliver();
  await bot.say("unshare prod", PAYMENTS);
  const ended = await bot.deliver();
  expect(
    ended.map(({ channel, text }) => [channel, /stopped sharing `payments-\*` on prod/.test(text)]).sort(),
  ).toEqual([
    [PAYMENTS, true],
    [PLATFORM, true],
  ]);
  expect(await bot.say("clusters", PAYMENTS)).toContain("There are no clusters here");
});

it("lets a team change nothing", async () => {
  const bot = await withProd();
  await bot.say("share all checkout with #team-payments");
  await bot.say("plan 1.25");
  const state = async () => [await bot.say("clusters"), await bot.say("plan"), await bot.say("shares")];
  const before = await state();
  for (const command of [
    "cluster prod 1.25",
    "cluster forget prod",
    "cluster forget all",
    "share prod search with #search",
    "share all * with #search",
    "plan 1.26",
    "plan end",
  ])
    expect(await bot.say(command, PAYMENTS), command).toMatch(/read-only|of its own|Only the channel/);
  for (const verb of ["uses", "add", "replace"]) {
    const { summary } = await bot.respond(`cluster prod ${verb}`, PAYMENTS, [
      manifestFile([oldJob("checkout/x")]),
    ]);
    expect(summary).toContain("read-only");
  }
  expect(await state()).toEqual(before);
});

it("reads the command as people type it, and says what is wrong with the rest", async () => {
  const bot = await withProd();
  for (const typed of [
    "Share PROD payments-*, Checkout with #team-payments.",
    "share `prod` “payments–*” and checkout to #CPAYMENTS",
    "share cluster prod namespaces payments-*,checkout #team-payments",
    "share prod payments-* checkout\r\nwith team-payments",
  ]) {
    expect(await bot.say(typed), typed).toContain("now sees `payments-*`, `checkout` on prod");
    await bot.say("unshare all with #team-payments");
  }
  for (const [typed, error] of [
    ["share prod with #search", "Name the cluster, its namespaces and the channel"],
    ["share prod search", "Name the cluster, its namespaces and the channel"],
    ["share prd search with #search", "no cluster `prd`"],
    ["share prod sea_rch with #search", "is not a namespace"],
    ["share prod search with #nowhere", "is in no channel `#nowhere`"],
    ["share prod search with #platform", "That is this channel"],
    ["share prod search with #search, #team-payments", "one channel at a time"],
    ["unshare prod with #search", "No such share"],
  ])
    expect(await bot.say(typed), typed).toContain(error);
  expect(await bot.say("shares")).toContain("Nothing is shared");
  expect(await bot.say("share process namespace with a sidecar")).not.toContain("Nothing was changed");
  expect(await bot.say("share prod serch with #search")).toContain(
    "No object in the inventory is in `serch`",
  );
});

it("shares clusters that are added later, until one is taken out", async () => {
  const bot = await withProd();
  await bot.say("share all search with #search");
  await bot.say("cluster lab 1.24.3");
  expect(await bot.say("clusters", SEARCH)).toContain("3 clusters");
  await bot.say("unshare prod with #search");
  expect(await bot.say("shares", SEARCH)).toContain("`search` on edge and lab");
});

it("keeps a team's own cluster apart from a shared one of the same name", async () => {
  const bot = await withProd();
  await bot.say("cluster prod 1.24.1", SEARCH);
  await bot.send("prod", [oldJob("own/thing")], {}, SEARCH);
  await bot.say("share prod search with #search");
  expect((await bot.deliver()).find(({ channel }) => channel === SEARCH).text).toContain("prod-cplatform");
  expect(await bot.say("cluster prod uses", SEARCH)).toMatch(/own\/thing/);
  expect(await bot.say("is prod-cplatform ready for 1.25?", SEARCH)).toMatch(/search\/reindex/);
  await bot.say("unshare prod-cplatform", SEARCH);
  expect(await bot.say("clusters", SEARCH)).toContain("1 cluster here");
});

it("finds a team's objects past the first hundred, and counts no other team's", async () => {
  const bot = await withProd();
  const many = (namespace, count, make) =>
    Array.from({ length: count }, (_, number) => make(`${namespace}/n${number}`));
  await bot.send("prod", [
    ...many("search", 130, onCeph),
    ...many("checkout", 7, onCeph),
    ...many("search", 120, oldJob),
    oldJob("checkout/last"),
  ]);
  await bot.say("share prod checkout with #team-payments");
  expect(await bot.say("who uses cephfs?", PAYMENTS)).toMatch(/`checkout\/n2` and 4 more$/m);
  expect(await bot.say("is prod ready for 1.25?", PAYMENTS)).toMatch(/1 blocker in 1 place.*checkout\/last/s);
  expect(await bot.say("plan 1.25")).toMatch(/No owner: 120 open.*CPAYMENTS: 1 open/s);
});

it("gives a team no all-clear from an earlier release's inventory that counts objects without their namespace", async () => {
  const bot = await withProd();
  const use = (apiVersion, namespace, others = undefined) => ({
    subject: { type: "api", name: apiVersion, owner: "CronJob" },
    object: { apiVersion, kind: "CronJob", name: "job", namespace },
    evidence: "apiVersion",
    others,
  });
  await bot.send("prod", OBJECTS, {
    uses: [use("batch/v1beta1", "search", 50), use("batch/v1", "checkout")],
  });
  await bot.say("share prod checkout with #team-payments");
  await bot.say("plan 1.25");
  expect(await bot.say("is prod ready for 1.25?", PAYMENTS)).toMatch(
    /^Whether your part of prod is ready for 1.25 is not known/,
  );
  expect(await bot.say("plan", PAYMENTS)).toContain("not known (the inventory does not list every object)");
});

it("forgets a cluster's shares and progress, also in what waits to be posted to a team", async () => {
  const bot = await withProd();
  await bot.say("share prod checkout with #team-payments");
  await bot.say("plan 1.25 for prod");
  await bot.plan();
  expect(await bot.say("cluster forget prod")).toContain("The plan had no other cluster, and has ended");
  const tables = (await bot.store.db.introspection.getTables()).map(({ name }) => name);
  for (const table of tables.filter(
    (name) => !["documents", "bodies", "releases", "catalogs"].includes(name),
  )) {
    const { rows } = await sql`select * from ${sql.table(table)}`.execute(bot.store.db);
    expect(JSON.stringify(rows), table).not.toMatch(/\bprod\b|checkout|reindex/);
  }
  expect((await bot.deliver()).findLast(({ channel }) => channel === PAYMENTS).text).toContain(
    "removed a cluster",
  );
});
