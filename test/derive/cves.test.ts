import { expect, it } from "vitest";
import { deriveCves } from "../../src/derive/cves.js";
import { exposureOf, findCve, firstWithAllFixes, openCves, patchToMoveTo } from "../../src/model/exposure.js";
import { cveRangeDocuments } from "../../src/projects/kubernetes/tables/cve-ranges.js";
import { catalogOf } from "../support/catalog.js";

const ID = "CVE-2031-0001";
const advisory = (description, id = ID) => ({ id, title: "A leak", url: "", description });
const record = (fixed, more = {}) => ({
  id: ID,
  source: "a database",
  url: "",
  introduced: "0",
  fixed,
  ...more,
});
const cveFrom = (facts, notes = []) => findCve(catalogOf(notes, facts), ID);
const states = (cve, ...versions) => versions.map((version) => exposureOf(cve, version).state);

it("reads several fixes on a line, and an affected range", () => {
  const text =
    "## Affected Versions\n- kubelet v1.41.0 - v1.42.1\n## Fixed Versions\n- kubelet v1.41.3, v1.42.2";
  const cve = cveFrom({ advisories: [advisory(text)] });
  expect(states(cve, "1.40.1", "1.42.1", "1.42.2", "1.43.0")).toEqual(["older", "behind", "fixed", "newer"]);
});

it("reads a list of fixes that a sentence introduces and links follow", () => {
  const text =
    "#### Fixed Versions\nThese have the fix:\n- kubelet master - by #1\n- kubelet v1.42.2 - https://example.com/2\n- v1.41.3\n### Detection\nRun v9.9.9";
  expect(cveFrom({ advisories: [advisory(text)] }).fixed).toEqual(["1.42.2", "1.41.3"]);
});

it("takes a bare version of a branch long gone for another program's", () => {
  const releases = new Map([["1.11.0", { version: "1.11.0", date: "2018-06-27" }]]);
  const [cve] = deriveCves([], { advisories: [advisory("## Fixed Versions\n- v1.11.5")] }, releases);
  expect(cve).toMatchObject({ fixes: "elsewhere", fixed: [], fixedElsewhere: ["v1.11.5"] });
});

it("lets the changelog's fixes win over a database's", () => {
  const notes = [{ version: "1.42.2", text: `### ${ID}: A leak\n\n**Fixed Versions**:\n- kubelet v1.42.2` }];
  const cve = cveFrom({ vulnerabilities: [record(["1.42.1", "1.41.9"])] }, notes);
  expect(cve.fixed).toEqual(["1.42.2"]);
  expect(states(cve, "1.42.1", "1.41.9")).toEqual(["behind", "branch-unfixed"]);
});

it("takes the title from whichever database has one", () => {
  const vulnerabilities = [record(["1.42.2"]), record(["1.42.2"], { title: "A leak" })];
  expect(cveFrom({ vulnerabilities }).title).toBe("A leak");
});

it("takes the later fix and the wider range where two databases differ", () => {
  const vulnerabilities = [record(["1.42.2"]), record(["1.42.3"], { introduced: "1.42.0" })];
  expect(states(cveFrom({ vulnerabilities }), "1.42.2", "1.40.0")).toEqual(["behind", "branch-unfixed"]);
});

it.each([
  ["CVSS Rating: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H", "High (8.8)"],
  ["This was rated **Low**.", "Low"],
  ["CVSS Rating: Medium (5.5) CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H", "Medium (5.5)"],
  ["CVSS:3.1/AV:Q", undefined],
])("rates %s", (text, severity) => {
  expect(cveFrom({ advisories: [advisory(text)] }).severity).toBe(severity);
});

it("counts as open only the project's own CVEs, gravest first, and finds the patch to move to", () => {
  const grave = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H";
  const catalog = catalogOf([{ version: "1.41.9", text: "Updated a library for CVE-2031-0009." }], {
    vulnerabilities: [
      record(["1.41.5", "1.42.1"], { id: "CVE-2031-0002" }),
      record(["1.41.3"], { vector: grave }),
      record(["1.42.4"], { id: "CVE-2031-0003" }),
      record(["1.42.6"], { id: "CVE-2031-0004", introduced: "1.42.0" }),
      record([], { id: "CVE-2031-0005" }),
      record(["1.41.7"], { id: "CVE-2031-0006", software: "a-driver" }),
    ],
  });
  const open = (version) => openCves(catalog, version).map(({ cve }) => Number(cve.id.slice(-4)));
  expect(open("1.41.2")).toEqual([1, 3, 2, 5]);
  expect(open("1.41.3")).toEqual([3, 2, 5]);
  expect(["1.41.2", "1.41.5", "1.42.6"].map((at) => patchToMoveTo(catalog, at))).toEqual([
    "1.41.5",
    "1.42.6",
    undefined,
  ]);
  expect(firstWithAllFixes(catalog, "1.41.2")).toBe("1.42.6");
});

const osvBlock = (name, events) =>
  `\`\`\`json osv\n${JSON.stringify({ id: ID, affected: [{ package: { name, ecosystem: "Kubernetes" }, ranges: [{ events }] }] })}\n\`\`\``;

it.each([
  "#### Affected Versions\n- kubelet: v1.41.0 < v1.41.3\n- kubelet: v1.42.0 < v1.42.2",
  `#### Affected Versions\n- kubelet v1.41.0 and later\n#### Details\n${osvBlock("kubelet", [{ fixed: "v1.41.3" }, { fixed: "v1.42.2" }])}`,
  "#### Affected Versions\n- v1.41.0 - v1.42.1\n### Mitigation\nUpgrade the kubelet to v1.41.3, v1.42.2, or any later version.",
  "**Affected versions:**\n* v1.41.0-1.41.2, resolved in v1.41.3\n* v1.42.0-1.42.1 (fixed in [v1.42.2](https://a.test))",
])("finds the fixes without a Fixed Versions heading in %j", (text) => {
  const cve = cveFrom({ advisories: [advisory(text)] });
  expect(cve.fixed).toEqual(["1.42.2", "1.41.3"]);
  expect(states(cve, "1.40.9", "1.41.2", "1.42.2")).toEqual(["older", "behind", "fixed"]);
});

it.each([
  ["A leak", "#### Affected Versions\n- ingress-nginx: < v1.42.2"],
  ["A leak", osvBlock("ingress-nginx", [{ introduced: "0" }, { fixed: "v1.42.2" }])],
  ["ingress-nginx leaks", "#### Affected Versions\n- v1.42.0\n#### Fixed Versions\n- v1.42.2"],
  ["ingress-nginx leaks", "All versions are affected."],
])("does not count an add-on's CVE against Kubernetes: %s, %j", (title, text) => {
  const catalog = catalogOf([], {
    advisories: [{ ...advisory(text), title }],
    vulnerabilities: [record([])],
  });
  expect(findCve(catalog, ID)).toMatchObject({ fixes: "elsewhere", software: "ingress-nginx" });
  expect(openCves(catalog, "1.42.0")).toEqual([]);
});

it.each([
  "### Affected Versions\nAll Kubernetes versions are affected.",
  "This issue affects all known versions of kube-apiserver.",
  "### Fixed Versions\nThere is no fix for this issue at this time.",
])("counts a CVE as open in every version when told %j", (text) => {
  const vulnerabilities = [record([], { introduced: "1.41.0", lastAffected: ["1.41.2"] })];
  const cve = cveFrom({ advisories: [advisory(text)], vulnerabilities });
  expect(states(cve, "1.30.0", "1.41.3", "1.50.0")).toEqual(["unfixed", "unfixed", "unfixed"]);
});

it("invents no fix after the last affected version", () => {
  const [, document] = cveRangeDocuments({
    files: [{ listing: "https://vuln.go.dev/index/modules.json", name: "GO-2031-1.json" }],
  });
  const events = [{ introduced: "1.41.0" }, { last_affected: "1.41.2" }, { last_affected: "1.42.1" }];
  const affected = [{ package: { name: "k8s.io/kubernetes", ecosystem: "Go" }, ranges: [{ events }] }];
  const cve = cveFrom(document.read(JSON.stringify({ id: ID, affected }), {}).facts);
  expect(cve.fixed).toEqual([]);
  expect(states(cve, "1.41.2", "1.41.3", "1.42.1", "1.43.0")).toEqual([
    "unfixed",
    "unknown",
    "unfixed",
    "unknown",
  ]);
});
