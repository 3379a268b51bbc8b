import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { runCheck } from "../../../src/adapters/cli/check.js";
import { nextMinor } from "../../../src/model/minors.js";
import { shippedCatalog } from "../../../src/projects/shipped.js";
import { run } from "../../support/command.js";
import { isInstalled } from "../../support/tools.js";

const object = (apiVersion, kind, name = "web") =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n`;
const OLD = object("batch/v1beta1", "CronJob");
const SOUND = object("v1", "ConfigMap");
const chart = (more = "", name = "shop") => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;
const template = (text) => text.replace("name: web", "name: {{ .Release.Name }}");

function repository(files) {
  const root = mkdtempSync(join(tmpdir(), "sigwatch-repository-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const print = (options = {}, paths = ["."]) =>
    run(() =>
      runCheck(
        shippedCatalog(),
        paths.map((path) => join(root, path)),
        { target: "1.30", ...options },
      ),
    );
  async function check(options = {}, paths = ["."]) {
    const { exit, output } = await print({ ...options, json: true }, paths);
    const result = JSON.parse(output);
    const places = (list) => list.map(({ file, line }) => `${relative(root, file)}${line ? `:${line}` : ""}`);
    return { ...result, exit, found: places(result.findings), unread: places(result.problems) };
  }
  return { root, print, check };
}

describe("what is left out", () => {
  it("follows ignore files as Git does, also from above the folder", async () => {
    const { check } = repository({
      ".git/HEAD": "",
      ".gitignore": "\ufeffout/\r\n*.gen.yaml\r\n",
      "deploy/.sigwatchignore": "/old.yaml\n!keep.gen.yaml",
      "deploy/old.yaml": OLD,
      "deploy/a.gen.yaml": OLD,
      "deploy/keep.gen.yaml": OLD,
      "deploy/sub/old.yaml": OLD,
      "out/job.yaml": OLD,
    });
    const expected = ["deploy/keep.gen.yaml:1", "deploy/sub/old.yaml:1"];
    expect((await check()).found).toEqual(expected);
    expect((await check({}, ["deploy"])).found).toEqual(expected);
    expect((await check({}, ["out", "deploy/old.yaml"])).found).toEqual([
      "out/job.yaml:1",
      "deploy/old.yaml:1",
    ]);
  });

  it.each([["old"], ["old/"], ["./old"], ["/old"], ["old/**"], ["**/job.yaml"], ["j*.yaml"]])(
    "takes --exclude %s",
    async (glob) => {
      const { check } = repository({ "old/job.yaml": OLD, "map.yaml": SOUND });
      expect(await check({ exclude: ["none", glob] })).toMatchObject({
        exit: 0,
        folders: { excluded: [expect.any(String)] },
      });
    },
  );

  it("gives no all-clear when everything is excluded", async () => {
    const { exit } = await repository({ "job.yaml": OLD }).print({ exclude: ["*.yaml"] }, ["job.yaml"]);
    expect(exit).toBe(2);
  });

  it("reads a file once that two paths reach", async () => {
    expect((await repository({ "a/job.yaml": OLD }).check({}, [".", "a", "a/job.yaml"])).objects).toBe(1);
  });

  it("passes over scripts and other programs' files that only look like manifests, and counts templates", async () => {
    const { check } = repository({
      "map.yaml": SOUND,
      "new-service": `#!/bin/sh\nmkdir "$1"\ncat <<END\n${SOUND}END`,
      "azure.json":
        '{"resources": [{% if a %}{\n      "apiVersion": "2019-06-01",\n      "kind": "Storage"}]}',
      "kubelet.env.j2": "{% if old %}\nKUBELET_ARGS=--network-plugin=cni\n{% endif %}",
      "broken.yaml": `${SOUND}data: [`,
    });
    expect(await check()).toMatchObject({
      found: [],
      unread: ["broken.yaml:5"],
      folders: { templates: [expect.any(String)] },
    });
  });

  it("takes a patch without an apiVersion for what it is", async () => {
    const { check } = repository({
      "kustomization.yaml": "resources: [map.yaml]\npatches:\n- {path: any.yaml, target: {kind: ConfigMap}}",
      "map.yaml": SOUND,
      "any.yaml": "kind: any\nmetadata: {name: any}",
    });
    expect(await check()).toMatchObject({ exit: 0, unread: [] });
  });
});

it("gives an unrendered chart one line, and still reads its plain files", async () => {
  const { check } = repository({
    "shop/Chart.yaml": chart(),
    "shop/values.yaml": "kind: Deployment\nmetadata: {}",
    "shop/templates/a.yaml": `{{ if .Values.old }}\n---\n${OLD}---\n{{ end }}`,
    "shop/charts/db/Chart.yaml": chart('kubeVersion: "<1.20"', "db"),
    "shop/charts/db/templates/a.yaml": template(SOUND),
    "shop/crds/crd.yaml": object("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"),
  });
  const { unread, found, problems } = await check();
  expect([unread, found]).toEqual([["shop"], ["shop/crds/crd.yaml:1"]]);
  expect(problems[0].message).toContain("--render");
});

it.each([
  [">=1.25.0-0", undefined],
  [">= 1.30.4", undefined],
  [">=1.21-0", undefined],
  ["^1.20.0-0", undefined],
  [">=1.20, !=1.30.0", undefined],
  ["<1.25 || >=1.29.0-0", undefined],
  ["<=1.30", undefined],
  ["any", undefined],
  [">=1.20.0-0, <1.29.0-0", { breaksIn: "1.29" }],
  ["1.24 - 1.27", { breaksIn: "1.28" }],
  ["~1.29.0", { breaksIn: "1.30" }],
  [">=v1.32.0-0", { availableIn: "1.32" }],
])("judges the kubeVersion %s at 1.30", async (range, expected) => {
  const { findings } = await repository({ "Chart.yaml": chart(`kubeVersion: "${range}"`) }).check();
  expect(findings).toMatchObject(
    expected ? [{ type: "chart", status: "unsupported", line: 4, ...expected }] : [],
  );
});

it("passes with --from what already held, and refuses a --from past the target", async () => {
  const { check } = repository({ "job.yaml": OLD });
  expect(await check({ from: "v1.29.3" })).toMatchObject({ exit: 0, findings: [{ already: true }] });
  expect(await check({ from: "1.24" })).toMatchObject({ exit: 1, findings: [{ already: false }] });
  await expect(check({ from: "1.31" })).rejects.toThrow(/newer than the target/);
  await expect(check({ from: "1.3" })).rejects.toThrow(/If you meant 1.30/);
});

it("says what was really judged", async () => {
  const { print } = repository({
    "map.yaml": SOUND,
    "route.yaml": object("gateway.networking.k8s.io/v1", "HTTPRoute"),
    "release.yaml": object("helm.toolkit.fluxcd.io/v2", "HelmRelease"),
    "kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization",
    ".vscode/settings.json": '// mine\n{"a": 1,}',
  });
  const { exit, output } = await print();
  expect(exit).toBe(0);
  expect(output.split("\n")[0]).toMatch(
    /1 built-in object and parts of 2 custom resources checked.* of 1 HelmRelease\./,
  );
  expect(output).toContain("Skipped 2 files");
});

it("says where only release notes cover a type that is in use", async () => {
  const { reach } = await repository({ "map.yaml": SOUND }).check();
  const warningsOf = async (files) =>
    (await repository(files).check({ target: nextMinor(reach.flag) })).warnings.join();
  expect(await warningsOf({ "kubelet.env": "KUBELET_ARGS=--v=2" })).toMatch(
    /^Only (?:release notes|announced)/,
  );
  expect(await warningsOf({ "map.yaml": SOUND })).not.toContain("flags");
});

it("reads one JSON object after another", async () => {
  const job = { apiVersion: "batch/v1beta1", kind: "CronJob" };
  const { check } = repository({ "jobs.json": `${JSON.stringify(job)}\n${JSON.stringify(job, null, 2)}\n` });
  expect(await check()).toMatchObject({ found: ["jobs.json:1", "jobs.json:3"], unread: [] });
});

it("does not fail for a toleration of a taint that is gone", async () => {
  const pod = `${object("v1", "Pod")}spec: {tolerations: [{key: node-role.kubernetes.io/master}]}`;
  const { exit, found } = await repository({ "pod.yaml": pod }).check();
  expect([exit, found]).toEqual([0, ["pod.yaml:5"]]);
});

it("reads an overlay's base, reports a broken patch, and takes no kustomization for an object", async () => {
  const { check, print } = repository({
    "base/kustomization.yaml": "resources: [job.yaml]",
    "base/job.yaml": OLD,
    "base/other.yaml": OLD,
    "prod/kustomization.yaml":
      "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [../base]\npatches: [{path: a.yaml}]",
    "prod/a.yaml": `${SOUND}data: [`,
  });
  expect(await check({}, ["prod"])).toMatchObject({ found: ["base/job.yaml:1"], unread: ["prod/a.yaml:5"] });
  expect((await print({}, ["prod/kustomization.yaml"])).exit).toBe(2);
});

it("says a repeated finding once, above its places", async () => {
  const jobs = Array.from({ length: 30 }, (_, n) => OLD.replace("web", `job-${n}`));
  const { print } = repository({ "jobs.yaml": jobs.join("---\n") });
  const { output } = await print();
  expect(output.match(/was removed/g)).toHaveLength(1);
  expect(output).toMatch(/30 CronJob objects: .*https:.*\n.*jobs.yaml:1 CronJob `job-0`[\s\S]*20 more/);
  expect((await print({ all: true })).output).toContain("job-29");
});

it("says what to install for --render", async () => {
  vi.stubEnv("PATH", "");
  onTestFinished(() => vi.unstubAllEnvs());
  const { check } = repository({
    "shop/Chart.yaml": chart(),
    "shop/templates/a.yaml": template(SOUND),
    "app/kustomization.yaml": "resources: [map.yaml]",
    "app/map.yaml": SOUND,
  });
  expect(await check({ render: true })).toMatchObject({
    exit: 2,
    problems: [
      { message: expect.stringContaining("`kustomize` or") },
      { message: expect.stringContaining("`helm` on PATH") },
    ],
  });
});

describe.skipIf(!isInstalled("helm"))("with helm on PATH", { timeout: 60_000 }, () => {
  it("renders for the target's version and APIs", async () => {
    const either = (test) => `{{- if ${test} }}\n${SOUND}{{- else }}\n${OLD}{{- end }}`;
    const { check } = repository({
      "Chart.yaml": chart(),
      "templates/kind.yaml": either('.Capabilities.APIVersions.Has "batch/v1/CronJob"'),
      "templates/old.yaml": either('not (.Capabilities.APIVersions.Has "batch/v1beta1")'),
      "templates/version.yaml": either('semverCompare "~1.30.0-0" .Capabilities.KubeVersion.Version'),
    });
    expect(await check({ render: true })).toMatchObject({ exit: 0, counts: { builtIn: 3 } });
  });

  it("renders local dependencies, counts remote ones, and writes nothing", async () => {
    const dependencies = `kubeVersion: "<1.29"\ndependencies:
- {name: db, version: 1.0.0, repository: "file://../db"}
- {name: cache, version: 1.0.0, repository: "https://charts.invalid"}`;
    const { root, check } = repository({
      "shop/Chart.yaml": chart(dependencies),
      "shop/templates/a.yaml": template(SOUND),
      "db/Chart.yaml": chart("", "db"),
      "db/templates/job.yaml": `# nightly\n${template(OLD)}`,
    });
    const before = readdirSync(root, { recursive: true });
    expect(await check({ render: true }, ["shop"])).toMatchObject({
      found: ["db/templates/job.yaml:2", "shop/Chart.yaml:4"],
      unread: [],
      folders: { remoteDependencies: 1 },
    });
    expect(readdirSync(root, { recursive: true })).toEqual(before);
  });

  it("takes a library from the same repository in place of its download", async () => {
    const { check } = repository({
      "shop/Chart.yaml": chart(
        'dependencies: [{name: common, version: 2.x, repository: "oci://charts.invalid"}]',
      ),
      "shop/templates/a.yaml": '{{ include "common.map" . }}',
      "common/Chart.yaml": chart("type: library", "common"),
      "common/templates/_map.tpl": `{{ define "common.map" }}\n${SOUND}{{ end }}`,
    });
    expect(await check({ render: true })).toMatchObject({
      exit: 0,
      counts: { builtIn: 1 },
      folders: { remoteDependencies: 0 },
    });
  });

  it("tries the chart's CI values, and repeats nothing of a failure", async () => {
    const files = {
      "Chart.yaml": chart(),
      "templates/a.yaml": `${SOUND}# {{ required "hunter2" .Values.key }}`,
    };
    const failed = await repository(files).check({ render: true });
    expect(failed).toMatchObject({
      exit: 2,
      problems: [{ message: expect.stringContaining("`helm template` says why") }],
    });
    expect(JSON.stringify(failed)).not.toContain("hunter2");
    expect((await repository({ ...files, "ci/a-values.yaml": "key: 1" }).check({ render: true })).exit).toBe(
      0,
    );
  });
});

describe.skipIf(!isInstalled("kustomize"))("with kustomize on PATH", { timeout: 60_000 }, () => {
  const base = { "base/kustomization.yaml": "resources: [job.yaml]", "base/job.yaml": OLD };

  it("judges what the overlays make of a base, at the base's lines", async () => {
    const patch = "- {op: replace, path: /apiVersion, value: batch/v1}";
    const { check } = repository({
      ...base,
      "new/kustomization.yaml": `resources: [../base]\npatches:\n- {target: {kind: CronJob}, patch: "${patch}"}`,
      "old/kustomization.yaml": "resources: [../base]\nnamePrefix: old-",
    });
    expect(await check({ render: true })).toMatchObject({
      found: ["base/job.yaml:1"],
      unread: [],
      findings: [{ name: "old-web" }],
    });
    expect((await check({ render: true }, ["new/kustomization.yaml"])).exit).toBe(0);
  });

  it("leaves out an unused patch, but not a whole object that may be applied another way", async () => {
    const { check } = repository({
      "kustomization.yaml": "resources: [job.yaml]",
      "job.yaml": object("batch/v1", "CronJob"),
      "nightly.yaml": `${OLD}spec: {schedule: "@daily"}`,
      "patches/budget.yaml": object("policy/v1beta1", "PodDisruptionBudget"),
      "by-hand.yaml": OLD.replace("web", "sweep"),
    });
    expect((await check()).found).toHaveLength(3);
    expect((await check({ render: true })).found).toEqual(["by-hand.yaml:1"]);
  });

  it("downloads nothing, and reads what it cannot build", async () => {
    const { check } = repository({
      ...base,
      "remote/kustomization.yaml": "resources: [../base, job.yaml, https://git.invalid/shop//base]",
      "remote/job.yaml": OLD,
      "broken/kustomization.yaml": "resources: [absent.yaml]",
    });
    expect(await check({ render: true })).toMatchObject({
      found: ["base/job.yaml:1", "remote/job.yaml:1"],
      problems: [{ message: expect.stringContaining("absent.yaml") }],
      folders: { remoteBases: 1 },
    });
  });
});
