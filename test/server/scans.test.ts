import { join } from "node:path";
import { pino } from "pino";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { recordScan } from "../../src/features/cluster/scans.js";
import { usesOf } from "../../src/inventory/uses.js";
import { Health } from "../../src/server/health.js";
import { Metrics } from "../../src/server/metrics.js";
import { readScanSettings } from "../../src/server/scan-settings.js";
import { scanDue } from "../../src/server/scans.js";
import { claimScan, registerScans } from "../../src/store/scans.js";
import { openStore } from "../../src/store/store.js";
import { MINUTE, scratchFolder, testBot, WORKSPACE } from "../support/bot.js";
import { cronJob, deployment } from "../support/cluster/seed.js";
import { startStandIn } from "../support/cluster/stand-in.js";
import { eventually, run } from "../support/process.js";

const PROD = { workspace: WORKSPACE, channel: "C1", cluster: "prod" };

it("reads SIGWATCH_CLUSTERS as people write it", () => {
  const read = (SIGWATCH_CLUSTERS) =>
    readScanSettings({ SIGWATCH_CLUSTERS, SLACK_BOT_TOKEN: "b" }, "").clusters;
  expect(read("c01AB/Prod = arn:aws:eks:x:1:cluster/a=b , G2/own=,")).toEqual([
    { channel: "C01AB", name: "prod", context: "arn:aws:eks:x:1:cluster/a=b" },
    { channel: "G2", name: "own", context: "" },
  ]);
  for (const wrong of ["prod=ctx", "#ops/prod=ctx", "general/prod=ctx", "C1/prod", "C1/my prod=ctx"])
    expect(() => read(wrong)).toThrow(/Write CHANNEL_ID\/NAME=CONTEXT/);
  expect(() => read("C1/a=x,C1/A=y")).toThrow(/C1\/a twice/);
});

describe("what a scan tells its channel", () => {
  async function setUp() {
    const bot = await testBot();
    await registerScans(bot.store.db, WORKSPACE, [PROD]);
    const [catalog] = await bot.catalogs();
    const record = (claim, outcome) =>
      recordScan(bot.store, claim, outcome, { catalog, now: bot.time.now, nextAt: bot.time.now + MINUTE });
    function claim() {
      bot.time.now += 15 * MINUTE;
      return claimScan(bot.store.db, PROD, bot.time.now, MINUTE);
    }
    const postedAfter = async (outcome) => {
      await record(await claim(), outcome);
      return (await bot.deliver()).map(({ text }) => text);
    };
    return { ...bot, claim, record, postedAfter };
  }
  const seeing = (names, changes = {}) => ({
    inventory: {
      version: "v1.24.3",
      objects: names.length,
      unseen: [],
      uses: names.flatMap((name) => usesOf(cronJob("batch/v1beta1", name))),
      ...changes,
    },
  });

  it("is each new blocker for the next minor, once", async () => {
    const { postedAfter } = await setUp();
    expect(await postedAfter(seeing(["a"], { version: "v1.23.1" }))).toEqual([]);
    expect(await postedAfter(seeing(["a"]))).toEqual([
      expect.stringMatching(/prod found 1 blocker for 1.25.*shop\/a/s),
    ]);
    expect(await postedAfter(seeing(["a"]))).toEqual([]);
    expect(await postedAfter(seeing(["a", "b"]))).toEqual([
      expect.stringMatching(/^(?!.*shop\/a).*1 new blocker.*shop\/b/s),
    ]);
    for (const names of [[], ["a", "b"]]) expect(await postedAfter(seeing(names))).toEqual([]);
  });

  it("is a bare pod once, whatever name its next run gets", async () => {
    const { postedAfter } = await setUp();
    const withPod = (name) =>
      seeing([], {
        version: "v1.30.1",
        uses: usesOf({
          apiVersion: "v1",
          kind: "Pod",
          metadata: { name },
          spec: { volumes: [{ name: "a", cephfs: {} }] },
        }),
      });
    const counts = [];
    for (const name of ["build-x7k2p", "build-qqzbt", "build-3fa85f64", "backup"])
      counts.push((await postedAfter(withPod(name))).length);
    expect(counts).toEqual([1, 0, 0, 1]);
  });

  it("is that it may no longer list ConfigMaps, whose uses stay", async () => {
    const { postedAfter, say } = await setUp();
    const uses = usesOf({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "rules" } });
    await postedAfter(seeing([], { uses, listed: ["ConfigMap"] }));
    for (const _ of [1, 2]) await postedAfter(seeing([], { listed: [] }));
    expect(await say("cluster prod uses")).toMatch(/is not known.*`configmaps`.*v1 ConfigMap/s);
  });

  it("is an old kubelet once, however often its nodes are replaced", async () => {
    const { postedAfter } = await setUp();
    const withNode = (name) => seeing([], { nodes: [{ name, version: "v1.22.17" }] });
    expect([await postedAfter(withNode("a")), await postedAfter(withNode("b"))]).toEqual([
      [expect.stringContaining("v1.22.17")],
      [],
    ]);
  });

  it.each([
    [{ error: "The token has expired." }, "The token has expired."],
    [seeing([], { partial: true, unseen: ["`pods`: not allowed."] }), "It could not see `pods`"],
  ])("is a lasting failure once, and the last good inventory stays", async (failure, cause) => {
    const { postedAfter, say } = await setUp();
    await postedAfter(seeing(["a"]));
    const posted = [];
    for (const outcome of [failure, failure, seeing(["a"]), ...Array(5).fill(failure)])
      posted.push(await postedAfter(outcome));
    expect(posted.map((texts) => texts.length)).toEqual([0, 0, 0, 0, 0, 1, 0, 0]);
    expect(posted[5][0]).toContain(cause);
    expect(await say("cluster prod uses")).toMatch(/not ready.*shop\/a/s);
    expect(await say("status")).toContain(`5 scans in a row failed: ${cause}`);
    expect(await say("status", "C2")).toMatch(/^(?!.*prod).*1 cluster of other channels, 1 failing/s);
  });

  it("is nothing from a replica whose lease has run out", async () => {
    const { claim, record, deliver, say } = await setUp();
    const [stalled, current] = [await claim(), await claim()];
    await record(current, seeing([], { version: "v1.25.1" }));
    await record(stalled, seeing(["a"]));
    expect(await deliver()).toEqual([]);
    expect(await say("clusters")).toContain("1.25.1");
  });
});

describe("scheduled scans", () => {
  async function setUp() {
    const bot = await testBot();
    const KUBECONFIG = join(scratchFolder(), "config");
    const cluster = await startStandIn(KUBECONFIG, 1, () => deployment("web", { emptyDir: {} }));
    vi.stubEnv("KUBECONFIG", KUBECONFIG);
    onTestFinished(() => {
      cluster.stop();
      vi.unstubAllEnvs();
    });
    async function replica() {
      const store = await openStore(bot.databaseUrl);
      onTestFinished(() => store.close());
      const stopping = new AbortController();
      const given = {
        runtime: { store },
        settings: { scans: readScanSettings({ SIGWATCH_CLUSTERS: "C1/prod=test" }, "0 0 1 1 *") },
        workspace: WORKSPACE,
        lastSync: {},
        catalogs: bot.catalogs,
        signal: stopping.signal,
        log: pino({ enabled: false }),
      };
      return { tick: () => scanDue({ ...given, now: bot.time.now }), stop: () => stopping.abort() };
    }
    return { bot, cluster, replica, KUBECONFIG };
  }

  it("run on one replica at a time, when due, and keep the version current", async () => {
    const { bot, cluster, replica } = await setUp();
    const replicas = [await replica(), await replica()];
    const tick = () => Promise.all(replicas.map(({ tick }) => tick()));
    await tick();
    await tick();
    expect(cluster.scans).toBe(1);
    expect(await bot.say("clusters")).toMatch(/prod: 1.30.4 on EKS.*scanned just now/);

    cluster.version = "v1.31.2-eks-1";
    bot.time.now += 367 * 24 * 60 * MINUTE;
    await tick();
    expect(cluster.scans).toBe(2);
    expect(await bot.say("clusters")).toContain("1.31.2 on EKS");
    expect(await bot.say("cluster forget prod")).toContain("The next scan brings back prod");
  });

  it.each([
    ["/apis/storage.k8s.io/v1/storageclasses", 403],
    ["/apis/storage.k8s.io/v1", 404],
  ])("keep the last good uses when %s gets a %i, and count as failed", async (path, status) => {
    const { bot, cluster, replica } = await setUp();
    const { tick } = await replica();
    const scan = () => {
      bot.time.now += 367 * 24 * 60 * MINUTE;
      return tick();
    };
    const metrics = new Metrics({ store: bot.store, projects: [] }, WORKSPACE, new Health(), Date.now);
    cluster.storageClasses = [{ metadata: { name: "ceph" }, provisioner: "kubernetes.io/rbd" }];
    await scan();
    cluster.refused[path] = status;
    await scan();
    expect(await bot.say("is prod ready for 1.31?")).toMatch(/prod is not ready.*StorageClass `ceph`/s);
    expect(await bot.say("is prod ready for 1.30?")).toMatch(/is not known/);
    expect((await metrics.scrape()).body).toContain('sigwatch_scan_failures{channel="C1",cluster="prod"} 1');

    cluster.refused = {};
    cluster.storageClasses = [];
    await scan();
    expect(await bot.say("is prod ready for 1.31?")).toMatch(/Nothing that prod/);
    expect((await metrics.scrape()).body).toContain('cluster="prod"} 0');
  });

  it("pass to another replica at once when one stops, and count as no failure", async () => {
    const { bot, cluster, replica } = await setUp();
    const [first, second] = [await replica(), await replica()];
    cluster.gate = new Promise(() => {});
    const scanning = first.tick();
    await eventually(() => cluster.scans === 1);
    await second.tick();
    first.stop();
    await scanning;
    expect(await bot.say("status")).toMatch(/prod: not scanned yet$/m);

    cluster.gate = Promise.resolve();
    bot.time.now += 29_000;
    await second.tick();
    expect(cluster.scans).toBe(2);
  });

  it("are tried by doctor", async () => {
    const { bot, KUBECONFIG } = await setUp();
    const { stdout } = await run(["doctor"], {
      KUBECONFIG,
      DATABASE_URL: bot.databaseUrl,
      SIGWATCH_CLUSTERS: "C1/prod=test,C1/edge=typo",
    });
    expect(stdout).toContain("ok    Cluster C1/prod: v1.30.4-eks-a737599, 1 object read");
    expect(stdout).toContain(
      "FAIL  Cluster C1/edge: There is no context `typo`. Choose one that `kubectl config get-contexts` lists.",
    );
  });
});
