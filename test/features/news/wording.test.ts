import { describe, expect, it } from "vitest";
import { renderText } from "../../../src/adapters/terminal/render.js";
import { analyzeNote } from "../../../src/derive/english/analyze.js";
import { highlightsOf } from "../../../src/features/highlights/highlights.js";
import { highlightsReply } from "../../../src/features/highlights/reply.js";
import { upgradeReport } from "../../../src/features/upgrade/report.js";
import { replacementAt } from "../../../src/model/replacement.js";
import { stateAt } from "../../../src/model/timeline.js";
import { endingsIn } from "../../../src/notifications/alert/events.js";
import { graduationsIn } from "../../../src/notifications/graduations.js";
import { history } from "../../../src/projects/kubernetes/history.js";
import { endingOf, gistOf } from "../../../src/reply/gist.js";
import { plainText } from "../../../src/reply/reply.js";
import { catalogOf, corpusCatalog } from "../../support/catalog.js";
import { corpus } from "../../support/corpus.js";

const withNote = (text, events = [], more = {}) =>
  catalogOf([{ version: "1.50.0", prs: [1], text, ...more }], { events });
const changeOf = (text, more = {}) => withNote(text, [], more).changes[0];
const shipped = { source: { type: "binary", shipped: true }, knownThrough: "1.55" };

describe("a deprecation that a table shows late", () => {
  it("is no news in the minor that first marks it, and dates from its announcement", () => {
    const catalog = catalogOf([{ version: "1.23.0", prs: [1], text: "FlexVolume is deprecated." }], {
      events: history().events.filter(({ subject }) => subject.owner === "volume"),
    });
    expect(endingsIn(catalog, "1.32.0")).toEqual([]);
    const flexVolume = { type: "plugin", name: "flexVolume", owner: "volume" };
    expect(stateAt(catalog, flexVolume, "1.24").deprecated.version).toBe("1.23");
  });
});

describe("a metric's replacement", () => {
  const subject = { type: "metric", name: "tide_level_count" };

  it("is known from a rename, where the table has the old name only as deprecated", () => {
    const catalog = withNote("Renamed metric `tide_level_count` to `tide_level_total`.", [
      { subject, step: "deprecated", version: "1.50", ...shipped },
    ]);
    expect(replacementAt(catalog, subject, "1.50").name).toBe("tide_level_total");
    expect(stateAt(catalog, subject, "1.50").removed).toBeUndefined();
  });

  it.each([
    "Deprecated `tide_level_count` and replaced it with `tide_level_total` metric.",
    "Replaced `tide_level_count` with `tide_level_total` metric.",
    "Removed the `tide_low_count` and `tide_level_count` metrics in favor of `tide_level_total`.",
    "Removed the following metrics:\n- wind_speed_count replaced by wind_speed_total\n- tide_level_count replaced by tide_level_total",
  ])("is read from %j", (text) => {
    expect(replacementAt(withNote(text), subject, "1.50").name).toBe("tide_level_total");
  });
});

describe("what goes", () => {
  it.each([
    ["Disabled `harbour` volume plugin by default, with no option to turn it back on.", "removal"],
    ["Disabled the `harbour` volume plugin by default.", "deprecation"],
  ])("%j is a %s", (text, alert) => {
    expect(changeOf(text).alerts).toEqual([alert]);
  });

  it("a gate that starts as stable is no graduation", () => {
    const gate = { type: "gate", name: "AllowOldMoorings" };
    const events = [{ subject: gate, step: "stable", version: "1.50", onByDefault: true, ...shipped }];
    expect(graduationsIn(withNote("Fixed a leak.", events), "1.50")).toEqual([]);
  });

  it.each([
    ["Fully removed `DockHookContext.StopCh`.", "developers"],
    ["Renamed `Berth` to `BerthState`, which may break custom scheduler plugins.", "developers"],
    ["Removed `SecurityContext.Anchor`.", undefined],
    ["`metav1.LabelSelectors` in API objects are now validated.", undefined],
  ])("%j is for %s", (text, audience) => {
    expect(analyzeNote(text)?.audience).toBe(audience);
  });
});

describe("a short line", () => {
  it("has the whole of what changes and of what to do", () => {
    const change = changeOf(
      "Boats that carry no lights are now denied entry by the harbour, so that none can lie there unseen. This was asked for often.\nACTION REQUIRED: before the upgrade, ensure that each boat has lights.",
      { actionRequired: true },
    );
    expect(plainText(gistOf(change, 60))).toBe(
      "Boats that carry no lights are now denied entry by the harbour, so that none can lie there unseen. Before the upgrade, ensure that each boat has lights.",
    );
  });

  it.each([
    ["Added swap support for cgroup v2.", "It has limits.", "Support for cgroup v1 is removed."],
    ["Changed the debug profile from `old` to `new`.", "", "The `old` profile will be removed in v1.53."],
    ["Added `spec.berth`.", "", "`spec.dock` was deprecated in favor of this field."],
  ])("keeps %j, without which the rest misleads", (opening, aside, ending) => {
    const change = changeOf([opening, aside, ending].join(" "));
    expect(plainText(endingOf(change, 40))).toBe(`${opening} ${ending}`.replaceAll("`", ""));
  });
});

it("a runbook leaves out a change whose gate a patch turned off again", () => {
  const gateAt = (onByDefault) => [
    {
      subject: { type: "gate", name: "BerthChecks" },
      step: "beta",
      version: "1.50",
      onByDefault,
      ...shipped,
    },
  ];
  const isListed = (onByDefault, to) =>
    upgradeReport(
      withNote(
        "Admission now validates the berth of a pod. This change is introduced with a new feature gate `BerthChecks` that's enabled by default.",
        gateAt(onByDefault),
      ),
      { from: "1.49", to, hops: ["1.50"] },
    ).items.some(({ category }) => category === "behaviour");
  expect([isListed(true, "1.50"), isListed(false, "1.50"), isListed(false, "1.50.0")]).toEqual([
    true,
    false,
    true,
  ]);
});

it.skipIf(!corpus)("what's new in 1.36 files its removals and its deprecation", async () => {
  const catalog = await corpusCatalog();
  const reply = highlightsReply(catalog, highlightsOf(catalog, "1.36"), undefined);
  const lead = renderText({ ...reply, thread: [] });
  expect(lead).toMatch(/\nRemoved\n.*git-repo.*Portworx.*\nDeprecated\n.*spec\.externalIPs/s);
  expect(lead).not.toMatch(/AllowServiceExternalIPs|AllowlistEntry/);
});
