import fc from "fast-check";
import { expect, it } from "vitest";
import { readFiles } from "../../src/inventory/files.js";
import { readManifest } from "../../src/inventory/manifest.js";

const CRON = "apiVersion: batch/v1beta1\nkind: CronJob\n";
const read = (text) => readFiles([{ name: "a", read: async () => Buffer.from(text) }]);

const levels = Array.from({ length: 11 }, (_, n) => `- &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);

it.each([
  ["a bomb of empty lists", ["- &a0 []", ...levels].join("\n")],
  ["a long list under many aliases", `- &a [${"1,".repeat(3000)}]\n${"- *a\n".repeat(3000)}`],
  ["a long text under many aliases", `- &a ${"x".repeat(9000)}\n${"- *a\n".repeat(3000)}`],
  ["a circle", `${CRON}spec: &a {template: *a}`],
])("refuses %s", async (_, text) => {
  expect((await read(text)).problems).toMatchObject([{ message: expect.stringContaining("aliases") }]);
});

it("reads thousands of aliases that expand modestly", async () => {
  const text = `- &a {apiVersion: batch/v1beta1, kind: CronJob}\n${"- *a\n".repeat(12_000)}`;
  expect(await read(text)).toMatchObject({ objects: 12_001, problems: [] });
});

it("reads a flow list of 5 MB within its memory, and a small file first", { timeout: 120_000 }, async () => {
  const done = [];
  const texts = { large: `${CRON}x: [${"1,".repeat(2_600_000)}]`, small: `${CRON}---\n`.repeat(1000) };
  await Promise.all(
    Object.entries(texts).map(async ([size, text]) => {
      const { objects, problems } = await read(text);
      done.push([size, objects, problems]);
    }),
  );
  expect(done).toEqual([
    ["small", 1000, []],
    ["large", 1, []],
  ]);
});

it("refuses a ninth large file while eight wait", { timeout: 120_000 }, async () => {
  const text = `${CRON}# ${"x".repeat(2 ** 20)}`;
  const results = await Promise.all(Array.from({ length: 9 }, () => read(text)));
  expect(results.map(({ objects }) => objects)).toEqual([1, 1, 1, 1, 1, 1, 1, 1, 0]);
  expect(results[8].problems[0].message).toContain("Try again");
});

it("holds no more uses than it may, over all files, and says so", async () => {
  const input = { name: "a", read: async () => Buffer.from(`${CRON}---\n`.repeat(3)) };
  const { uses, problems } = await readFiles([input, input], { most: 4 });
  expect([uses.length, problems]).toEqual([4, [{ file: "a", message: expect.stringContaining("too much") }]]);
});

it.each([
  ["", "\nkind: CronJobList\n"],
  ["  ", "\nkind: CronJobList"],
])("reads a long list indented by %j in pieces, with every item on its own line", (indent, tail) => {
  const items = Array.from({ length: 3000 }, (_, n) => `${indent}- metadata:\n${indent}    name: job-${n}`);
  const { uses, problems } = readManifest(`---\napiVersion: batch/v1\nitems:\n${items.join("\n")}${tail}`);
  expect(problems).toEqual([]);
  expect(uses.map(({ object, line }) => `${object.kind} ${object.name} ${line}`)).toEqual(
    items.map((_, n) => `CronJob job-${n} ${4 + 2 * n}`),
  );
});

it("reads on after a broken document", () => {
  expect(readManifest(`a: [\n---\n${CRON}`)).toMatchObject({ problems: [{}], uses: [{ line: 3 }] });
});

it("takes a value of any shape under any key that a reader looks for", () => {
  const key = fc.constantFrom(
    ..."spec metadata containers command args image volumes featureGates extraArgs apiServer data rules expr targets templating list labels tolerations key enabled name items constructor __proto__".split(
      " ",
    ),
  );
  const values = ["kubelet", "sh", "-c", "--feature-gates", "expr: [", "KUBELET_A='", null];
  const kinds = fc.constantFrom("Pod", "ConfigMap", "PersistentVolume", "KubeSchedulerConfiguration");
  fc.assert(
    fc.property(
      fc.object({ key, values: [fc.constantFrom(...values)], maxDepth: 4 }),
      kinds,
      (body, kind) => {
        const apiVersion = kind.startsWith("Kube") ? "kubeadm.k8s.io/v1" : "v1";
        const text = JSON.stringify({ ...body, apiVersion, kind }, null, 1);
        const { objects, uses } = readManifest(text);
        expect(objects).toBe(1);
        expect(text.split("\n")[uses[0].line - 1]).toContain("apiVersion");
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
