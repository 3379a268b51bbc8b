import { cpSync, readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { FEATURES } from "../../../src/features/index.js";
import { printInventory, takeInventory } from "../../../src/inventory/export.js";
import { planAddonNotices } from "../../../src/notifications/addons.js";
import { planDeliveries } from "../../../src/notifications/plan.js";
import { sampleFolder } from "../../../src/server/sample.js";
import { DAY, sampleCopy, testBot } from "../../support/bot.js";
import { manifestFile, newJob, oldBudget, oldJob, onCeph } from "../../support/fleet.js";

function workload(path: string, container: object) {
  const object = onCeph(path);
  return { ...object, spec: { template: { spec: { containers: [{ name: "main", ...container }] } } } };
}

/** The sample's next release deprecates this metric, which makes a personal alert. */
const rule = (path: string) => ({
  ...newJob(path),
  apiVersion: "monitoring.coreos.com/v1",
  kind: "PrometheusRule",
  spec: { groups: [{ name: "g", rules: [{ alert: "A", expr: "apiserver_storage_objects > 1" }] }] },
});
const addon = (path: string) => workload(path, { image: "registry.k8s.io/ingress-nginx/controller:v1.1.0" });
const MAKERS = [oldJob, oldBudget, newJob, onCeph, rule, addon];

const SHARED = ["pay-api", "pay-db", "checkout"];
/** Near misses of the patterns, and no namespace at all. */
const HIDDEN = ["hidden", "hidden-pay-api", "checkout-hidden", "payhidden", ""];

const objectsIn = (namespaces: string[], name: string, counts: number[]) =>
  fc
    .array(fc.tuple(fc.constantFrom(...MAKERS), fc.constantFrom(...namespaces), fc.constantFrom(...counts)), {
      minLength: 3,
      maxLength: 8,
    })
    .map((groups) =>
      groups.flatMap(([make, namespace, count], group) =>
        Array.from({ length: count }, (_, number) => make(`${namespace}/${name}-${group}-${number}`)),
      ),
    );

/** The team's objects, and two different sets of everyone else's. 120 is more than an inventory lists. */
const CASES = fc.record({
  own: objectsIn(SHARED, "own", [1]).map((objects) => [
    ...objects,
    rule("checkout/rules"),
    oldJob("checkout/job"),
  ]),
  others: fc.tuple(objectsIn(HIDDEN, "hidden", [1, 2, 120]), objectsIn(HIDDEN, "hidden-too", [1, 3])),
  partial: fc.boolean(),
});

const QUESTIONS = [
  ...["is prod ready for 1.25?", "are we ready for 1.32?", "who uses cephfs?", "who uses batch/v1beta1?"],
  ...[
    "who uses apiserver_storage_objects?",
    "what version of ingress-nginx do we run?",
    "what do our nodes run?",
    "what got fixed this week?",
    "when was prod last scanned?",
    "what breaks on prod in 1.31?",
  ],
  ...[
    "how many blockers are left?",
    "what do we need to change for 1.31?",
    "what has no owner?",
    "which team is behind?",
  ],
];
const WORDS = [
  "",
  "prod",
  "prod uses",
  "prod addons",
  "prod 1.31 all",
  "csv",
  "blockers",
  "blockers unowned",
];
const ENDS_SHARING = ["unshare", "unsubscribe", "subscribe"];
/** Every command that a feature has, so that a new one is tried as well. */
const COMMANDS = FEATURES.flatMap(({ commands = {} }) => Object.keys(commands))
  .filter((verb) => !ENDS_SHARING.includes(verb))
  .flatMap((verb) =>
    (/^(?:cluster|plan|upgrade)$/.test(verb) ? WORDS : WORDS.slice(0, 2)).map((words) => `${verb} ${words}`),
  );

it("says the same to a team whatever is in the other namespaces", { timeout: 180_000 }, async () => {
  const mirror = sampleCopy();
  const bot = await testBot({ mirror });
  const respond = (workspace, channel, text, files = []) =>
    bot.chat.respond({ text, files, user: "U1", place: { workspace, channel } });
  async function plan(workspace) {
    const [catalogs, { now }] = [await bot.catalogs(), bot.time];
    await planDeliveries(bot.store, { workspace, catalogs, now, waitMs: 0 });
    await planAddonNotices(bot.store, catalogs[0], { workspace, now });
  }

  async function send({ workspace, partial }, objects, others) {
    const inventory = await takeInventory(
      [manifestFile([...others, ...objects], `hidden/${workspace}.json`)],
      bot.time.now,
    );
    const nodes = [{ name: `hidden-node-${workspace}`, version: "v1.21.3" }];
    const uses = inventory.uses.map((use) => ({
      ...use,
      writer: "helm",
      file: `Helm release hidden/${workspace}`,
    }));
    const printed = printInventory({
      ...inventory,
      uses,
      nodes,
      partial,
      unseen: [`secrets in hidden-${workspace}`],
    });
    await respond(workspace, "COWNER", "cluster prod replace", [
      { name: "prod.json", read: async () => Buffer.from(printed) },
    ]);
  }

  const pairs = fc
    .sample(CASES, { seed: 25, numRuns: 4 })
    .map(({ own, others, partial }, run) =>
      others.map((hidden, side) => ({ workspace: `W${run}${side}`, own, hidden, partial })),
    );
  for (const world of pairs.flat()) {
    const { workspace, own, hidden } = world;
    await respond(workspace, "COWNER", "cluster prod 1.24.3, hidden-cluster 1.23.1, edge 1.24.1");
    await send(world, own, hidden);
    for (const command of [
      "share prod, edge pay-*, checkout with #CTEAM",
      "share all hidden with #CHIDDEN",
      "plan 1.31",
    ])
      await respond(workspace, "COWNER", command);
    await respond(workspace, "CTEAM", "subscribe deprecations mine");
    await plan(workspace);
  }
  bot.time.now += 8 * DAY;
  cpSync(sampleFolder("next-release"), mirror, { recursive: true });
  await bot.sync();

  async function allSeenIn(world) {
    const { workspace, own, hidden } = world;
    await send(world, own.slice(0, -1), hidden.slice(1));
    await plan(workspace);
    const posts = await bot.store.db
      .selectFrom("outbox")
      .innerJoin("replies", "replies.hash", "outbox.reply")
      .select("content")
      .where((eb) => eb.and({ workspace, channel: "CTEAM" }))
      .orderBy("position")
      .execute();
    const seen = {
      posts: posts.map(({ content }) => content),
      home: (await bot.chat.home(workspace, new Set(["CTEAM"]))).overview,
    };
    const texts = new Set([...COMMANDS, ...QUESTIONS]);
    for (const text of texts) {
      const response = await respond(workspace, "CTEAM", text);
      // `status` counts the whole workspace's waiting posts, which are of no namespace.
      seen[text] = text.startsWith("status") ? JSON.stringify(response).replace(/\d+/g, "") : response;
      for (const { command } of response.blocks.flatMap(({ actions = [] }) => actions))
        if (!command.startsWith("more") && !ENDS_SHARING.some((verb) => command.startsWith(verb)))
          texts.add(command);
    }
    return seen;
  }

  for (const [first, second] of pairs) {
    const seen = await allSeenIn(first);
    expect(JSON.stringify(seen)).not.toMatch(/hidden/i);
    expect(seen).toEqual(await allSeenIn(second));
    expect(seen.posts.join()).toMatch(/checkout\/job.*apiserver_storage_objects/s);
    expect(JSON.stringify(await respond(first.workspace, "COWNER", "plan csv"))).toContain("hidden-node");
  }
});

it("reads inventories and progress in two files alone, both through the boundary", () => {
  const source = new URL("../../../src/", import.meta.url);
  const readers = readdirSync(source, { recursive: true })
    .filter((file) => file.endsWith(".ts") && !file.includes("migrations"))
    .filter((file) =>
      /(?:selectFrom|Join)\("(?:uses|inventories|plan_namespaces)\b/.test(
        readFileSync(new URL(file, source), "utf8"),
      ),
    );
  expect(readers.map((file) => file.replaceAll("\\", "/")).sort()).toEqual([
    "store/inventories.ts",
    "store/progress.ts",
  ]);
});
