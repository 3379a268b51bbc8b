import { expect, it } from "vitest";
import { upgradeSummary } from "../../../src/features/upgrade/checklist.js";
import { upgradeReport } from "../../../src/features/upgrade/report.js";
import { routeOf } from "../../../src/features/upgrade/route.js";
import { readUpgrade } from "../../../src/question/upgrade.js";
import { catalogOf } from "../../support/catalog.js";
import { catalog, textOf } from "../../support/lifecycle-catalog.js";

const itemsOf = (from: string, to: string, sigs: string[] = []) =>
  upgradeReport(catalog, routeOf(catalog, from, to), sigs).items.map(({ category, hop, changes }) =>
    [category, hop, ...changes.flatMap(({ prs }) => prs)].join(" "),
  );
const clusters = [{ name: "prod", version: "1.23.4" }];
function chat(words: string) {
  const asked = readUpgrade(catalog, words, clusters);
  return asked?.from
    ? { ...asked, ...upgradeReport(catalog, routeOf(catalog, asked.from, asked.to), asked.sigs) }
    : asked;
}

it("lists each change once with its hop, most serious first", () => {
  expect(itemsOf("1.23", "1.25")).toEqual([
    "removed-api 1.25 7",
    "removed-api 1.25",
    "removed-api 1.24",
    "action-required 1.24 4",
    "removal 1.24 3",
    "removal 1.25 6",
    "gate-default 1.24",
    "gate-default 1.25 8",
    "deprecation 1.24 5",
    "deprecation 1.25 9",
    "cve 1.24",
  ]);
});

it("leaves out what the start has through a backport, and a fix that the target lacks", () => {
  expect(itemsOf("1.23.3", "1.24")).toContain("removal 1.24 3");
  expect(itemsOf("1.23.4", "1.24")).not.toContain("removal 1.24 3");
  expect(itemsOf("v1.23.17-eks-0a21954", "1.24")).not.toContain("cve 1.24");
  expect(itemsOf("1.23", "1.24.2")).not.toContain("cve 1.24");
  expect(itemsOf("1.23.1", "1.23.9")).toEqual(["removal 1.23 3", "cve 1.23"]);
});

it("narrows by SIG, keeping what concerns everyone", () => {
  expect(itemsOf("1.23", "1.24", ["cli"])).toEqual(["removed-api 1.24", "deprecation 1.24 5", "cve 1.24"]);
});

it("tells what is announced for a minor that is not out", () => {
  expect(itemsOf("1.25", "1.26")).toEqual(["removed-api 1.26", "planned-removal 1.26 9"]);
  expect(chat("1.25 1.26").warnings[0]).toContain("1.26 is not released yet");
});

it.each([
  ["1.25 1.23", /downgrade/],
  ["1.24 1.24", /same version/],
  ["1.24 1.99", /no notes for Kubernetes 1.99/],
  ["1.23 1.25 nod", /no SIG called `nod`/],
])("explains upgrade %s", (words, message) => expect(() => chat(words)).toThrow(message));

it.each([
  ["from 1.23+ to v1.25.2+k3s1", { from: "1.23", to: "1.25.2", isWhole: true }],
  ["1.23→1.25 SIG Node", { from: "1.23", to: "1.25", sigs: ["node"] }],
  ["PROD", { from: "1.23.4", to: "1.24", cluster: clusters[0], isWhole: false }],
  ["prod to 1.25", { from: "1.23.4", to: "1.25" }],
  ["prod 1.24 1.25 all", { from: "1.24", to: "1.25", cluster: clusters[0], isWhole: true }],
  ["", { from: "1.23.4", to: "1.24" }],
  ["1.24", { from: "1.23.4", to: "1.24", cluster: clusters[0] }],
  ["from 1.24", { from: "1.24", to: "1.25", cluster: undefined }],
  ["1.23 1.25 on EKS", { provider: "eks", isWhole: false }],
  ["1.23 1.25 --provider aks --all", { provider: "aks", isWhole: true }],
  ["v1.23.9-gke.100 1.25", { from: "1.23.9", provider: "gke" }],
])("reads upgrade %s", (words, asked) => expect(chat(words)).toMatchObject(asked));

it("asks for versions where it knows no such cluster", () => expect(chat("staging")).toBe("unclear"));

it.each(["fails with an etcd error", "1.23 to 1.24 hangs", "node"])(
  "leaves upgrade %s to search",
  (words) => {
    expect(chat(words)).toBeUndefined();
  },
);

it("works across a major of a project with no tables", () => {
  const notes = [
    { version: "1.9.0", text: "First." },
    { version: "2.0.0", text: "The old loader", kinds: ["removal"] },
  ];
  const other = catalogOf(notes, {}, { name: "kite", title: "Kite", groupNoun: "area" });
  const text = textOf(upgradeSummary(other, upgradeReport(other, routeOf(other, "1.9", "2.0"))).blocks);
  expect(text).toContain("2.0 The old loader");
  expect(text).not.toMatch(/table|end of life/);
});
