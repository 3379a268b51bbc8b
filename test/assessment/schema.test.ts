import { dump } from "js-yaml";
import { describe, expect, it } from "vitest";
import { OWN_PROBES, probesIn, scoreProbes } from "../../scripts/eval/probes.js";
import { assess, subjectsChangedIn } from "../../src/assessment/assess.js";
import { findingToJson } from "../../src/assessment/json.js";
import { checkManifests } from "../../src/features/check/check.js";
import { parseInventory, printInventory, takeInventory } from "../../src/inventory/export.js";
import { usesOf } from "../../src/inventory/uses.js";
import { allKinds, type FieldType, typeNamed } from "../../src/model/fields.js";
import { shifted } from "../../src/model/minors.js";
import { stateAt } from "../../src/model/timeline.js";
import { shippedCatalog } from "../../src/projects/shipped.js";

const catalog = shippedCatalog();

const inputOf = (objects) => [
  { name: "a.yaml", read: async () => Buffer.from(objects.map((each) => dump(each)).join("---\n")) },
];
const findingsOf = async (target, ...objects) =>
  (await checkManifests(catalog, inputOf(objects), target)).findings.map(findingToJson);
const verdicts = async (target, ...objects) =>
  (await findingsOf(target, ...objects)).map(({ status, subject }) => `${status} ${subject}`);

const object = (apiVersion, kind, rest) => ({ apiVersion, kind, metadata: { name: "a" }, ...rest });
const podSpec = (more, container?) => ({ containers: [{ name: "a", image: "a", ...container }], ...more });
const pod = (more, container?) => object("v1", "Pod", { spec: podSpec(more, container) });
const kubelet = (rest) => ({
  apiVersion: "kubelet.config.k8s.io/v1beta1",
  kind: "KubeletConfiguration",
  ...rest,
});
const scheduler = (rest) => ({
  apiVersion: "kubescheduler.config.k8s.io/v1",
  kind: "KubeSchedulerConfiguration",
  ...rest,
});

const APP_ARMOR = { securityContext: { appArmorProfile: { type: "RuntimeDefault" } } };
const IMAGE_VOLUME = { volumes: [{ name: "a", image: { reference: "a" } }] };

describe("a field of a built-in kind", () => {
  const template = { template: { spec: podSpec(APP_ARMOR) } };

  it.each([
    pod(APP_ARMOR),
    object("v1", "PodTemplate", template),
    object("apps/v1", "DaemonSet", { spec: template }),
    object("apps/v1", "deployment", { spec: template }),
    object("batch/v1", "CronJob", { spec: { jobTemplate: { spec: template } } }),
  ])("is too new in the pod template of a $kind", async (manifest) => {
    expect(await findingsOf("1.29", manifest)).toMatchObject([
      {
        status: "unsupported",
        subject: "spec.securityContext.appArmorProfile",
        owner: "Pod",
        availableIn: "1.30",
      },
    ]);
    expect(await verdicts("1.30", manifest)).toEqual([]);
  });

  it("is refused, then dropped while its gate is off, and then works", async () => {
    expect(await findingsOf("1.30", pod(IMAGE_VOLUME))).toMatchObject([
      { status: "unsupported", availableIn: "1.31", advice: "Use it once the cluster runs 1.35.", line: 11 },
    ]);
    const [dropped] = await findingsOf("1.33", pod(IMAGE_VOLUME));
    expect(dropped).toMatchObject({ status: "at-risk", availableIn: "1.35" });
    expect(dropped.message).toMatch(
      /ImageVolume, which is off in 1\.33, so the API server will silently drop it/,
    );
    expect(await verdicts("1.35", pod(IMAGE_VOLUME))).toEqual([]);
  });

  it.each([
    ["kube-apiserver", "ImageVolume=true", []],
    ["kube-apiserver", "AllAlpha=true", []],
    ["kube-apiserver", "AllAlpha=true,ImageVolume=false", ["at-risk spec.volumes.image"]],
    ["kubelet", "ImageVolume=true", ["at-risk spec.volumes.image"]],
  ])("follows the gates of %s --feature-gates=%s", async (program, gates, expected) => {
    const server = pod({}, { command: [program, `--feature-gates=${gates}`] });
    expect(await verdicts("1.31", server, pod(IMAGE_VOLUME))).toEqual(expected);
  });

  it("is refused even when empty or under status, but then needs no gate", async () => {
    const manifest = { ...pod({ resources: {} }), status: { observedGeneration: 1 } };
    expect(await verdicts("1.31", manifest)).toEqual([
      "unsupported spec.resources",
      "unsupported status.observedGeneration",
    ]);
    expect(await verdicts("1.33", manifest)).toEqual([]);
  });

  it("is reported once, at the outermost field that is missing", async () => {
    const manifest = pod({ resourceClaims: [{ name: "a", resourceClaimName: "a" }] });
    expect(await verdicts("1.25", manifest)).toEqual(["unsupported spec.resourceClaims"]);
  });

  it("can be removed after the last real build", async () => {
    expect(await findingsOf("1.36", pod({ workloadRef: { name: "a" } }))).toMatchObject([
      { status: "removed", subject: "spec.workloadRef", removedIn: "1.36" },
    ]);
    expect(subjectsChangedIn(catalog, "1.36")).toContainEqual({
      type: "field",
      name: "spec.workloadRef",
      owner: "Pod",
    });
  });

  it("is judged by its value where the schema lists the values", async () => {
    const tolerating = (operator) => pod({ tolerations: [{ key: "a", operator, value: "1" }] });
    expect(await findingsOf("1.34", tolerating("Gt"))).toMatchObject([
      { type: "value", status: "unsupported", subject: "spec.tolerations.operator=Gt" },
    ]);
    expect(await verdicts("1.34", tolerating("Equal"), tolerating("Nonsense"))).toEqual([]);
  });

  it("is found at any depth of a CRD's schema, without the schema's own names", async () => {
    const rule = { "x-kubernetes-validations": [{ rule: "true", messageExpression: "'a'" }] };
    const openAPIV3Schema = { properties: { secretName: { items: { properties: { hostUsers: rule } } } } };
    const crd = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", {
      spec: { versions: [{ schema: { openAPIV3Schema } }] },
    });
    expect(await verdicts("1.26", crd)).toEqual([
      "unsupported spec.versions.schema.openAPIV3Schema.x-kubernetes-validations.messageExpression",
    ]);
  });
});

it("is not misled by a name in a custom resource or a free-form map", async () => {
  const lookAlikes = [
    object("example.com/v1", "Service", { spec: { trafficDistribution: "a", ...podSpec(APP_ARMOR) } }),
    object("gateway.networking.k8s.io/v1", "Gateway", { spec: { hostUsers: false } }),
    object("v1", "ConfigMap", { data: { hostUsers: "false" } }),
    pod({ nodeSelector: { hostUsers: "a" } }, { env: { hostUsers: "a" }, $patch: "replace" }),
    object("v1", "Secret", { sops: { version: "3" } }),
  ];
  expect(await verdicts("1.24", ...lookAlikes)).toEqual([]);
});

it("warns of a custom resource's pod template, whose own schema decides", async () => {
  const rollout = object("example.com/v1", "Rollout", {
    spec: { template: { spec: podSpec({ ...APP_ARMOR, own: 1 }) } },
  });
  expect(await verdicts("1.29", rollout)).toEqual(["at-risk spec.securityContext.appArmorProfile"]);
});

describe("a field of a config", () => {
  it("is ignored by the kubelet, can then be fatal without its gate, and then works", async () => {
    const config = kubelet({ imageMaximumGCAge: "168h" });
    expect(await verdicts("1.28", config)).toEqual(["at-risk imageMaximumGCAge"]);
    expect(await verdicts("1.29", config)).toEqual(["unsupported imageMaximumGCAge"]);
    expect(await verdicts("1.30", config)).toEqual([]);
    const inventory = await takeInventory(inputOf([config]), 0);
    expect(assess(catalog, inventory, { from: "1.28", to: "1.30" }).findings).toMatchObject([
      { hop: "1.29", already: false },
    ]);
  });

  it("is not advised for a minor in which all that it holds is fatal", async () => {
    const config = kubelet({ crashLoopBackOff: { maxContainerRestartPeriod: "10s" } });
    expect(await findingsOf("1.31", config)).toMatchObject([{ advice: "Use it once kubelet runs 1.35." }]);
  });

  it("needs no gate at its default, and follows the gates of its own file", async () => {
    const defaults = {
      cpuCFSQuotaPeriod: "100ms",
      memorySwap: {},
      logging: { options: { json: { infoBufferSize: "0" } } },
    };
    expect(await verdicts("1.29", kubelet({ ...defaults, imageMaximumGCAge: "0s" }))).toEqual([]);
    expect(
      await verdicts("1.29", kubelet({ imageMaximumGCAge: "1h", featureGates: { ImageMaximumGCAge: true } })),
    ).toEqual([]);
  });

  it.each([
    ["multiPoint", "1.32"],
    ["filter", "1.31"],
  ])("can name a volume plugin under %s until %s", async (point, end) => {
    const config = scheduler({ profiles: [{ plugins: { [point]: { enabled: [{ name: "EBSLimits" }] } } }] });
    const isRefusedAt = async (target) => /removed|unsupported/.test(`${await verdicts(target, config)}`);
    expect([await isRefusedAt(shifted(end, -1)), await isRefusedAt(end)]).toEqual([false, true]);
  });

  it("is refused by the scheduler, also in a plugin's arguments and inside a ConfigMap", async () => {
    const pluginConfig = [{ name: "InterPodAffinity", args: { ignorePreferredTermsOfExistingPods: true } }];
    const text = dump(scheduler({ delayCacheUntilActive: true, profiles: [{ pluginConfig }] }));
    expect(await verdicts("1.26", object("v1", "ConfigMap", { data: { "config.yaml": text } }))).toEqual([
      "unsupported delayCacheUntilActive",
      "unsupported ignorePreferredTermsOfExistingPods",
    ]);
  });
});

describe("a field that no minor has", () => {
  it("is at risk, with the nearest spelling", async () => {
    expect(await findingsOf("1.33", pod({}, { imagePullpolicy: "Always" }))).toMatchObject([
      {
        status: "at-risk",
        subject: "spec.containers.imagePullpolicy",
        advice: "Did you mean imagePullPolicy?",
      },
    ]);
  });

  it("is a blocker from the minor in which its program turns strict", async () => {
    const config = {
      apiVersion: "apiserver.config.k8s.io/v1",
      kind: "EncryptionConfiguration",
      comment: "a",
    };
    expect(await verdicts("1.30", config)).toEqual(["at-risk comment"]);
    expect(await verdicts("1.31", config)).toEqual(["unsupported comment"]);
  });

  it("is not repeated unless it looks like a word", async () => {
    expect(JSON.stringify(await findingsOf("1.33", pod({ ghp_8f3Ka91x: "a" })))).not.toContain("8f3");
  });
});

describe("an inventory", () => {
  it("keeps no everyday field and none of the user's keys, and is judged alike once printed", async () => {
    const manifest = pod({ ...APP_ARMOR, hostNetwork: true, payrollDatabase: "a", replicas: 2 });
    const printed = printInventory(await takeInventory(inputOf([manifest]), 0));
    expect(printed).not.toMatch(/payroll|containers|RuntimeDefault/);
    const { findings } = assess(catalog, parseInventory(printed), { to: "1.29" });
    expect(findings.map(({ status, use }) => `${status} ${use.subject.name}`)).toEqual([
      "unsupported spec.securityContext.appArmorProfile",
      "at-risk spec.*",
      "at-risk spec.replicas",
    ]);
  });

  it("leaves out what a server fills in, and trusts the gates of a server that kept a field", () => {
    const metadata = { name: "a", uid: "a", resourceVersion: "1" };
    const service = object("v1", "Service", {
      metadata,
      spec: { internalTrafficPolicy: "Cluster", ipFamilies: ["IPv4"] },
    });
    expect(usesOf(service).filter(({ subject }) => subject.type === "field")).toEqual([]);
    const inventory = { uses: usesOf({ ...pod(IMAGE_VOLUME), metadata }), objects: 1, unseen: [] };
    expect(assess(catalog, inventory, { to: "1.33" }).findings).toHaveLength(1);
    expect(assess(catalog, { ...inventory, version: "v1.32.3" }, { to: "1.33" }).findings).toEqual([]);
  });
});

it("agrees with what real builds did with each gated field", async () => {
  const results = await scoreProbes(catalog, probesIn(OWN_PROBES));
  expect(results.length).toBeGreaterThan(400);
  expect(results.filter(({ isRight }) => !isRight)).toEqual([]);
});

it("fills in the APIs, configs and gates of minors without a build", async () => {
  const kubeadm = { apiVersion: "kubeadm.k8s.io/v1beta3", kind: "ClusterConfiguration" };
  expect(await verdicts("1.36", kubeadm)).toEqual(["deprecated kubeadm.k8s.io/v1beta3"]);
  expect(await verdicts("1.37", kubeadm)).toEqual(["removed kubeadm.k8s.io/v1beta3"]);
  const claim = object("resource.k8s.io/v1alpha1", "ResourceClaim", {});
  expect(await verdicts("1.26", claim)).toEqual([]);
  expect(await verdicts("1.27", claim)).toEqual(["removed resource.k8s.io/v1alpha1"]);
  expect(await verdicts("1.35", kubelet({ featureGates: { PodIndexLabel: true } }))).toEqual([
    "removed PodIndexLabel",
  ]);
});

it("has a table whose every type and gate exists", () => {
  const types = new Set<FieldType>(allKinds());
  for (const { members } of types) {
    for (const { typeName, gates } of members.values()) {
      if (typeName) types.add(typeNamed(typeName) ?? expect.fail(typeName));
      for (const name of gates) expect(stateAt(catalog, { type: "gate", name }, "1.37"), name).toBeDefined();
    }
  }
  expect(types.size).toBeGreaterThan(1000);
});
