import { expect, it } from "vitest";
import { gateFlips, historyOf } from "../../../src/features/timeline/history.js";
import { historyTimeline } from "../../../src/features/timeline/reply.js";
import { upgradeReport } from "../../../src/features/upgrade/report.js";
import { routeOf } from "../../../src/features/upgrade/route.js";
import { catalogOf } from "../../support/catalog.js";
import { textOf } from "../../support/lifecycle-catalog.js";
import { tables } from "../../support/lifecycle-tables.js";

const told = (...notes) =>
  catalogOf(
    notes.map(([minor, text], position) => ({ version: `${minor}.0`, prs: [position + 1], text })),
    tables,
  );
const stages = (catalog, name) =>
  historyOf(catalog, name).milestones.map(({ version, stage }) => `${version} ${stage}`);

it("gives a gate's net change of default in each release", () => {
  const catalog = told(
    ["1.40", "Promoted the `FastSweep` feature gate to beta, enabling it by default."],
    ["1.41", "Disabled `FastSweep` feature gate due to throttling."],
    ["1.42", "The `FastSweep` feature gate is enabled by default."],
    ["1.42", "Fixed a leak. The `FastSweep` feature gate is still disabled by default."],
    ["1.43", "Promoted the `SlowSweep` feature gate to beta, enabled by default."],
    ["1.43", "Disabled the `SlowSweep` feature gate by default because of late bugs."],
  );
  const flips = gateFlips(catalog).filter(({ name }) => name.endsWith("Sweep"));
  expect(flips.map(({ name, version, onByDefault }) => `${name} ${version} ${onByDefault}`)).toEqual([
    "FastSweep 1.40 true",
    "FastSweep 1.41 false",
    "FastSweep 1.42 true",
  ]);
});

it("follows names through renames, lists and reprieves", () => {
  const catalog = told(
    [
      "1.40",
      "Rename metric `old_count_total` to `new_count_total`. The `old_count_total` metric is deprecated.",
    ],
    ["1.40", "Deprecated metrics: `slow_wait_micros` -> `slow_wait_seconds`"],
    ["1.40", "The `--keep-logs` flag is deprecated."],
    [
      "1.42",
      "The following metrics are removed:\n- With replacements:\n  - `old_count_total` -> `new_count_total`",
    ],
    ["1.42", "The `--keep-logs` flag is no longer marked deprecated."],
    ["1.43", "The following flags are also removed along with the shim `--shim-dir`, `--shim-port`."],
  );
  expect(stages(catalog, "old_count_total")).toEqual(["1.40 deprecated", "1.42 removed"]);
  expect(stages(catalog, "slow_wait_seconds")).toEqual([]);
  expect(stages(catalog, "--keep-logs")).toEqual(["1.40 deprecated", "1.42 no longer deprecated"]);
  expect(stages(catalog, "--shim-port")).toEqual(["1.43 removed"]);
});

it("claims no more in a flag's headline than its notes say", () => {
  const catalog = told(
    ["1.30", "The kubelet now enforces `--most-pods` on admission."],
    ["1.40", "Added a `--most-pods` flag to the load tester."],
    ["1.41", "kube-apiserver: removed the `--kubelet-region` flag."],
  );
  const headline = (name) => textOf(historyTimeline(catalog, historyOf(catalog, name)).slice(0, 1)).trim();
  expect(headline("--most-pods")).toBe("Flag `--most-pods` in the release notes:");
  expect(headline("--kubelet-region")).toBe("Flag `--kubelet-region` of kube-apiserver: removed in 1.41.");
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
