import { dump } from "js-yaml";
import { describe, expect, it } from "vitest";
import { scoreImages } from "../../scripts/eval/addons.js";
import { addonToJson } from "../../src/assessment/addons/support.js";
import { assess } from "../../src/assessment/assess.js";
import { findingToJson } from "../../src/assessment/json.js";
import { addonSummary } from "../../src/assessment/wording.js";
import { parseInventory, printInventory, takeInventory } from "../../src/inventory/export.js";
import { shippedCatalog } from "../../src/projects/shipped.js";

const NOW = Date.parse("2026-09-15");
const catalog = shippedCatalog();

const workload = (image, metadata = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "main", namespace: "tools", ...metadata },
  spec: { template: { spec: { containers: [{ name: "main", image }] } } },
});
const custom = (apiVersion, kind, spec, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: "main", ...metadata },
  spec,
});
const helmRelease = (chart, version) =>
  custom("helm.toolkit.fluxcd.io/v2", "HelmRelease", { chart: { spec: { chart, version } } });
const node = (name, nodeInfo) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: { name },
  status: { nodeInfo },
});

/** Through a printed inventory, so that nothing is judged which a channel would not keep. */
async function judged(objects, upgrade) {
  const text = objects.map((object) => dump(object)).join("---\n");
  const taken = await takeInventory([{ name: "all.yaml", read: async () => Buffer.from(text) }], NOW);
  const result = assess(catalog, parseInventory(printInventory(taken)), { now: NOW, ...upgrade });
  return { result, addons: result.addons.map(addonToJson), findings: result.findings.map(findingToJson) };
}

it("gives each image of the labelled set its fit", () => {
  const { cases, wrong } = scoreImages(
    catalog,
    new URL("../../scripts/eval/own-images.json", import.meta.url),
  );
  expect(cases).toBeGreaterThan(100);
  expect(wrong).toEqual([]);
});

describe("recognising", () => {
  const digest = `@sha256:${"0".repeat(64)}`;
  const application = (server, metadata?) =>
    custom(
      "argoproj.io/v1alpha1",
      "Application",
      { source: { chart: "keda", targetRevision: "2.17.1" }, destination: { server } },
      metadata,
    );
  it.each([
    [
      "a digest beside a version label",
      workload(`x.test/keda${digest}`, { labels: { "app.kubernetes.io/version": "2.17.1" } }),
      "keda 2.17.1",
    ],
    [
      "a chart label",
      workload("x.test/renamed:1", { labels: { "helm.sh/chart": "ingress-nginx-4.12.1" } }),
      "ingress-nginx 1.12.1",
    ],
    ["a HelmRelease", helmRelease("cert-manager", "v1.17.2"), "cert-manager 1.17.2"],
    ["a range within a minor", helmRelease("cert-manager", "1.17.x"), "cert-manager 1.17"],
    ["an open range", helmRelease("cert-manager", ">=1.0.0"), "cert-manager null"],
    ["a chart with numbers of its own", helmRelease("kyverno", "3.4.1"), "kyverno null"],
    ["an Application", application("https://other.test"), "keda 2.17.1"],
    ["a live Application for another cluster", application("https://other.test", { uid: "1" }), ""],
    ["a look-alike", workload("nginx/nginx-ingress:3.4.0"), ""],
  ])("%s", async (_, object, expected) => {
    const { addons } = await judged([object], { to: "1.33" });
    expect(addons.map(({ name, version }) => `${name} ${version}`).join()).toBe(expected);
  });
});

describe("judging", () => {
  it("blocks outside a range of support, and names a maintained release that fits both minors", async () => {
    const { addons, findings } = await judged(
      [workload("quay.io/jetstack/cert-manager-controller:v1.17.4")],
      { to: "1.34" },
    );
    expect(addons).toEqual([
      { name: "cert-manager", version: "1.17.4", fit: "too-old", moveTo: "1.20", endOfLife: "2025-10-07" },
    ]);
    expect(findings).toMatchObject([
      {
        type: "addon",
        status: "unsupported",
        breaksIn: "1.34",
        advice: expect.stringContaining("1.20 first"),
      },
    ]);
  });

  it.each([
    ["1.31", "1.33", "Upgrade it to 1.19 first"],
    ["1.28", "1.33", "Upgrade it to 1.20 once the cluster runs 1.32"],
  ])("from %s to %s, never advises a release that the cluster cannot run yet", async (from, to, advice) => {
    const { findings } = await judged([workload("quay.io/jetstack/cert-manager-controller:v1.15.3")], {
      from,
      to,
    });
    expect(findings[0].advice).toContain(advice);
  });

  it("only warns outside a tested range", async () => {
    const { result, findings } = await judged([workload("quay.io/strimzi/operator:0.43.0")], { to: "1.33" });
    expect([result.verdict, findings[0].status]).toEqual(["clear", "at-risk"]);
  });

  it("names a retired project and its open CVEs, although it fits", async () => {
    const { addons, findings } = await judged(
      [workload("registry.k8s.io/ingress-nginx/controller:v1.11.2")],
      { to: "1.30" },
    );
    expect(addons[0].fit).toBe("supported");
    expect(findings[0].message).toMatch(/retired.*9 open CVEs.*Plan a move/);
  });

  it("says before which hop each is due", async () => {
    const images = ["public.ecr.aws/karpenter/controller:0.37.0", "ghcr.io/kedacore/keda:2.17.0"];
    const { result } = await judged(
      images.map((image) => workload(image)),
      { from: "1.30", to: "1.34", now: Date.parse("2025-01-01") },
    );
    expect(result.findings.map(({ use, hop }) => `${use.subject.name} ${hop}`).sort()).toEqual([
      "karpenter 1.31",
      "keda 1.33",
    ]);
  });

  it("holds a second scheduler to the skew policy", async () => {
    const scheduler = [workload("registry.k8s.io/kube-scheduler:v1.26.3")];
    expect((await judged(scheduler, { to: "1.27" })).findings).toEqual([]);
    expect((await judged(scheduler, { to: "1.28" })).findings).toMatchObject([
      { status: "unsupported", replacement: "1.27" },
    ]);
  });

  it("counts what it does not know", async () => {
    const objects = [
      workload("ghcr.io/kedacore/keda:2.19.0"),
      workload("quay.io/cilium/cilium:v1.18.2"),
      helmRelease("widgets", "1.0.0"),
      workload("x.test/agent:1", { namespace: "kube-system" }),
    ];
    expect(addonSummary((await judged(objects, { to: "1.33" })).result)).toBe(
      "1 add-on judged, 3 not known (Cilium 1.18.2, agent, widgets).",
    );
  });

  it.each([
    ["cert-manager.io/v1alpha2", "Certificate", "1.30", "removed"],
    ["cert-manager.io/v1alpha2", "Certificate", "1.20", "deprecated"],
    ["karpenter.sh/v1beta1", "NodePool", "1.34", "removed"],
    ["karpenter.sh/v1beta1", "NodePool", "1.30", "deprecated"],
    ["snapshot.storage.k8s.io/v1beta1", "VolumeSnapshot", "1.25", "removed"],
    ["snapshot.storage.k8s.io/v1", "VolumeSnapshot", "1.25", undefined],
  ])("%s %s at %s is %s", async (apiVersion, kind, to, status) => {
    const { findings } = await judged([custom(apiVersion, kind, {})], { to });
    expect(findings.map((finding) => finding.status)).toEqual(status ? [status] : []);
  });
});

it("advises no version of a custom resource that has been removed too", async () => {
  const { findings } = await judged([custom("certmanager.k8s.io/v1alpha1", "Issuer", {})], { to: "1.30" });
  expect(findings).toMatchObject([{ replacement: "cert-manager.io/v1" }]);
});

describe("nodes", () => {
  it.each([
    [{ osImage: "Amazon Linux 2" }, "1.33", "at-risk"],
    [{ osImage: "Amazon Linux 2023.6.20250303" }, "1.33", undefined],
    [{ osImage: "Ubuntu 20.04.6 LTS" }, "1.34", undefined],
    [{ osImage: "Ubuntu 20.04.6 LTS" }, "1.35", "at-risk"],
    [{ osImage: "Ubuntu 22.04.4 LTS" }, "1.35", undefined],
    [{ kernelVersion: "4.18.0-553.el8_10.x86_64" }, "1.32", "at-risk"],
    [{ containerRuntimeVersion: "containerd://1.5.9" }, "1.26", "unsupported"],
    [{ containerRuntimeVersion: "docker://20.10.7", kubeletVersion: "v1.23.4" }, "1.24", "removed"],
    [{ containerRuntimeVersion: "docker://24.0.7", kubeletVersion: "v1.28.4" }, "1.29", undefined],
  ])("%j at %s is %s, once for all that are alike", async (nodeInfo, to, status) => {
    const { findings } = await judged([node("a", nodeInfo), node("b", nodeInfo)], { to });
    expect(findings.filter(({ type }) => type === "node").map((finding) => finding.status)).toEqual(
      status ? [status] : [],
    );
  });

  it("blocks a node group whose image the provider no longer makes", async () => {
    const config = {
      ...custom("eksctl.io/v1alpha5", "ClusterConfig", {}),
      managedNodeGroups: [{ amiFamily: "AmazonLinux2" }],
    };
    expect((await judged([config], { to: "1.32" })).findings).toEqual([]);
    expect((await judged([config], { to: "1.33" })).findings).toMatchObject([
      { status: "unsupported", subject: "AmazonLinux2" },
    ]);
  });

  it("warns of a live budget that allows no eviction", async () => {
    const budget = (disruptionsAllowed) => ({
      ...custom("policy/v1", "PodDisruptionBudget", { minAvailable: 1 }, { uid: "1" }),
      status: { expectedPods: 1, disruptionsAllowed },
    });
    expect((await judged([budget(1)], { to: "1.30" })).findings).toEqual([]);
    expect((await judged([budget(0)], { to: "1.30" })).findings).toMatchObject([
      { type: "node", status: "at-risk" },
    ]);
  });
});
