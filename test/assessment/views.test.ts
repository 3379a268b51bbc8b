import fc from "fast-check";
import { expect, it } from "vitest";
import { renderText } from "../../src/adapters/terminal/render.js";
import { assess } from "../../src/assessment/assess.js";
import { checkInventory } from "../../src/features/check/check.js";
import { toJson as checkJson } from "../../src/features/check/json.js";
import { toSarif } from "../../src/features/check/sarif.js";
import { clustersAtGlance } from "../../src/features/home/clusters.js";
import { toJson as upgradeJson } from "../../src/features/upgrade/json.js";
import { upgradeReport } from "../../src/features/upgrade/report.js";
import { routeOf } from "../../src/features/upgrade/route.js";
import { ReleaseImpact } from "../../src/notifications/alert/impact.js";
import { saveInventory } from "../../src/store/inventories.js";
import { scratchFolder, testBot, WORKSPACE } from "../support/bot.js";
import { Upstream } from "../support/upstream.js";

const use = (name, subject, rest = {}) => ({
  subject,
  evidence: "test",
  object: { apiVersion: "apps/v1", kind: "Deployment", namespace: "shop", name },
  ...rest,
});
const inObject = (apiVersion, kind, name, namespace?) => ({ object: { apiVersion, kind, name, namespace } });
const cloudProvider = { type: "flag", name: "--cloud-provider", owner: "kube-apiserver" };
const toleration = (name, role) =>
  use(name, { type: "label", name: `node-role.kubernetes.io/${role}` }, { evidence: "toleration" });

const USES = {
  cronJob: use("obj-cron", { type: "api", name: "batch/v1beta1", owner: "CronJob" }),
  flow: use("obj-flow", { type: "api", name: "flowcontrol.apiserver.k8s.io/v1beta3", owner: "FlowSchema" }),
  ownApiServer: use("obj-vcluster", cloudProvider),
  staticPod: use(
    "",
    { type: "flag", name: "--insecure-port", owner: "kube-apiserver" },
    inObject("v1", "Pod", "kube-apiserver-obj-static", "kube-system"),
  ),
  lockedGate: use("obj-gate", { type: "gate", name: "SidecarContainers" }, { value: "false" }),
  kubeletConfig: use(
    "",
    { type: "gate", name: "ExpandedDNSConfig" },
    { value: "true", ...inObject("kubelet.config.k8s.io/v1beta1", "KubeletConfiguration", "obj-kubelet") },
  ),
  volume: use("obj-repo", { type: "plugin", name: "gitRepo", owner: "volume" }),
  master: toleration("obj-tolerant", "master"),
  controlPlane: toleration("obj-tolerant", "control-plane"),
};

const namesIn = (text) => [...new Set(text.match(/obj-\w+/g))].sort();
const blockersIn = (findings) =>
  namesIn(findings.flatMap(({ name, status }) => (/removed|unsupported/.test(status) ? name : [])).join(" "));

async function setUp(options = {}) {
  const bot = await testBot(options);
  const [catalog] = await bot.catalogs();
  const { db } = bot.store;
  async function store(uses, { from, provider, node }) {
    const nodes = node && [{ name: "obj-node", version: `v${node}.3` }];
    const inventory = { uses, objects: uses.length, nodes, unseen: [] };
    await bot.say(`cluster prod ${from} ${provider ?? "self-managed"}`);
    const key = { workspace: WORKSPACE, channel: "C1", cluster: "prod" };
    await saveInventory(db, key, { ...inventory, origin: "scan", takenAt: bot.time.now });
    return inventory;
  }
  /** The objects that each view names as blockers. */
  async function views(uses, upgrade) {
    const { from, to, provider } = upgrade;
    const inventory = await store(uses, upgrade);
    const setup = { inventory, provider };
    const report = upgradeReport(catalog, routeOf(catalog, from, to), [], setup);
    const readiness = await bot.say(`is prod ready for ${to}?`);
    const runbook = await bot.say(`upgrade prod ${to} all`);
    return {
      check: blockersIn(checkJson(checkInventory(catalog, inventory, upgrade)).findings),
      json: blockersIn(upgradeJson(catalog, report, setup).findings),
      readiness: namesIn(readiness.split("Deprecated, and still working")[0]),
      runbook: namesIn(runbook.match(/^• (?:Before|Already|Too new).*$/gm)?.join(" ") ?? ""),
    };
  }
  async function alerted(uses, version, cluster = {}) {
    await store(uses, { from: "1.22", ...cluster });
    const impacts = await new ReleaseImpact(catalog, [version]).affectedClusters(db, WORKSPACE, ["C1"]);
    return impacts.get("C1").hits;
  }
  const home = async () =>
    renderText({
      blocks: await clustersAtGlance({ ...bot, clock: () => bot.time.now }, WORKSPACE, new Set(["C1"])),
    });
  return { catalog, views, alerted, home };
}

const everywhere = (names) => ({ check: names, json: names, readiness: names, runbook: names });

it("names the same blockers in every view of an inventory", async () => {
  const { views, alerted, home } = await setUp();
  const seen = new Set();
  const upgrades = fc.record({
    minor: fc.integer({ min: 24, max: 32 }),
    hops: fc.constantFrom(1, 1, 2, 4),
    provider: fc.constantFrom(undefined, "eks"),
    lag: fc.constantFrom(0, 2, 3),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.subarray(Object.values(USES)),
      upgrades,
      async (uses, { minor, hops, provider, lag }) => {
        const upgrade = {
          from: `1.${minor}`,
          to: `1.${Math.min(minor + hops, 33)}`,
          provider,
          node: `1.${minor - lag}`,
        };
        const named = await views(uses, upgrade);
        expect(named).toEqual(everywhere(named.check));
        for (const name of named.check) seen.add(name);
        if (hops > 1) return;
        expect(Number(/(\d+) blockers? for/.exec(await home())?.[1] ?? 0)).toBe(named.check.length);
        const breaking = (await alerted(uses, `${upgrade.to}.0`, upgrade)).filter(({ breaks }) => breaks);
        expect(named.check).toEqual(expect.arrayContaining(namesIn(JSON.stringify(breaking))));
      },
    ),
    { seed: 20, numRuns: 40 },
  );
  expect(seen.size).toBeGreaterThanOrEqual(7);
});

it.each([
  ["a node that falls out of the skew policy", [], { from: "1.30", to: "1.31", node: "1.27" }, ["obj-node"]],
  ["an API server in a Deployment", [USES.ownApiServer], { from: "1.32", to: "1.33" }, ["obj-vcluster"]],
  ["a kubelet's config", [USES.kubeletConfig], { from: "1.29", to: "1.30" }, ["obj-kubelet"]],
  ["no static pod of the control plane", [USES.staticPod], { from: "1.23", to: "1.24" }, []],
])("counts, on a managed cluster, %s", async (_, uses, upgrade, names) => {
  const { views } = await setUp();
  expect(await views(uses, { ...upgrade, provider: "eks" })).toEqual(everywhere(names));
});

it.each([
  ["a gate that is newly locked", USES.lockedGate, "1.33.0"],
  ["a volume that stops working", USES.volume, "1.33.0"],
])("alerts on %s", async (_, used, version) => {
  const { alerted } = await setUp();
  expect(await alerted([used], version)).toMatchObject([{ breaks: true, uses: [used] }]);
});

it("says nothing of the master toleration beside its successor, in a check or an alert", async () => {
  const upstream = new Upstream(scratchFolder());
  const text =
    "The `node-role.kubernetes.io/master` taint is deprecated in favor of `node-role.kubernetes.io/control-plane`.";
  upstream.release("1.43.0", [{ pr: 1, text, sigs: ["Node"] }]);
  const { catalog, alerted } = await setUp({ mirror: upstream.folder });
  const findingsOf = (uses) => assess(catalog, { uses, objects: 1, unseen: [] }, { to: "1.43" }).findings;
  expect(findingsOf([USES.master])).toHaveLength(1);
  expect(await alerted([USES.master], "1.43.0")).toHaveLength(1);
  expect(findingsOf([USES.master, USES.controlPlane])).toEqual([]);
  expect(await alerted([USES.master, USES.controlPlane], "1.43.0")).toEqual([]);
});

it("says when a deprecated volume stops working", async () => {
  const { catalog } = await setUp();
  const result = checkInventory(catalog, { uses: [USES.volume], objects: 1, unseen: [] }, { to: "1.32" });
  expect(checkJson(result).findings).toMatchObject([
    { status: "deprecated", breaksIn: "1.33", message: expect.stringContaining("stops working in 1.33") },
  ]);
});

it.each([
  ["1.3", "If you meant 1.30, put it in quotes"],
  ["1.45", "No source covers 1.45"],
])("gives no verdict for the target %s, and still a SARIF file that GitHub takes", async (to, message) => {
  const { catalog } = await setUp();
  const result = checkInventory(catalog, { uses: [USES.cronJob], objects: 1, unseen: [] }, { to });
  expect(result).toMatchObject({
    verdict: "unjudged",
    problems: [{ message: expect.stringContaining(message) }],
  });
  expect(toSarif(result).runs[0].invocations[0].executionSuccessful).toBe(true);
});

it("does not fail a check for what already held at the running version", async () => {
  const { catalog } = await setUp();
  const check = (uses) =>
    checkJson(checkInventory(catalog, { uses, objects: 2, unseen: [] }, { from: "1.30", to: "1.32" }));
  expect(check([USES.cronJob])).toMatchObject({ verdict: "clear", findings: [{ already: true }] });
  expect(check([USES.cronJob, USES.flow])).toMatchObject({
    verdict: "removed",
    findings: [{ already: true }, { already: false, breaksIn: "1.32" }],
  });
});

it("brings a field that a release makes fatal to every view, and to that release's alert", async () => {
  const { views, alerted } = await setUp();
  const apiVersion = "kubelet.config.k8s.io/v1beta1";
  const subject = { type: "field", name: "imageMaximumGCAge", owner: "KubeletConfiguration" };
  const uses = [
    use("", subject, { value: apiVersion, ...inObject(apiVersion, subject.owner, "obj-config") }),
  ];
  expect(await views(uses, { from: "1.28", to: "1.29" })).toEqual(everywhere(["obj-config"]));
  expect(await alerted(uses, "1.29.0")).toMatchObject([{ breaks: true, uses: [{ subject }] }]);
  expect(await alerted(uses, "1.30.0")).toEqual([]);
});
