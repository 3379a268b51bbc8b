import { expect, it } from "vitest";
import { LARGEST_MANIFEST_BYTES } from "../../../src/base/limits.js";
import { checkManifests, readTarget } from "../../../src/features/check/check.js";
import { checkReply } from "../../../src/features/check/command.js";
import { checkReport } from "../../../src/features/check/reply.js";
import { catalogOf } from "../../support/catalog.js";
import { textOf } from "../../support/lifecycle-catalog.js";
import { catalog } from "./history.js";

const CRON = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: sweep\n";
const check = (text: string, target = "1.25", against = catalog) =>
  checkManifests(against, [{ name: "a.yaml", read: async () => Buffer.from(text) }], readTarget(target));

it.each([
  ["1.27+", "removed", ["removed"]],
  ["v1.24.14-gke.2700", "clear", ["deprecated"]],
  ["1.20", "clear", []],
])("judges a CronJob at %s", async (target, verdict, statuses) => {
  const result = await check(CRON, target);
  expect([result.verdict, result.findings.map(({ status }) => status)]).toEqual([verdict, statuses]);
});

it.each([
  ["CRLF and a BOM", `\uFEFF${CRON.replaceAll("\n", "\r\n")}`, 1],
  ["curled quotes", CRON.replace("batch/v1beta1", "“batch/v1beta1”"), 1],
  ["a kind in lower case", CRON.replace("CronJob", "cronjob"), 1],
  ["empty documents", `# top\n---\n---\n# apiVersion: extensions/v1beta1\n---\n${CRON}---\n`, 6],
  ["JSON", '{"kind": "CronJob",\n\t"apiVersion": "batch/v1beta1", "metadata": {"name": "sweep"}}', 2],
  ["a List", `apiVersion: v1\nkind: List\nitems:\n- ${CRON.replaceAll("\n", "\n  ")}`, 4],
  ["a list in lower case", `apiVersion: v1\nkind: list\nitems:\n- ${CRON.replaceAll("\n", "\n  ")}`, 4],
  ["a Template", `apiVersion: v1\nkind: Template\nobjects:\n- ${CRON.replaceAll("\n", "\n  ")}`, 4],
  ["a directive and tags", `%YAML 1.1\n---\n${CRON}a: !vault b\nc: !!int 1\nd: !set [e]\nf: !ref {g: h}`, 3],
  ["a typed list", "apiVersion: batch/v1beta1\nkind: CronJobList\nitems:\n- metadata: {name: sweep}", 4],
  ["a merge", "base: &b {apiVersion: batch/v1beta1, kind: CronJob}\n<<: *b\nmetadata: {name: sweep}", 1],
])("finds the object and its line with %s", async (_, text, line) => {
  expect(await check(text)).toMatchObject({
    verdict: "removed",
    problems: [],
    findings: [{ use: { object: { name: "sweep" }, line } }],
  });
});

const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join(
  "\n",
);

it.each([
  ["a template", `{{- if .Values.hunter2 }}\n${CRON}{{- end }}`, /template/],
  ["a placeholder", CRON.replace("batch/v1beta1", "$hunter2"), /no readable/],
  ["a List without items", "apiVersion: v1\nkind: List\nItems: [hunter2]", /no `items`/],
  ["no object", "password: hunter2", /No Kubernetes object/],
  ["broken YAML", 'password: "hunter2', /not valid YAML/],
  ["an unknown alias", "password: *hunter2", /unidentified alias/],
  ["tabs", "metadata:\n\tname: hunter2", /tab characters/],
  ["a code fence", `\`\`\`yaml\n${CRON}\`\`\``, /Markdown/],
  ["objects run together", `${CRON}apiVersion: v1\nkind: Secret\ndata: hunter2`, /run together/],
  ["an alias bomb", `apiVersion: v1\nkind: Pod\na0: &a0 hunter2\n${bomb}`, /aliases/],
  ["too many bytes", " ".repeat(LARGEST_MANIFEST_BYTES + 1), /20 MB/],
])("gives no all-clear for %s, and quotes nothing", async (_, text, message) => {
  const result = await check(text);
  expect(result.verdict).toBe("unjudged");
  expect(textOf(checkReport(result).blocks)).toMatch(message);
  expect(JSON.stringify(result)).not.toContain("hunter2");
});

it("gives no all-clear without the tables, or far beyond them", async () => {
  expect((await check(CRON, "1.25", catalogOf([]))).verdict).toBe("unjudged");
  expect((await check(CRON, "1.40")).verdict).toBe("unjudged");
});

it("goes by the object's own apiVersion", async () => {
  const text = `${CRON.replace("v1beta1", "v1")}  annotations:\n    last: '{"apiVersion":"batch/v1beta1","kind":"CronJob"}'`;
  expect(await check(text)).toMatchObject({ verdict: "clear", findings: [] });
});

it("advises a replacement that exists at the target, or says when it comes", async () => {
  const flow = "apiVersion: flowcontrol.apiserver.k8s.io/v1beta1\nkind: FlowSchema";
  const advice = async (text: string, target: string) =>
    textOf(checkReport(await check(text, target)).blocks);
  expect(await advice(flow, "1.26")).toMatch(/removed in 1.26.* Use `\S+v1beta2`/);
  expect(await advice(flow, "1.29")).toMatch(/Use `\S+\/v1`/);
  expect(await advice("apiVersion: extensions/v1beta1\nkind: Ingress", "1.17")).toContain(
    "only available from 1.19",
  );
});

it("reads a large manifest while the event loop goes on", async () => {
  let isDone = false;
  const checking = check(`${CRON}---\n`.repeat(2000)).finally(() => {
    isDone = true;
  });
  await new Promise(setImmediate);
  expect(isDone).toBe(false);
  expect((await checking).findings).toHaveLength(2000);
});

const clusters = [{ name: "prod", version: "1.23.4" }];
const chat = (words: string) => checkReply(catalog, words, { clusters, files: undefined });

it.each([
  [`1.25 \`\`\`yaml\n${CRON}\`\`\``, "Not ready for Kubernetes 1.25"],
  [`\`\`\`${CRON}\`\`\` against 1.26`, "Not ready for Kubernetes 1.26"],
  [`1.25\n${CRON.replace("  ", "\u00a0\u00a0")}`, "Not ready for Kubernetes 1.25"],
  [CRON, "No removed API for Kubernetes 1.24"],
  ["prod", "Send the manifest"],
])("takes %j in chat", async (words, summary) => {
  expect((await chat(words))?.summary).toContain(summary);
});

it("leaves a sentence to search, and refuses a target that is no version", async () => {
  expect(await chat("if psp is removed")).toBeUndefined();
  await expect(chat(`125\n${CRON}`)).rejects.toThrow(/not a Kubernetes version/);
});

it.each([
  ['1.31\nKUBELET_ARGS="--loud-drain"'],
  ["1.31 ```[Service]\nExecStart=/usr/bin/kubelet --loud-drain```"],
  ["1.31\n[Service]\nExecStart=/usr/bin/kubelet --loud-drain"],
  ['1.31 ```bash\nKUBELET_ARGS="--loud-drain"\n```'],
  ['1.31 KUBELET_ARGS="--loud-drain"'],
  ["1.31\ngroups:\n- rules:\n  - expr: drain_wait_seconds > 1"],
  ['1.31 {"panels": [{"targets": [{"expr": "drain_wait_seconds"}]}]}'],
])("takes the pasted file in %j", async (words) => {
  expect((await chat(words))?.summary).toContain("1 object checked, 1 removed");
});

it("gives no all-clear in chat where Kubernetes is not among the sources", async () => {
  const tensorflow = catalogOf(
    [{ version: "2.16.0", text: "New." }],
    {},
    { name: "tensorflow", title: "TensorFlow" },
  );
  const reply = await checkReply(tensorflow, `1.25\n${CRON}`, { clusters: [], files: undefined });
  expect(reply?.summary).toMatch(/^Check incomplete.*SIGWATCH_SOURCES/);
});
