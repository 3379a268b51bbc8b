import { expect, it } from "vitest";
import { checkInventory } from "../../../src/features/check/check.js";
import { toJson } from "../../../src/features/check/json.js";
import { checkReport } from "../../../src/features/check/reply.js";
import { toSarif } from "../../../src/features/check/sarif.js";
import { nextMinor } from "../../../src/model/minors.js";
import { textOf } from "../../support/lifecycle-catalog.js";
import { catalog } from "./history.js";

/** `typed` is `type name owner`, or `gate name=value`. */
function use(typed, rest = {}) {
  const [subject, value] = typed.split("=");
  const [type, name, owner] = subject.split(" ");
  return { subject: { type, name, owner }, value, evidence: "test", ...rest };
}

const resultOf = (uses, target, rest = {}) =>
  checkInventory(catalog, { uses, objects: 1, unseen: [], ...rest }, { to: target });

it.each([
  [
    "api batch/v1 CronJob",
    "1.20",
    "unsupported",
    "only available from 1.21, so the API server will refuse it",
  ],
  ["api networking.k8s.io/v1alpha1 ClusterCIDR", "1.29", "removed", "removed in 1.29"],
  ["config kubeadm.k8s.io/v1beta2 ClusterConfiguration", "1.27", "removed", "will refuse this file"],
  ["flag --cloud-provider kube-apiserver", "1.29", "removed", "kube-apiserver will not start"],
  [
    "flag --insecure-port kube-apiserver",
    "1.23",
    "deprecated",
    "does nothing from 1.20, to be removed in 1.24",
  ],
  ["flag --loud-drain kubelet", "1.31", "removed", "(release notes). No replacement is known"],
  ["flag --late-drain kubelet", "1.32", "deprecated", "removal announced for 1.31"],
  ["flag --last-drain kubelet", "1.33", "removed", "due for removal in 1.33"],
  ["gate QuietDrain=true", "1.21", "unsupported", "only available from 1.22"],
  ["gate QuietDrain=false", "1.26", "unsupported", "locked to true from 1.25"],
  ["gate QuietDrain=true", "1.27", "removed", "will not start"],
  ["plugin glusterfs volume", "1.26", "removed", "the volume will not mount"],
  [
    "metric drain_wait_seconds_bucket",
    "1.25",
    "removed",
    "silently match no series (tested on real builds). Use drain_seconds.",
  ],
])("finds %s at %s %s", (typed, target, status, words) => {
  const { verdict, findings } = toJson(resultOf([use(typed)], target));
  expect(findings).toMatchObject([
    { type: typed.split(" ")[0], status, message: expect.stringContaining(words) },
  ]);
  expect(verdict).toBe(status === "deprecated" ? "clear" : "removed");
});

it.each([
  ["api batch.example.com/v1beta1 CronJob", "1.25"],
  ["api example.com/v1alpha1 ClusterCIDR", "1.29"],
  ["flag --cloud-provider kubelet", "1.30"],
  ["flag --insecure-port kubelet", "1.30"],
  ["flag --slow-start kubelet", "1.25"],
  ["gate QuietDrain=true", "1.26"],
  ["gate QuietDrain=false", "1.24"],
  ["metric drain_wait_seconds", "1.21"],
  ["metric http_requests_total", "1.25"],
  ["flag --loud-drain cloud-controller-manager", "1.31"],
])("has nothing against %s at %s", (typed, target) => {
  expect(resultOf([use(typed)], target)).toMatchObject({ verdict: "clear", findings: [] });
});

it.each([
  ["flag --slow-start kubelet", "may be gone"],
  ["api batch/v3alpha1 CronJob", "No source knows"],
])("gives no all-clear where the sources cannot tell of %s", (typed, words) => {
  const result = resultOf([use(typed)], "1.27");
  expect([result.verdict, textOf(checkReport(result).blocks)]).toEqual([
    "unjudged",
    expect.stringContaining(words),
  ]);
});

it("passes over a tolerated taint whose successor is tolerated too", () => {
  const tolerating = (role, name) =>
    use(`label node-role.kubernetes.io/${role}`, { evidence: "toleration", object: { kind: "Pod", name } });
  const uses = [
    tolerating("master", "both"),
    tolerating("control-plane", "both"),
    tolerating("master", "old"),
  ];
  expect(toJson(resultOf(uses, "1.25")).findings).toMatchObject([{ name: "old" }]);
});

it("finds nodes that the target leaves behind", () => {
  const nodes = [
    { name: "old", version: "v1.22.17-eks-1" },
    { name: "new", version: "v1.25.1" },
  ];
  expect(toJson(resultOf([], "1.27", { nodes })).findings).toMatchObject([
    { type: "skew", name: "old", status: "unsupported", breaksIn: "1.25" },
  ]);
});

it("says in an all-clear what was looked at, and how far the sources reach", () => {
  expect(textOf(checkReport(resultOf([], "1.27")).blocks)).toMatch(
    /API versions.*flags.* \(tables up to 1\.30\); fields \(notes only\)\. Release notes are read up to 1\.32/,
  );
});

it("writes SARIF with a rule, a level and a place in the repository for each result", () => {
  const uses = [
    use("flag --insecure-port kube-apiserver", { file: "./my nodes/a.env", line: 3 }),
    use("gate QuietDrain=false", { object: { kind: "Pod", namespace: "b", name: "[c]" } }),
  ];
  const problems = [{ file: "d.yaml", message: "Unreadable." }];
  const [{ tool, results }] = toSarif(resultOf(uses, "1.25", { problems })).runs;
  expect(results.map(({ ruleId }) => ruleId)).toEqual(tool.driver.rules.map(({ id }) => id));
  expect(results.map(({ level, locations: [{ physicalLocation }] }) => [level, physicalLocation])).toEqual([
    ["error", { artifactLocation: { uri: "my%20nodes/a.env" }, region: { startLine: 3 } }],
    ["error", { artifactLocation: { uri: "cluster/b/Pod/%5Bc%5D" }, region: { startLine: 1 } }],
    ["error", { artifactLocation: { uri: "d.yaml" }, region: { startLine: 1 } }],
  ]);
  expect(results[1].message.text).toContain("b/\\[c\\]");
});

it("trusts a note's deprecation of a flag only until a later build takes it without a warning", () => {
  expect(resultOf([use("flag --cloud-provider kubelet")], "1.32").findings).toEqual([]);
  expect(resultOf([use("flag --config kubelet")], "1.32").findings).toMatchObject([{ status: "deprecated" }]);
});

it("says in the first line that no table covers the target, where an alpha API is at risk", () => {
  const alpha = use("api batch/v3alpha1 CronJob");
  const target = nextMinor(resultOf([], "1.25").coverage.api);
  const result = resultOf([alpha], target);
  expect(toJson(result)).toMatchObject({ verdict: "clear", findings: [{ status: "at-risk" }] });
  expect(checkReport(result).summary).toMatch(/1 at risk.*the API tables end at/);
});
