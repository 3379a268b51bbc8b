import { expect, it } from "vitest";
import { compareGates } from "../../../scripts/eval/gates.js";
import { comingsAndGoings, marked, plans, sectionText } from "../../../scripts/history/rows/steps.js";
import { mergeEvidence } from "../../../src/derive/evidence.js";
import { stateAfter } from "../../../src/model/timeline.js";
import { history, readHistory } from "../../../src/projects/kubernetes/history.js";
import { catalogOf } from "../../support/catalog.js";

const seen = (values) => Object.entries(values).map(([version, value]) => ({ version, value }));

it("reads back what the script writes, with a span where no build was asked", () => {
  const steps = [
    ...comingsAndGoings(seen({ "1.24": true, "1.25": true, "1.29": false })),
    ...marked("deprecated", seen({ "1.24": false, "1.25": true })),
    ...plans("removed", seen({ "1.24": undefined, "1.25": "1.27" })),
  ];
  const text = sectionText("flag", "1.29", [{ name: "--tail", owner: "kubelet", steps }]);
  expect(readHistory(text.replaceAll("\n", "\r\n"))).toMatchObject([
    { subject: { type: "flag", name: "--tail", owner: "kubelet" }, step: "added", earliest: "1.0" },
    { step: "deprecated", version: "1.25", earliest: undefined, knownThrough: "1.29" },
    { step: "removed", version: "1.27", forecast: true },
    { step: "removed", version: "1.29", earliest: "1.26", forecast: undefined },
  ]);
  expect(readHistory(text, "1.25").at(-1)).toMatchObject({ version: "1.27", knownThrough: "1.25" });
  expect(() => readHistory(text.replace("1.25 deprecated", "soon"))).toThrow(/--tail/);
});

const events = mergeEvidence(history().events, []);

it.each([
  ["DynamicResourceAllocation", "1.33", { stage: "beta", onByDefault: false }],
  ["DynamicResourceAllocation", "1.34", { stage: "stable", onByDefault: true, locked: false }],
  ["ValidatingAdmissionPolicy", "1.31", { stage: "stable", locked: true }],
  ["DynamicKubeletConfig", "1.25", { exists: true, stage: "deprecated", onByDefault: false }],
  ["DynamicKubeletConfig", "1.26", { exists: false }],
  ["MaxUnavailableStatefulSet", "1.35.3", { stage: "beta", onByDefault: true }],
  ["MaxUnavailableStatefulSet", "1.35.4", { stage: "beta", onByDefault: false }],
  ["--cloud-provider kube-apiserver", "1.33", { exists: false }],
  ["--cloud-provider kubelet", "1.34", { exists: true, certainty: "sure" }],
  ["--logtostderr kubelet", "1.26", { exists: false, certainty: "sure" }],
  ["gcp auth", "1.25", { exists: true }],
  ["photonPersistentDisk volume", "1.30", { exists: false }],
  ["awsElasticBlockStore volume", "1.34", { exists: true, stage: "deprecated" }],
  ["resource.k8s.io/v1beta1 ResourceClaim", "1.37", { exists: true, next: { version: "1.38" } }],
])("knows %s in %s", (named, version, state) => {
  const own = events.filter(({ subject }) => `${subject.name} ${subject.owner ?? ""}`.trim() === named);
  expect(stateAfter(own, version)).toMatchObject(state);
});

it("tells a gate as the table has it, and notices when it does not", () => {
  const table = history().events.filter(({ subject }) => subject.name.startsWith("Node"));
  const note = { version: "1.30.0", text: "The `NodeSwap` feature gate is removed." };
  const catalog = catalogOf([note], { events: table });
  expect(compareGates(catalog, table).differences).toEqual([]);
  const altered = catalog.events.filter(({ step }) => step !== "stable");
  expect(compareGates({ ...catalog, events: altered }, table).differences).toContainEqual(
    expect.objectContaining({ gate: "NodeSwap", minor: "1.34", table: "stable on locked" }),
  );
});
