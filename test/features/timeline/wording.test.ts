import { expect, it } from "vitest";
import { upgradeReport } from "../../../src/features/upgrade/report.js";
import { routeOf } from "../../../src/features/upgrade/route.js";
import { subjectsNamed } from "../../../src/model/timeline.js";
import { timelineOf } from "../../../src/reply/timeline.js";
import { alertOn } from "../../support/alert.js";
import { catalogOf } from "../../support/catalog.js";
import { textOf } from "../../support/lifecycle-catalog.js";
import { tables } from "../../support/lifecycle-tables.js";

const told = (...notes) =>
  catalogOf(
    notes.map(([minor, text], position) => ({ version: `${minor}.0`, prs: [position + 1], text })),
    tables,
  );
const story = (catalog, name) => textOf(timelineOf(catalog, subjectsNamed(catalog, name)).blocks);

it("gives a gate's net change of default in each release", () => {
  const catalog = told(
    ["1.39", "The first release."],
    ["1.40", "Promoted the `FastSweep` feature gate to beta, enabling it by default."],
    ["1.41", "Disabled `FastSweep` feature gate due to throttling."],
    ["1.42", "The `FastSweep` feature gate is enabled by default."],
    ["1.42", "Fixed a leak. The `FastSweep` feature gate is still disabled by default."],
    ["1.43", "Promoted the `SlowSweep` feature gate to beta, enabled by default."],
    ["1.43", "Disabled the `SlowSweep` feature gate by default because of late bugs."],
  );
  const flips = upgradeReport(catalog, routeOf(catalog, "1.39", "1.43")).items.filter(({ flip }) => flip);
  expect(flips.map(({ hop, flip }) => `${flip.subject.name} ${hop} ${flip.onByDefault}`)).toEqual([
    "FastSweep 1.40 true",
    "FastSweep 1.41 false",
    "FastSweep 1.42 true",
  ]);
});

it("labels a forecast as one, in a timeline and in an alert, until upstream moves or keeps it", () => {
  const announced = ["1.38", "The kubelet flag `--slow-start` is removed in v1.40."];
  const alert = (catalog) =>
    textOf(alertOn(catalog, catalog.changes.at(-1), [{ name: "prod", version: "1.38" }]));
  expect(story(told(announced), "--slow-start")).toContain(
    "kubelet flag `--slow-start`: removal planned for 1.40.",
  );
  expect(alert(told(announced))).toMatch(
    /Deprecated in 1.38.*removal planned for 1.40.*the planned removal is 2 upgrades away/s,
  );

  const moved = told(announced, ["1.39", "The kubelet flag `--slow-start` will now be removed in v1.42."]);
  expect(story(moved, "--slow-start")).toMatch(
    /removal planned for 1.42.*Earlier notes \(#1\) forecast another version/s,
  );
  expect(alert(moved)).toContain("removal planned for 1.42, not 1.40 as the note says (#2)");

  const lapsed = told(announced, ["1.41", "Nothing of note."]);
  expect(story(lapsed, "--slow-start")).toContain("removal was planned for 1.40, and no source confirms it");
  expect(alert(told(announced, ["1.41", "Removed the kubelet flag `--slow-start`."]))).toContain(
    "removed in 1.41",
  );
});

it("claims no more in a flag's headline than its notes say", () => {
  const catalog = told(
    ["1.30", "The kubelet now enforces `--most-pods` on admission."],
    ["1.40", "Added a `--most-pods` flag to the load tester."],
    ["1.41", "kube-apiserver: removed the `--kubelet-region` flag."],
  );
  const headline = (name) => story(catalog, name).split("\n")[0];
  expect(headline("--most-pods")).toBe("Flag `--most-pods` in the release notes:");
  expect(headline("--kubelet-region")).toBe("kube-apiserver flag `--kubelet-region`: removed in 1.41.");
});

it("lists what another project files as a change", () => {
  const project = { name: "widget", title: "widget", groupNoun: "area" };
  const catalog = catalogOf(
    [
      { version: "2.0.0", text: "Ranges are now open on the left.", kinds: ["change"] },
      { version: "1.0.0", text: "First." },
    ],
    {},
    project,
  );
  expect(upgradeReport(catalog, routeOf(catalog, "1.0", "2.0")).items).toMatchObject([
    { category: "behaviour" },
  ]);
});
