import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { renderText } from "../../../src/adapters/terminal/render.js";
import { printInventory, takeInventory } from "../../../src/inventory/export.js";
import { say } from "../../../src/reply/reply.js";
import { clustersIn } from "../../../src/store/clusters.js";
import { enqueue } from "../../../src/store/outbox.js";
import { DAY, testBot } from "../../support/bot.js";
import { budget, cronJob, deployment, SECRET_VALUE } from "../../support/cluster/seed.js";

const yamlOf = (...objects) => objects.map((object) => stringify(object)).join("---\n");
const MANIFESTS = yamlOf(
  cronJob("batch/v1beta1", "report"),
  deployment("photo-store", { cephfs: { monitors: [SECRET_VALUE] } }),
);
const fenced = (text, name = "prod") => `cluster ${name} uses\n\`\`\`\n${text}\`\`\``;
const fileOf = (name, content) => ({ name, read: async () => Buffer.from(content) });
const printed = async (changes = {}) =>
  printInventory({
    ...(await takeInventory([fileOf("all.yaml", MANIFESTS)], Date.parse("2026-02-27T12:00:00Z"))),
    ...changes,
  });

async function botWithProd() {
  const bot = await testBot();
  await bot.say("cluster prod 1.24.3");
  const send = async (text, ...files) =>
    renderText(
      await bot.chat.respond({
        text,
        files,
        user: "U1",
        conversation: "D1",
        place: { workspace: bot.workspace, channel: "C1" },
      }),
    );
  const stored = async () => {
    const tables = ["clusters", "inventories", "pending_inventories", "uses", "conversations", "replies"];
    return JSON.stringify(
      await Promise.all(
        tables.map((table) =>
          sql`select * from ${sql.table(table)}`.execute(bot.store.db).then(({ rows }) => rows),
        ),
      ),
    );
  };
  return { ...bot, send, stored };
}

describe("cluster prod uses", () => {
  it("takes manifests however they are sent, and keeps and repeats no value", async () => {
    const bot = await botWithProd();
    const replies = [
      await bot.send(fenced(MANIFESTS)),
      await bot.send(`Cluster PROD uses:\r\n${MANIFESTS.replaceAll("\n", "\r\n")}`),
      await bot.send(`cluster prod uses \`\`\`yaml\n${MANIFESTS}#${" padding".repeat(2_000)}\n\`\`\``),
      await bot.send("cluster prod uses", fileOf("all.yaml", `\ufeff${MANIFESTS}`)),
      await bot.send(
        "cluster prod uses",
        fileOf("prod.json", Buffer.from(`\ufeff${await printed()}`, "utf16le")),
      ),
      await bot.send(fenced((await printed()).replace(/"([^"]*)"/g, "“$1”"))),
      await bot.send(fenced(JSON.stringify({ uses: [], ...JSON.parse(await printed()) }, null, 2))),
    ];
    for (const reply of replies)
      expect(reply).toMatch(
        /not ready for 1.25: 1 blocker.*CronJob `shop\/report`: `batch\/v1beta1`.*cephfs/s,
      );
    expect(replies.join() + (await bot.stored())).not.toContain(SECRET_VALUE);
  });

  it("shows the inventory with its age, to its own channel alone, until the cluster is forgotten", async () => {
    const bot = await botWithProd();
    expect(await bot.say("cluster prod uses")).toContain("I have no inventory of prod");
    await bot.say(fenced(MANIFESTS));
    bot.time.now += 3 * DAY;
    expect(await bot.say("cluster prod uses")).toMatch(/inventory from 3 days ago.*cephfs/s);
    expect(await bot.say("clusters")).toContain("inventory from 3 days ago");

    await bot.say("cluster prod 1.24.3", "C2");
    for (const text of ["cluster prod uses", "who still uses cephfs?", "is prod ready for 1.31?"])
      expect(await bot.say(text, "C2")).toMatch(/^(?!.*photo-store).*no inventory of/s);
    await bot.say("cluster forget prod");
    expect(await bot.stored()).not.toMatch(/photo-store|"outline"/);
  });

  it("learns a cluster, its provider and its age from a printed inventory", async () => {
    const bot = await testBot();
    const nodes = [{ name: "old", version: "v1.27.1-eks-1" }];
    const reply = await bot.say(fenced(await printed({ version: "v1.30.4-eks-a737599", nodes }), "edge"));
    expect(reply).toMatch(/Node `old`.*edge runs 1.30.4 on EKS; 2 objects, inventory from 3 days ago/s);
  });

  it("keeps the last inventory when the next cannot be read whole", async () => {
    const bot = await botWithProd();
    await bot.say(fenced(MANIFESTS));
    const before = await bot.stored();
    const whole = JSON.parse(await printed({ version: "v1.24.3" }));
    const altered = (changes) => fenced(JSON.stringify({ ...whole, ...changes }));
    for (const [text, cause] of [
      [fenced(`${MANIFESTS}---\npassword: [${SECRET_VALUE}`), /line \d+: This is not valid YAML/],
      [fenced(`password: ${SECRET_VALUE}`), /No Kubernetes object/],
      [fenced(MANIFESTS, "typo"), /no cluster `typo` here/],
      [fenced((await printed()).slice(0, -20)), /may be cut short/],
      [altered({ sigwatchInventory: 2 }), /newer sigwatch/],
      [altered({ version: SECRET_VALUE }), /`version` is missing or of the wrong form/],
      [altered({ version: "9.1.0" }), /9.1.0 is not a known Kubernetes version/],
      [altered({ uses: [{ subject: SECRET_VALUE }] }), /`uses.0.subject`/],
      [altered({ uses: Array(50_001).fill(0) }), /at most 50,000/],
      [`${altered({})} \`\`\`${JSON.stringify(whole)}\`\`\``, /several clusters/],
    ]) {
      const reply = await bot.send(text);
      expect(reply).toMatch(cause);
      expect(reply).toContain("Nothing was stored");
      expect(reply).not.toContain(SECRET_VALUE);
    }
    expect(await bot.stored()).toBe(before);
  });

  it("drops what a printed inventory has no place for", async () => {
    const bot = await botWithProd();
    const use = {
      subject: { type: "flag", name: "--to\0ken" },
      value: SECRET_VALUE,
      extra: SECRET_VALUE,
      evidence: "flag",
    };
    expect(await bot.say(fenced(await printed({ uses: [use] })))).toContain("1 flag");
    expect(await bot.stored()).not.toContain(SECRET_VALUE);
  });

  it("leaves a sentence about what something uses to the search", async () => {
    expect(await (await botWithProd()).say("cluster autoscaler uses too much memory")).not.toMatch(
      /no cluster|inventory/,
    );
  });
});

describe("a change to an inventory", () => {
  const apps = Array.from({ length: 18 }, (_, number) => deployment(`app-${number}`, { emptyDir: {} }));
  const FIXED = yamlOf(cronJob("batch/v1", "report"));
  async function botWithTwenty() {
    const bot = await botWithProd();
    await bot.say(fenced(`${MANIFESTS}---\n${yamlOf(...apps)}`));
    const announced = async (text) => {
      const { announcement } = await bot.chat.respond({
        text,
        user: "U1",
        place: { workspace: bot.workspace, channel: "C1" },
      });
      return announcement && renderText(announcement);
    };
    return { ...bot, announced };
  }

  it("waits for its sender's word if it drops most objects, and is then announced", async () => {
    const bot = await botWithTwenty();
    expect(await bot.say(fenced(FIXED))).toMatch(/^This would drop 19 of the 20 objects/);
    expect(await bot.stored()).not.toContain(SECRET_VALUE);
    expect(await bot.say("cluster prod replace", "C1", "U2")).toContain("No upload of yours");
    expect(await bot.say("cluster prod uses")).toContain("20 objects");
    expect(await bot.announced("cluster prod replace")).toMatch(
      /U1 replaced the inventory of prod. It had 20 objects and 1 blocker for 1.25, and now has 1 object and no known blocker/,
    );
    expect(await bot.announced("cluster prod uses")).toBeUndefined();
    expect(await bot.announced("cluster forget prod")).toContain("U1 made sigwatch forget prod");
  });

  it("is not confirmed after an hour", async () => {
    const bot = await botWithTwenty();
    await bot.say(fenced(FIXED));
    bot.time.now += DAY / 24;
    expect(await bot.say("cluster prod replace")).toContain("No upload of yours");
  });

  it("with `add` replaces only objects of the same name", async () => {
    const bot = await botWithTwenty();
    const text = fenced(`${FIXED}---\n${yamlOf(budget("policy/v1beta1", "web"))}`).replace("uses", "ADD");
    expect(await bot.announced(text)).toMatch(/added 2 objects to .* now has 21 objects/);
    expect(await bot.say("is prod ready for 1.31?")).toMatch(/^(?!.*shop\/report).*shop\/web.*photo-store/s);
  });

  it("by `forget` removes names from sent and waiting posts, and keeps the rest of an alert", async () => {
    const bot = await botWithTwenty();
    const post = (reply) =>
      bot.store.exclusively((db) => enqueue(db, bot.workspace, [{ channel: "C1", reply }], bot.time.now));
    await post(say("A scan of prod found `shop/older`."));
    await bot.deliver();
    await post(say("A scan of prod found `shop/old`."));
    await post({
      ...say("1.31 removes cephfs. prod: `shop/photo-store`; edge: `shop/other`."),
      summary: "1.31",
    });
    await bot.say("cluster forget prod");
    expect(await bot.stored()).not.toMatch(/prod|shop\/old|photo-store/);
    expect((await bot.deliver()).map(({ text }) => text)).toEqual([
      expect.stringMatching(/removes cephfs.*edge: `shop\/other`/),
    ]);
  });
});

it("reads a provider from a word or a version, and keeps it until told otherwise", async () => {
  const bot = await testBot();
  const providers = async (text) => {
    await bot.say(`cluster ${text}`);
    return (await clustersIn(bot.store.db, bot.workspace)).map(({ name, provider }) => `${name} ${provider}`);
  };
  expect(
    await providers("a 1.30.4 EKS, b v1.30.4-gke.100, c 1.30 on aks eol 2027-03-23, d 1.30, eks 1.29"),
  ).toEqual(["a eks", "b gke", "c aks", "d undefined", "eks undefined"]);
  expect((await providers("a 1.31.1, b 1.30.4 self-managed")).slice(0, 2)).toEqual(["a eks", "b undefined"]);
});

describe("questions", () => {
  it("tell whether a cluster is ready, and never say so of what was not seen", async () => {
    const bot = await botWithProd();
    expect(await bot.say("is prod ready for 1.25?")).toMatch(/^Whether prod is ready for 1.25 is not known/);
    await bot.say(fenced(MANIFESTS));
    expect(await bot.say("is prod ready for 1.32?")).toMatch(
      /^prod is not ready for 1.32: 2 blockers.*shop\/report.*shop\/photo-store/s,
    );
    expect(await bot.say("is prod ready for 1.24?")).toMatch(
      /^Nothing that prod is known to use breaks in 1.24/,
    );
    await bot.say(
      fenced(
        await printed({
          uses: [],
          partial: true,
          listed: ["CronJob", "Deployment"],
          unseen: ["`pods`: not allowed."],
        }),
      ),
    );
    expect(await bot.say("is prod ready for 1.25?")).toMatch(
      /^Whether prod is ready for 1.25 is not known.*`pods`/s,
    );
    await bot.say("cluster edge 1.30.1");
    expect(await bot.say("are we ready for 1.31?")).toMatch(
      /prod.*not known.*scan was incomplete.*edge.*not known/s,
    );
  });

  it("know a kind by its short name, and a name that no source knows", async () => {
    const bot = await botWithProd();
    const rule = {
      apiVersion: "monitoring.coreos.com/v1",
      kind: "PrometheusRule",
      metadata: { name: "alerts" },
      spec: { groups: [{ rules: [{ expr: "kubelet_new_total > 0" }] }] },
    };
    await bot.say(fenced(yamlOf(budget("policy/v1beta1", "web"), rule)));
    expect(await bot.say("who uses pdb v1beta1?")).toMatch(/^prod uses `policy\/v1beta1`.*shop\/web/s);
    expect(await bot.say("does anything depend on kubelet_new_total?")).toContain("PrometheusRule `alerts`");
  });

  it("tell who uses something, however many do", async () => {
    const bot = await botWithProd();
    await bot.say("cluster edge 1.30.1");
    const many = Array.from({ length: 150 }, (_, number) =>
      deployment(`app-${number}`, { cephfs: { monitors: ["a"] } }),
    );
    await bot.say(fenced(yamlOf(...many)));
    expect(await bot.say("who still uses CephFS?")).toMatch(
      /^prod uses `cephfs`.*`shop\/app-2` and 147 more.*1\.31.*no inventory of edge/s,
    );
    expect(await bot.say("who still uses batch/v1beta1?")).toMatch(
      /^Nothing that I have seen of prod uses `batch\/v1beta1`/,
    );
  });
});
