import { readFileSync } from "node:fs";
import { dump } from "js-yaml";
import { describe, expect, it } from "vitest";
import { probesIn, scoreProbes } from "../../scripts/eval/probes.js";
import { assess, subjectsChangedIn } from "../../src/assessment/assess.js";
import { findingToJson } from "../../src/assessment/json.js";
import { checkManifests } from "../../src/features/check/check.js";
import { parseInventory, printInventory, takeInventory } from "../../src/inventory/export.js";
import { usesOf } from "../../src/inventory/uses.js";
import { stateAt } from "../../src/model/timeline.js";
import { ROWS } from "../../src/model/values/index.js";
import { shippedCatalog } from "../../src/projects/shipped.js";
import { CHANGELOG_FOLDER, corpus, inCorpus } from "../support/corpus.js";

const catalog = shippedCatalog();

const inputOf = (objects) => [
  { name: "a.yaml", read: async () => Buffer.from(objects.map((each) => dump(each)).join("---\n")) },
];
const findingsOf = async (target, ...objects) =>
  (await checkManifests(catalog, inputOf(objects), target)).findings
    .map(findingToJson)
    .filter(({ type }) => type === "value");
const statuses = async (target, ...objects) =>
  (await findingsOf(target, ...objects)).map(({ status }) => status).join();

const object = (apiVersion, kind, rest) => ({
  apiVersion,
  kind,
  metadata: { name: "a", namespace: "shop" },
  ...rest,
});
const podSpec = (container, more?) => ({ containers: [{ name: "a", image: "a", ...container }], ...more });
const pod = (container, more?) => object("v1", "Pod", { spec: podSpec(container, more) });
const program = (...command) => pod({ command });
const kubelet = (rest) => ({
  apiVersion: "kubelet.config.k8s.io/v1beta1",
  kind: "KubeletConfiguration",
  ...rest,
});
const role = (...rules) =>
  object("rbac.authorization.k8s.io/v1", "Role", {
    rules: rules.map(([resource, ...verbs]) => ({ apiGroups: [""], resources: [resource], verbs })),
  });
const namespace = (level, version?) => ({
  apiVersion: "v1",
  kind: "Namespace",
  metadata: {
    name: "shop",
    labels: {
      "pod-security.kubernetes.io/enforce": level,
      ...(version && { "pod-security.kubernetes.io/enforce-version": version }),
    },
  },
});

const ODD_ENV = { env: [{ name: "Logging:Level", value: "hunter2" }] };
const CRON = object("batch/v1", "CronJob", { spec: { schedule: "CRON_TZ=Europe/Oslo 0 3 * * *" } });

it("judges every recorded probe as the real builds did", async () => {
  const results = await scoreProbes(
    catalog,
    probesIn(new URL("../../scripts/eval/own-values.jsonl", import.meta.url)),
  );
  expect(results.filter(({ outcome }) => outcome === "refused").length).toBeGreaterThan(200);
  expect(results.filter(({ isRight }) => !isRight).map(({ label }) => label)).toEqual([]);
});

it("names only gates that exist", () => {
  const gates = ROWS.flatMap(({ allowedBy, refusedBy }) => allowedBy ?? refusedBy ?? []);
  expect(gates.filter((name) => !stateAt(catalog, { type: "gate", name }, "1.37"))).toEqual([]);
});

it.skipIf(!corpus)("cites only PRs that have a release note", () => {
  const notes = Array.from({ length: 14 }, (_, step) =>
    readFileSync(inCorpus("upstream", CHANGELOG_FOLDER, `CHANGELOG-1.${24 + step}.md`), "utf8"),
  ).join();
  const prs = new Set(notes.match(/(?<=\[#)\d+/g).map(Number));
  expect(
    ROWS.map(({ source }) => source).filter((source) => typeof source === "number" && !prs.has(source)),
  ).toEqual([]);
});

it("says where, since when, why and what to do", async () => {
  expect(await findingsOf("1.31", CRON)).toMatchObject([
    {
      line: 7,
      status: "unsupported",
      breaksIn: "1.29",
      source: "https://github.com/kubernetes/kubernetes/pull/116252",
      advice: "Move the zone to spec.timeZone.",
    },
  ]);
});

it.each([
  [
    "a range with host bits",
    object("v1", "Service", { spec: { loadBalancerSourceRanges: ["10.1.2.3/8"] } }),
    "1.35",
    "deprecated",
    "1.36",
    "unsupported",
  ],
  [
    "a name with a leading digit",
    { apiVersion: "v1", kind: "Service", metadata: { name: "3d" } },
    "1.35",
    "unsupported",
    "1.36",
    "",
  ],
  ["exec without create", role(["pods/exec", "get"]), "1.34", "", "1.35", "at-risk"],
  [
    "exec with create in another rule",
    role(["pods/exec", "get"], ["pods/*", "list"], ["*", "create"]),
    "1.34",
    "",
    "1.35",
    "",
  ],
  [
    "a gate that another needs",
    kubelet({ featureGates: { GracefulNodeShutdown: false } }),
    "1.34",
    "",
    "1.35",
    "unsupported",
  ],
  [
    "an option that was alpha",
    program("kubelet", "--cpu-manager-policy-options", "strict-cpu-reservation=true"),
    "1.32",
    "unsupported",
    "1.33",
    "",
  ],
  [
    "an option that is still alpha",
    kubelet({ cpuManagerPolicyOptions: { "align-by-socket": "true" } }),
    "1.24",
    "unsupported",
    "1.37",
    "unsupported",
  ],
  [
    "a cloud provider that is switched off",
    program("kubelet", "--cloud-provider=gce"),
    "1.28",
    "",
    "1.29",
    "unsupported",
  ],
  [
    "a lock that is not taken",
    program("kube-scheduler", "--leader-elect=false", "--leader-elect-resource-lock=endpoints"),
    "1.23",
    "",
    "1.34",
    "",
  ],
])("judges %s", async (_, manifest, first, then, second, now) => {
  expect([await statuses(first, manifest), await statuses(second, manifest)]).toEqual([then, now]);
});

it("lets a gate's setting decide in place of the minor", async () => {
  const server = (setting) =>
    program("kube-apiserver", `--feature-gates=RelaxedEnvironmentVariableValidation=${setting}`);
  expect(await statuses("1.31", pod(ODD_ENV))).toBe("unsupported");
  expect(await statuses("1.31", pod(ODD_ENV), server(true))).toBe("");
  expect(await statuses("1.32", pod(ODD_ENV), server(false))).toBe("unsupported");
});

it("does not judge a placeholder, or a custom resource's own field, and finds only a risk in its pod template", async () => {
  const custom = (spec) => object("acme.example.com/v1", "StatefulSet", { spec });
  expect(await statuses("1.31", pod({ env: [{ name: "$(PREFIX)_LEVEL" }] }))).toBe("");
  expect(await statuses("1.34", custom({ serviceName: "a.b" }))).toBe("");
  expect(await statuses("1.31", custom({ template: { spec: podSpec(ODD_ENV) } }))).toBe("at-risk");
});

describe("Pod Security", () => {
  const probing = pod({ livenessProbe: { httpGet: { host: "10.0.0.1", port: 80 } } });
  const tuning = pod({}, { securityContext: { sysctls: [{ name: "net.ipv4.tcp_rmem", value: "1" }] } });

  it.each([
    ["1.34", probing, [], "at-risk"],
    ["1.34", probing, [namespace("baseline")], "unsupported"],
    ["1.34", probing, [namespace("restricted", "v1.33")], ""],
    ["1.34", probing, [namespace("privileged")], ""],
    ["1.33", probing, [namespace("baseline", "v1.35")], ""],
    ["1.31", tuning, [namespace("baseline")], "unsupported"],
    ["1.34", tuning, [namespace("baseline", "v1.30")], "unsupported"],
    ["1.34", tuning, [namespace("baseline", "latest")], ""],
  ])(
    "applies the namespace's level at its pinned version: %s, %#",
    async (target, workload, others, status) => {
      expect(await statuses(target, workload, ...others)).toBe(status);
    },
  );

  it("keeps the pinned version in a printed inventory", async () => {
    const printed = printInventory(
      await takeInventory(inputOf([probing, namespace("baseline", "v1.33")]), 0),
    );
    expect(assess(catalog, parseInventory(printed), { to: "1.34" }).findings).toEqual([]);
  });
});

describe("in an inventory", () => {
  const live = (version, manifest) => ({ uses: usesOf(manifest), objects: 1, unseen: [], version });

  it("holds no word of the input, and gives the same findings", async () => {
    const issuers = program(
      "kube-apiserver",
      "--oidc-issuer-url=https://hunter2",
      "--service-account-issuer=https://hunter2",
    );
    const printed = printInventory(await takeInventory(inputOf([pod(ODD_ENV), CRON, issuers]), 0));
    expect(printed).not.toMatch(/hunter2|Oslo|Logging/);
    const { findings } = assess(catalog, parseInventory(printed), { to: "1.31" });
    expect(findings.filter(({ use }) => use.subject.type === "value")).toHaveLength(3);
  });

  it("finds a risk in a stored object that could not be created again, under the hop that brings it", () => {
    expect(assess(catalog, live("v1.28.1", CRON), { from: "1.28", to: "1.31" }).findings).toMatchObject([
      { status: "at-risk", hop: "1.29" },
    ]);
  });

  it("trusts a server that has stored what its default gates refuse", () => {
    expect(assess(catalog, live("v1.30.1", pod(ODD_ENV)), { to: "1.31" }).findings).toEqual([]);
  });

  it("is read for the alert of the release that refuses it", () => {
    const [{ subject }] = usesOf(CRON).filter((use) => use.subject.type === "value");
    expect(subjectsChangedIn(catalog, "1.29")).toContainEqual(subject);
    expect(subjectsChangedIn(catalog, "1.30")).not.toContainEqual(subject);
  });
});
