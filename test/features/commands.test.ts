import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { renderText } from "../../src/adapters/terminal/render.js";
import { EVERYTHING } from "../../src/model/subscription.js";
import { MINUTE, testBot, WORKSPACE } from "../support/bot.js";

const asker = { place: { workspace: WORKSPACE, channel: "C1" }, user: "U1" };
const listed = async (bot, channel) => (await bot.say("subscriptions", channel)).match(/(?<=^• ).*/gm) ?? [];

describe("subscribe", () => {
  it("takes names and options as people type them", async () => {
    const bot = await testBot();
    const node = "SIG Node digests, as releases appear";
    const cases = [
      ...["sig-node", "SIG Node", "sig/node", "“node”", "to node.", "NODE,", "k8s node"].map((words) => [
        words,
        [node],
      ]),
      ["networking", ["SIG Network digests, as releases appear"]],
      ["apimachinery", ["SIG API Machinery digests, as releases appear"]],
      ["node, api machinery", ["SIG API Machinery digests, as releases appear", node]],
      ["all", ["Kubernetes digests for all SIGs, as releases appear"]],
      [
        "node daily at 9am europe/berlin 1.33+ bugs, features prereleases",
        [
          "SIG Node digests, daily at 09:00 Europe/Berlin; only bug fixes, features; only 1.33+; with pre-releases",
        ],
      ],
      ["node weekly on friday at 17:30", ["SIG Node digests, weekly on Fridays at 17:30 UTC"]],
      [
        "all alerts",
        [
          "Kubernetes deprecations and removals, as soon as found",
          "Kubernetes security alerts, as soon as found",
        ],
      ],
      ["to kubernetes release notes", ["Kubernetes digests for all SIGs, as releases appear"]],
      ["deprecations for all sigs", ["Kubernetes deprecations and removals, as soon as found"]],
      ["node daily at 9.30", ["SIG Node digests, daily at 09:30 UTC"]],
      ["node 1.30-1.32", [`${node}; only 1.30, 1.31, 1.32`]],
      ["node from 1.33", [`${node}; only 1.33+`]],
      ["security", ["Kubernetes security alerts, as soon as found"]],
      ["all deprecations", ["Kubernetes deprecations and removals, as soon as found"]],
      ["deprecations node", ["SIG Node deprecations and removals, as soon as found"]],
      ["node and deprecations", ["Kubernetes deprecations and removals, as soon as found", node]],
    ];
    for (const [words, expected] of cases) {
      await bot.say(`Subscribe ${words}`, words);
      expect(await listed(bot, words), words).toEqual(expected);
    }
  });

  it.each([
    ["security and regressions", [/regression fixes, as soon as found/, /security alerts/]],
    ["node, regressions", [/^SIG Node digests.*only regression fixes/]],
    ["node regressions", [/^SIG Node digests.*regression/]],
    [
      "node, storage bugs, regressions",
      [/Node digests.*bug.*regression/, /Storage digests.*bug.*regression/],
    ],
  ])("reads regressions in %j as an alert only where no digest is asked for", async (words, expected) => {
    const bot = await testBot();
    await bot.say(`subscribe ${words}`);
    expect(await listed(bot)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  });

  it("leaves regressions with all alerts", async () => {
    const bot = await testBot();
    for (const text of ["cluster prod 1.33.0", "subscribe regressions", "subscribe alerts"])
      await bot.say(text);
    expect(await listed(bot)).toHaveLength(3);
    await bot.say("unsubscribe all alerts");
    expect(await listed(bot)).toEqual([]);
  });

  it("explains what it cannot take, and stores nothing", async () => {
    const bot = await testBot();
    for (const [words, problem] of [
      ["node, storge", /no SIG called `storge`. The nearest are `storage`/],
      ["node daily at 25:00", /`25:00` is neither a time/],
      ["node daily Europe/Berln", /not a time zone/],
      ["node daily CST", /not a time zone/],
      ["node daily 9.30", /A time is written/],
      ["kubelet, kubectl, kubeadm, coredns", /no SIG called `kubelet`/],
      ["node daily weekly", /one period/],
      ["node 1.33.2", /follow minors/],
      ["deprecations weekly", /as soon as they are found/],
      ["", /Name what to subscribe to/],
    ]) {
      expect(await bot.say(`subscribe ${words}`)).toMatch(problem);
    }
    const blocked = await bot.chat.respond({
      ...asker,
      text: "subscribe node",
      obstacle: async () => "Invite me first.",
    });
    expect(blocked.summary).toContain("Invite me first.");
    expect(await listed(bot)).toEqual([]);
  });

  it("uses the person's own zone, and announces only a change", async () => {
    const bot = await testBot();
    const request = { ...asker, text: "subscribe node daily", zone: async () => "Asia/Tokyo" };
    expect(renderText((await bot.chat.respond(request)).announcement)).toBe(
      "U1 subscribed this channel to SIG Node digests, daily at 09:00 Asia/Tokyo.",
    );
    expect((await bot.chat.respond(request)).announcement).toBeUndefined();
  });

  it("is undone by unsubscribe, in this channel alone", async () => {
    const bot = await testBot();
    for (const channel of ["C1", "C2"]) await bot.say("subscribe node, storage, deprecations", channel);
    expect(await bot.say("unsubscribe sig-node")).toBe("Unsubscribed from SIG Node digests.");
    expect(await bot.say("unsubscribe auth")).toContain("no such subscription");
    expect(await bot.say("unsubscribe")).toContain("2 subscriptions here");
    expect(await bot.say("unsubscribe all prereleases")).toContain("nothing was changed");
    expect(await bot.say("unsubscribe all digests")).toBe("Unsubscribed from SIG Storage digests.");
    await bot.say("unsubscribe all");
    expect([await listed(bot), (await listed(bot, "C2")).length]).toEqual([[], 3]);
  });

  it("previews a form's choices on the last release", async () => {
    const bot = await testBot();
    const [catalog] = await bot.catalogs();
    const response = await bot.chat.subscribe(asker, [
      { ...EVERYTHING, project: "kubernetes", topic: "digest" },
    ]);
    expect(renderText(response)).toMatch(
      new RegExp(`Preview: Kubernetes ${[...catalog.releases.keys()][0]} would have sent this`),
    );
    expect(await bot.tick()).toEqual([]);
  });
});

describe("cluster", () => {
  it("takes thirty in one message, lists them by version, and forgets", async () => {
    const bot = await testBot();
    const lines = Array.from({ length: 30 }, (_, n) => `Shop-${n} v1.${29 + (n % 2)}.4-gke.1200`);
    expect(await bot.say(`cluster ${lines.join("\r\n")}`)).toMatch(
      /30 clusters here:\s+• shop-0, .*: 1\.29\.4.*\n• shop-1, .*: 1\.30\.4/,
    );
    expect(await bot.say("cluster forget shop-0, shop-1")).toBe("Forgot shop-0, shop-1.");
    expect(await bot.say("clusters")).toContain("28 clusters");
    expect(await bot.say("clusters", "C2")).toContain("no clusters");
  });

  it("keeps a vendor's date through a patch but not through an upgrade", async () => {
    const bot = await testBot();
    await bot.say("cluster prod 1.29.4 eol 2027-03-23");
    expect(await bot.say("cluster set prod 1.29.5")).toContain("2027-03-23");
    expect(await bot.say("cluster prod 1.30.1")).not.toContain("2027-03-23");
  });

  it("stores nothing of a list with a slip", async () => {
    const bot = await testBot();
    expect(await bot.say("cluster a 1.29, b latest")).toContain("cannot read `b latest`");
    expect(await bot.say("cluster a 1.29 eol 03/04/2027")).toContain("year first");
    expect(await bot.say("cluster a 1.29 eol March 2027")).toContain("Nothing was stored");
    expect(await bot.say("cluster a 1.99")).toContain("not a known Kubernetes version");
    expect(await bot.say("clusters")).toContain("no clusters");
  });
});

describe("the grammar", () => {
  it("takes a sentence that only starts like a command as a question", async () => {
    const bot = await testBot();
    for (const text of [
      "upgrade fails with an etcd error",
      "digest pinning for images",
      "status of sidecar containers",
      "help with dockershim",
      "cluster autoscaler 1.29",
      "deprecations that affect kubelet flags",
      "check if dockershim is removed",
      "subscribe call hangs after watch cache restart",
    ]) {
      expect(await bot.say(text, "C1"), text).toBe(
        renderText(await bot.chat.respond({ ...asker, text, lookUpOnly: true })),
      );
    }
  });

  it("lists deprecations and digests on demand, and explains an unknown release", async () => {
    const bot = await testBot();
    expect(await bot.say("`deprecations v1.24`")).toMatch(/dockershim/i);
    expect(await bot.say("/k8s digest node 1.24")).toMatch(/^SIG Node: \d+ changes? in/);
    expect(await bot.say("digest from 1.22 to 1.24")).toContain("Kubernetes 1.24.0, 1.23.0, 1.22.0");
    expect(await bot.say("digest 1.99")).toContain("no Kubernetes release notes for 1.99");
    expect(await bot.say("digest nodee")).toContain("The nearest are `node`");
  });

  it("reads the two versions of an upgrade however they are joined", async () => {
    const bot = await testBot();
    for (const words of [
      "1.23 1.25",
      "1.23 to 1.25",
      "from v1.23 to v1.25",
      "1.23 -> 1.25",
      "1.23-1.25",
      "1.23..1.25",
    ]) {
      expect(await bot.say(`upgrade ${words}`), words).toMatch(/^Upgrading Kubernetes 1.23 to 1.25/);
    }
    expect(await bot.say("upgrade 1.25 to 1.23")).toContain("downgrade");
  });

  it("checks a manifest pasted without the command, and neither quotes nor stores it", async () => {
    const bot = await testBot();
    const text =
      "is this ok? ```apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: nightly}\nspec: {key: hunter2}```";
    const shown = renderText(await bot.chat.respond({ ...asker, conversation: "C1", text }));
    expect(shown).toContain("nightly");
    expect(shown).not.toContain("hunter2");
    expect(await bot.store.db.selectFrom("conversations").selectAll().execute()).toEqual([]);
  });

  it("enforces the limits on length and rate", async () => {
    const bot = await testBot({ commandsPerMinute: 60 });
    expect(await bot.say("x".repeat(10_001))).toContain("a question can have 10,000");
    for (let count = 1; count < 60; count++) expect(await bot.say("help")).not.toContain("limit");
    expect(await bot.say("help")).toContain("limit of 60 commands a minute");
    expect(await bot.say("help", "C1", "U2")).not.toContain("limit");
    bot.time.now += MINUTE;
    expect(await bot.say("help")).not.toContain("limit");
  });

  it("gives a reply to any text", async () => {
    const bot = await testBot();
    const verb = fc.constantFrom(
      "subscribe",
      "unsubscribe",
      "digest",
      "deprecations",
      "cluster",
      "upgrade",
      "check",
      "sigs",
      "more",
      "",
    );
    const known = fc.constantFrom(
      ..."node , all security deprecations daily weekly at 09:00 UTC Asia/Tokyo 1.24 1.33+ bugs prod eol 2027-01-01 forget unlabelled 2 constructor __proto__ \0".split(
        " ",
      ),
    );
    const words = fc.array(fc.oneof({ arbitrary: known, weight: 6 }, fc.string({ unit: "binary" })), {
      maxLength: 6,
    });
    await fc.assert(
      fc.asyncProperty(verb, words, async (first, rest) => {
        const reply = await bot.chat.respond({
          ...asker,
          conversation: "C1",
          text: [first, ...rest].join(" "),
        });
        expect(reply.summary).not.toBe("");
        expect(renderText(reply)).toMatch(/\w/);
        expect(renderText(reply)).not.toMatch(/\bundefined\b|NaN|\[object/);
      }),
      { seed: 20_260_301, numRuns: 600 },
    );
  });
});
