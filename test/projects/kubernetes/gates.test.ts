import { expect, it } from "vitest";
import { InputError } from "../../../src/base/errors.js";
import { readHistory } from "../../../src/projects/kubernetes/history.js";
import { branchGateLists, gateList } from "../../../src/projects/kubernetes/tables/feature-gates.js";
import { GATE_LISTING, gatePages } from "../../../src/projects/kubernetes/tables/gate-pages.js";
import { upgradeFacts } from "../../../src/store/migrations/008-format-1.js";

const PAGE = `---
title: QuietDrain
stages:
  - stage: alpha 
    defaultValue: false
    fromVersion: "1.24"
  - stage: beta
    defaultValue: true
    fromVersion: "1.25.0"
    toVersion: "1.25.3"
  - stage: beta
    defaultValue: false
    fromVersion: "1.25.4"
  - stage: stable
    fromVersion: "1.27"
    toVersion: "1.28"
removed: true
--- 
Drains a {{< glossary_tooltip text="node" term_id="node" >}}
without [noise](/docs/noise/).
`;

const files = ["index.md", "quiet-drain.md"].map((name) => ({ listing: GATE_LISTING, name, digest: "a1" }));
const [, page, ...others] = gatePages({ files });
const steps = ({ events }) => events.map(({ version, step, onByDefault }) => [version, step, onByDefault]);

it("reads a gate's page under its title, with a change in a patch and its removal", () => {
  expect(others).toEqual([]);
  const { facts } = page.read(`\uFEFF${PAGE.replaceAll("\n", "\r\n")}`, {});
  expect(steps(facts)).toEqual([
    ["1.24", "alpha", false],
    ["1.25", "beta", true],
    ["1.25.4", "default", false],
    ["1.27", "stable", true],
    ["1.29", "removed", undefined],
  ]);
  expect(facts.gateDescriptions).toMatchObject([
    { gate: "QuietDrain", text: "Drains a node without [noise](https://kubernetes.io/docs/noise/)." },
  ]);
});

it("refuses a page that is cut short", () => {
  expect(() => page.read(PAGE.slice(0, 120), {})).toThrow(InputError);
});

it("names a listed gate as users type it, and takes the last of two entries for one version", () => {
  const spec = (on) => `  - { version: "1.30", preRelease: Beta, default: ${on}, lockToDefault: false }\n`;
  const { facts } = gateList("1.36").read(
    `- name: CPUCFSQuotaPeriod\n  versionedSpecs:\n${spec(false)}${spec(true)}`,
    {},
  );
  expect(facts.events).toMatchObject([
    { subject: { name: "CustomCPUCFSQuotaPeriod" }, onByDefault: true, knownThrough: "1.36" },
  ]);
});

it("asks for the branches from the table's end on", () => {
  const events = readHistory("[gate] through 1.36\nKite: 1.28 alpha off");
  const lists = branchGateLists({ events, minors: ["1.37", "1.36", "1.35", "1.4"] });
  expect(lists.map(({ url }) => /release-[\d.]+/.exec(url)[0])).toEqual(["release-1.37", "release-1.36"]);
});

it("turns the tables of the first format into events", () => {
  const url = "https://example.com";
  const facts = upgradeFacts({
    apiRows: [
      { table: "guide", url, apiVersion: "toys/v1beta1", kind: "Kite", removedIn: "1.30", replacements: [] },
    ],
    featureGates: [
      { name: "Kite", url, stages: [{ version: "1.31", stage: "GA", onByDefault: true, locked: true }] },
    ],
  });
  expect(Object.keys(facts)).toEqual(["events"]);
  expect(steps(facts)).toEqual([
    ["1.30", "removed", undefined],
    ["1.31", "stable", true],
  ]);
});
