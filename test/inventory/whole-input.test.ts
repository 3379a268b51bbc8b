import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { readFiles } from "../../src/inventory/files.js";
import { readManifest } from "../../src/inventory/manifest.js";
import { readPaths } from "../../src/inventory/repository/index.js";
import { splitPasted } from "../../src/question/pasted-files.js";

const CRON = "apiVersion: batch/v1beta1\nkind: CronJob\n";
const ENV = 'KUBELET_ARGS="--network-plugin=cni"\n';
const GATES = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";

function names(text, type?) {
  const { uses, problems } = readManifest(text);
  expect(problems).toEqual([]);
  return uses.filter(({ subject }) => !type || subject.type === type).map(({ subject }) => subject.name);
}
const pod = (container) =>
  JSON.stringify({ apiVersion: "v1", kind: "Pod", spec: { containers: [container] } });

it.each([
  [`${ENV}---\n${CRON}`, [1, 3]],
  [`${ENV}${CRON}`, [1, 2]],
  [`${CRON}---\n${ENV}`, [4, 1]],
  [`${CRON}${ENV}`, [3, 1]],
  [`${ENV}{"apiVersion": "batch/v1beta1", "kind": "CronJob"}`, [1, 2]],
  [`${CRON}\n/usr/bin/kubelet --network-plugin cni`, [4, 1]],
])("reads both the flags and the YAML in %j", (text, lines) => {
  const { uses, problems } = readManifest(text);
  const lineOf = (name) => uses.find(({ subject }) => subject.name === name)?.line;
  expect([problems, lineOf("--network-plugin"), lineOf("batch/v1beta1")]).toEqual([[], ...lines]);
});

it("says so when flags beside a manifest are for no known program", () => {
  expect(readManifest(`${CRON}MINE="--network-plugin=cni"`).problems).toMatchObject([{ line: 3 }]);
});

it("takes a manifest before, between or after code blocks for a file", () => {
  const { head, pasted } = splitPasted(`1.25 ${ENV}\`\`\`a: 1\`\`\` and this one:\n${CRON}`);
  expect([head.split(/\s+/).join(" "), pasted]).toEqual(["1.25 and this one: ", [ENV, "a: 1", CRON]]);
});

it.each([
  ['KUBELET_ARGS="–network-plugin=cni —log‑dir=/a"', "flag", ["--network-plugin", "--log-dir"]],
  ["kubelet-arg:\n  – “log-dir=/a”", "flag", ["--log-dir"]],
  [`${GATES}“featureGates”:\n  ‘TTLAfterFinished’: true`, "gate", ["TTLAfterFinished"]],
  [`${GATES}a: "say “hi”"\nfeatureGates:\n  “TTLAfterFinished”: true`, "gate", ["TTLAfterFinished"]],
  [`${CRON}—-\napiVersion: v1\nkind: Pod`, "api", ["batch/v1beta1", "v1"]],
])("reads smart dashes and quotes in %j", (text, type, expected) => {
  expect(names(text, type)).toEqual(expected);
});

it.each([
  '[Service]\nEnvironment="MINE=--log-dir=/a"\nExecStart=/usr/bin/kubelet $MINE',
  "[Service]\nExecStart=/usr/bin/kubelet $MINE\nEnvironment=MINE=--log-dir=/a",
  '[Service]\nEnvironment="KUBELET_ARGS=--log-dir=/a"\nExecStart=/usr/bin/kubelet $KUBELET_ARGS',
  'MINE="--log-dir=/a"\nKUBELET_ARGS="$MINE"',
  pod({ command: ["sh", "-c", 'A="--log-dir /a"; A="$A b"; exec kubelet $A'] }),
  pod({ command: ["kubelet", "$(A)"], env: [{ name: "A", value: "--log-dir=/a" }] }),
])("fills in the variables that are set in %j", (text) => {
  expect(names(text, "flag")).toEqual(["--log-dir"]);
});

it("stops filling in variables that double at every line", () => {
  expect(names(`A=x\n${"A=$A$A\n".repeat(200)}${ENV}`)).toEqual(["--network-plugin"]);
});

it.each([
  pod({ command: ["kubelet", "--client-secret", "--opensesame", "--not-invented-yet"] }),
  pod({ command: ["kubelet", "--client-secret", "--open=sesame", "--not-invented-yet=1"] }),
  pod({ command: ["kubelet", "--seed", "--9Open5esame", "--seed", "--opEn5esame", "--not-invented-yet"] }),
  'KUBELET_ARGS="--seed=\\"a --opensesame b\\" --not-invented-yet"',
  "kubelet-arg: [--seed, opensesame, --not-invented-yet]",
])("keeps a new flag's name and no value in %j", (text) => {
  expect(names(text, "flag")).toContain("--not-invented-yet");
  expect(JSON.stringify(readManifest(text))).not.toMatch(/open/i);
});

it.each([
  ["new_total or old_total", ["new_total"]],
  ["sum(rate(new_total[5m]) OR (rate(old_total[5m]))) / all_total", ["new_total", "all_total"]],
  ["new_total > 1 or old_total > 1", ["new_total"]],
  ["old_total or vector(0)", ["old_total"]],
  ["vector(0) or old_total", ["old_total"]],
  ["absent(up_total) or rate(old_total[5m]) > 1", ["up_total", "old_total"]],
  ['clamp(a_total{b="{c}"} or b_total, 0, c_total)', ["a_total", "c_total"]],
])("takes no fallback for a use in %s", (expr, expected) => {
  expect(names(JSON.stringify({ groups: [{ rules: [{ expr }] }] }))).toEqual(expected);
});

it("reads a config inside another", () => {
  const configuration = { apiVersion: "apiserver.config.k8s.io/v1alpha1", kind: "WebhookAdmission" };
  const outer = { apiVersion: "apiserver.config.k8s.io/v1", kind: "AdmissionConfiguration" };
  expect(names(JSON.stringify({ ...outer, plugins: [{ configuration }] }), "config")).toEqual([
    outer.apiVersion,
    configuration.apiVersion,
  ]);
});

it.each([
  "kube_apiserver_enable_admission_plugins: [PodPreset]",
  "kube_kubeadm_apiserver_extra_args: {enable-admission-plugins: PodPreset}",
  "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec: {kubeAPIServer: {appendAdmissionPlugins: [PodPreset]}}",
])("reads an installer's own setting in %j", (text) => {
  expect(names(text, "plugin")).toEqual(["PodPreset"]);
});

it("judges what a server printed by how it was written", () => {
  const printed = (apiVersion, metadata) =>
    readManifest(
      JSON.stringify({
        apiVersion,
        kind: "CronJob",
        metadata: { uid: "a", resourceVersion: "1", ...metadata },
      }),
    );
  const applied = (apiVersion) => ({
    annotations: { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify({ apiVersion }) },
  });
  const managedFields = [{ manager: "argocd", operation: "Apply", apiVersion: "batch/v1beta1" }];
  const old = { subject: { name: "batch/v1beta1" } };
  expect(printed("batch/v1", applied("batch/v1beta1")).uses).toMatchObject([
    { ...old, evidence: "last-applied" },
  ]);
  expect(printed("batch/v1", { managedFields }).uses).toMatchObject([{ ...old, writer: "argocd" }]);
  expect(printed("batch/v1beta1", applied("batch/v1")).uses).toMatchObject([
    { subject: { name: "batch/v1" } },
  ]);
  expect(printed("batch/v1", {}).unseen).toEqual([expect.stringContaining("--show-managed-fields")]);
  expect(printed("batch/v1", { managedFields: [1, { fieldsV1: "a" }], annotations: [] }).objects).toBe(1);
});

it("reads every file in a folder, or counts it as skipped", async () => {
  const folder = mkdtempSync(join(tmpdir(), "sigwatch-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "default"));
  const files = {
    "default/kubelet": ENV,
    "flags.env": Buffer.from(`\ufeff${ENV}`, "utf16le"),
    "job.yaml": Buffer.from(`\ufeff${CRON}`, "utf16le").swap16(),
    Makefile: "all:\n\tgo build: [",
    "main.go": "package main",
    "nginx.conf": "server { listen 80; }",
    "settings.json": '// mine\n{"a": [}',
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const { inputs, summary } = await readPaths([folder]);
  const { uses, problems, skipped } = await readFiles(inputs);
  expect(problems).toEqual([]);
  expect(uses.map(({ file }) => basename(file))).toEqual(["kubelet", "flags.env", "job.yaml"]);
  expect([...skipped, ...summary.skipped].map((file) => basename(file)).sort()).toEqual([
    "Makefile",
    "main.go",
    "nginx.conf",
    "settings.json",
  ]);
});
