import { expect, it } from "vitest";
import { overview } from "../../../src/features/home/overview.js";
import type { Change } from "../../../src/model/note.js";
import { cveEntries } from "../../../src/reply/cves.js";
import { alertOn } from "../../support/alert.js";
import { catalog, NOW, textOf } from "../../support/lifecycle-catalog.js";
import { storyOf } from "./story.js";

const told = (question: string) => storyOf(catalog, question);

it.each([
  [
    'no matches for kind "CronJob" in version "batch/v1beta1"',
    /removed in 1.25 .* Use `batch\/v1`, available since 1.21/,
  ],
  ["are cron jobs deprecated?", /Earlier notes \(#2\) forecast another version/],
  ["is PSP removed", /removed in 1.25 .* Pod Security Admission/],
  ["PodSecurityPolicy", /removed in 1.25/],
  ["audit.k8s.io/v1beta1", /removed in 1.24 \(according to pluto\)/],
  ["QuietDrain", /beta since 1.24, off by default since 1.25/],
  ["is quiet drain beta yet", /1.23 alpha, off by default/],
  ["drain_wait_seconds is missing", /1.23 added.*1.24 deprecated.*1.25 removed/s],
  ["kubelet –loud-drain", /deprecated in 1.25, removal planned for 1.26/],
])("tells the story behind: %s", (question, story) => expect(told(question)).toMatch(story));

it.each([
  "was the policy removed",
  "is the LoudDrain gate beta",
  "batch/v1beta1 NightJob removed?",
  "rsync --loud-drain hangs",
  "cronjob timezone removed?",
  // Named only as the replacement of a deprecated metric.
  "drain_duration_total_seconds",
])("has no story for: %s", (question) => expect(told(question)).toBe(""));

const clusters = [
  { name: "dev", version: "1.25.1" },
  { name: "eu", version: "1.23.4" },
  { name: "us", version: "1.23.9" },
  { name: "old", version: "1.22" },
];
const alert = (pr: number) =>
  textOf(alertOn(catalog, catalog.changes.find(({ prs }) => prs.includes(pr)) as Change, clusters));

it("says how far each group of clusters is from a removal, by the guide's date", () => {
  expect(alert(2)).toContain("removed in 1.25, not 1.24 as the note says");
  expect(alert(2)).toContain("eu, us (1.23): the removal is 2 upgrades away");
  expect(alert(2)).toContain("dev (1.25): the removal already applies");
  expect(alert(5)).toMatch(/Deprecated in 1.24.*removed in 1.25 \(#6\)/s);
});

it("names the patch that each cluster needs for a CVE in the feed alone", () => {
  const text = textOf(cveEntries(catalog, "CVE-2022-0001", clusters));
  expect(text).toContain("eu (1.23.4): move to 1.23.9");
  expect(text).toContain("us (1.23.9): has the fix");
  expect(text).toContain("old (1.22): no fix is listed for 1.22");
});

it("does not take another program's version for a Kubernetes patch", () => {
  const text = textOf(cveEntries(catalog, "CVE-2022-0002", clusters));
  expect(text).toContain("Fixed in token-addon >= 1.24.1");
  expect(text).not.toContain("eu (");
});

it("gives an overview of releases, support and next removals", () => {
  expect(textOf(overview(catalog, NOW))).toMatch(
    /1.25.0 · 1.24.0 · 1.23.4.*2023-10-28.*Next removals.*--loud-drain/s,
  );
});
