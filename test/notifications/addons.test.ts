import { join } from "node:path";
import { expect, it } from "vitest";
import { planAddonNotices } from "../../src/notifications/addons.js";
import { KARPENTER_TABLE, karpenterTable } from "../support/addons.js";
import { DAY, scratchFolder, testBot } from "../support/bot.js";
import { Upstream } from "../support/upstream.js";

const running = (image) =>
  JSON.stringify({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "main" },
    spec: { template: { spec: { containers: [{ image }] } } },
  });

async function setUp(image, prepare = (_) => {}) {
  const upstream = new Upstream(join(scratchFolder(), "mirror"));
  prepare(upstream);
  const bot = await testBot({ mirror: upstream.folder });
  for (const channel of ["C1", "unsubscribed"]) {
    await bot.say("cluster prod 1.41.0", channel);
    expect(await bot.say(`cluster prod uses\n${running(image)}`, channel)).toContain("1 object");
  }
  await bot.say("subscribe deprecations mine");
  await bot.deliver();
  /** Plans twice at once, as two replicas would. */
  async function notices(afterMs = 0) {
    bot.time.now += afterMs;
    await bot.sync();
    const [catalog] = await bot.catalogs();
    await Promise.all(
      [1, 2].map(() => planAddonNotices(bot.store, catalog, { workspace: bot.workspace, now: bot.time.now })),
    );
    return (await bot.deliver()).map(({ channel, text }) => `${channel} ${text}`);
  }
  return { upstream, notices };
}

it("posts a new CVE once, also if it comes before the add-on was first looked at", async () => {
  const { upstream, notices } = await setUp("registry.k8s.io/ingress-nginx/controller:v1.11.2");
  function publish(fixes) {
    const vulns = fixes.map((_, number) => ({ id: `GO-2099-${number}`, modified: "1" }));
    upstream.write(
      "vuln.go.dev/index/modules.json",
      JSON.stringify([
        { path: "k8s.io/kubernetes", vulns: [] },
        { path: "k8s.io/ingress-nginx", vulns },
      ]),
    );
    fixes.forEach((fixed, number) => {
      const affected = [
        {
          package: { name: "k8s.io/ingress-nginx", ecosystem: "Go" },
          ranges: [{ events: [{ introduced: "0" }, { fixed }] }],
        },
      ];
      upstream.write(
        `vuln.go.dev/ID/GO-2099-${number}.json`,
        JSON.stringify({ id: `GO-2099-${number}`, aliases: [`CVE-2099-100${number}`], affected }),
      );
    });
  }
  publish(["1.11.9"]);
  expect(await notices()).toEqual([
    expect.stringMatching(
      /^C1 .*ingress-nginx 1.11.2 on prod has 1 new CVE: CVE-2099-1000, fixed by 1.11.9/s,
    ),
  ]);
  publish(["1.11.9", "1.11.1"]);
  expect(await notices()).toEqual([]);
});

it("posts when an add-on gains a release for the minor that it was blocking", async () => {
  const { upstream, notices } = await setUp("public.ecr.aws/karpenter/controller:7.0.1", (upstream) =>
    upstream.write(KARPENTER_TABLE, karpenterTable({ "7.0.x": "1.41" })),
  );
  expect(await notices()).toEqual([]);
  upstream.write(KARPENTER_TABLE, karpenterTable({ "7.0.x": "1.41", "7.1.x": "1.42" }));
  expect(await notices()).toEqual([
    expect.stringMatching(/^C1 Karpenter 7.0.1 on prod now has a release for Kubernetes 1.42.*7.1 first/s),
  ]);
  expect(await notices(DAY)).toEqual([]);
});

it("posts once when the end of life is near", async () => {
  const { notices } = await setUp("quay.io/cilium/cilium:v7.0.1", (upstream) =>
    upstream.write(
      "raw.githubusercontent.com/endoflife-date/endoflife.date/master/products/cilium.md",
      '---\nreleases:\n  - releaseCycle: "7.0"\n    eol: 2026-04-11\n---\n',
    ),
  );
  expect(await notices()).toEqual([]);
  expect(await notices(10 * DAY)).toEqual([expect.stringContaining("reaches its end of life in 30 days")]);
  expect(await notices(10 * DAY)).toEqual([]);
});
