import { expect, it } from "vitest";
import { analysesIn } from "../../src/derive/analyses.js";
import { deriveContent, joinReleases } from "../../src/derive/catalog.js";
import { analyzeNote } from "../../src/derive/english/analyze.js";
import { history } from "../../src/projects/kubernetes/history.js";
import { catalogOf } from "../support/catalog.js";

const steps = (text) =>
  (analyzeNote(text)?.statements ?? []).flatMap(({ step, subjects, isPlan }) =>
    isPlan || step === "default" ? [] : subjects.map(({ name }) => `${name} ${step}`),
  );

const told = (...notes) =>
  catalogOf(notes.map(([minor, text], position) => ({ version: `${minor}.0`, prs: [position + 1], text })));
const eventsIn = ({ events }) =>
  events.map(({ subject: { type, owner, name }, step, version, forecast }) =>
    [type, owner, name, step, version, forecast && "(forecast)"].filter(Boolean).join(" "),
  );

it.each([
  "The `--sweep` flag cleans up objects that have been removed from the input.",
  "`kubectl delete --everywhere` is now a known flag.",
  "kubeadm: remove the `--socket-path` flag from the `/etc/flags.env` file.",
  "kubeadm: add the `--socket-path` flag to the etcd manifest.",
  "`kubectl run --vars` no longer supports commas.",
  "The `guess` behavior of the `--region` flag is deprecated.",
  "Flags that can be set in the --settings file are now deprecated.",
  "Removed the `WidgetConfig.legacy` field.",
  "The `WidgetSet` topology field has been removed.",
  "The beta WidgetSet annotations are deprecated.",
  "WidgetDNS: the `proxy` option is deprecated.",
  "This release does not deprecate the v1 WidgetSet API.",
  "The `FastSweep` feature gate will be deprecated in 1.50.",
  "Make `tool run` accept a `--settings` flag and remove the old options.",
  "Reverted a change where `FastSweep` was moved to beta.",
  "Addressed a crash when `--settings` is empty.",
  "Add a `zone` field into the `widget_wait_seconds` metric.",
  "Add --until=ready to kubectl wait.",
  "A new `zone` label has been added to these metrics:\n- `widget_wait_seconds`",
  "Removed the `zone` label from these metrics:\n- `widget_wait_seconds`",
])("dates no step of a name that only stands near the verb: %s", (text) => {
  expect(steps(text)).toEqual([]);
});

it.each([
  ["Remove the `--wipe-all` flag, and make the `--wipe` flag do its work.", ["--wipe-all removed"]],
  ["The `OldConfig` kind has been renamed `NewConfig`.", ["OldConfig removed"]],
  ["The `WidgetStatus` type in the shared ConfigMap is deprecated.", ["WidgetStatus deprecated"]],
  ["The `--old-ttl` flag is marked as deprecated, and is replaced with `--ttl`.", ["--old-ttl deprecated"]],
  ["Additionally, the `widget_wait_seconds` metric is now deprecated.", ["widget_wait_seconds deprecated"]],
  ["Switched off the `FastSweep` feature gate and deprecated it.", ["FastSweep deprecated"]],
  ["Renamed the WidgetSet condition `WidgetsReady` to `WidgetsSettled`.", ["WidgetsReady removed"]],
  [
    "Deprecated the `SlowSweep` feature gate, given that the `FastSweep` feature gate graduated to beta.",
    ["SlowSweep deprecated"],
  ],
  ["Deprecation of WidgetVolume", ["WidgetVolume deprecated"]],
  ["Removed the `--settings` flag from the kubelet.", ["--settings removed"]],
  ["Added a flag (`--batch-size=SIZE`, default 5) to write the output to a file.", ["--batch-size added"]],
  [
    "These metrics are removed:\n- `one_count_total`\n- `short_name`\n- `two_count_total`",
    ["one_count_total removed", "two_count_total removed"],
  ],
])("finds the name that a sentence is about: %s", (text, expected) => {
  expect(steps(text)).toEqual(expected);
});

it.each([
  ["kubelet: removed the `--slow-start` flag.", "flag kubelet --slow-start"],
  [
    "Removed the `--slow-start` flag from kube-proxy, which the kubelet made needless.",
    "flag kube-proxy --slow-start",
  ],
  ["The scheduler starts faster. The `--slow-start` flag is removed.", "flag kube-scheduler --slow-start"],
  ["Removed the `--slow-start` flag for `kubeadm upgrade`.", "flag kubeadm upgrade --slow-start"],
  ["Removed the `--slow-start` flag.", "flag --slow-start"],
  ["The kubelet no longer accepts the `--slow-start` flag.", "flag kubelet --slow-start"],
  ["ACTION REQUIRED: `--slow-start` was dropped from the API server.", "flag kube-apiserver --slow-start"],
  ["Removed the `kubelet_sweeps` metric.", "metric kubelet_sweeps"],
  ["Removed support for `tape` volumes.", "plugin volume tape"],
  ["The `sweepIP` field in the Service spec is removed.", "field Service spec.sweepIP"],
  ["The v1 Broom API is no longer served.", "api Broom v1"],
  ["These feature gates are removed and must leave `--feature-gates`:\n- `FastSweep`", "gate FastSweep"],
  ["The `sweep_wait_seconds` metric has been removed.", "metric sweep_wait_seconds"],
  ["The `sweep.kubernetes.io/pace` annotation is no longer supported.", "label sweep.kubernetes.io/pace"],
  ["Removed the in-tree `tape-deck` volume plugin.", "plugin volume tapeDeck"],
  ["The TapeDrive volume plugin (`kubernetes.io/tape`) was removed.", "plugin volume tape"],
  ["Removed admission plugin `AlwaysSweep`.", "plugin admission AlwaysSweep"],
  ["Removed `Service.Spec.SweepIP`, a field that nothing read.", "field Service spec.sweepIP"],
  ["The pod `status.sweep` field is removed.", "field Pod status.sweep"],
  ["Removed the `SweepPeriod` field of the kubelet config.", "field KubeletConfiguration sweepPeriod"],
  ["The `sweep.k8s.io/v1beta1` API version of Broom is no longer served.", "api Broom sweep.k8s.io/v1beta1"],
  ["Removed the `Broom` resource from the `sweep.k8s.io/v1alpha1` API.", "api Broom sweep.k8s.io/v1alpha1"],
  ["kubeadm: removed the `kubeadm.k8s.io/v1beta9` API.", "config kubeadm.k8s.io/v1beta9"],
  [
    "After its deprecation in v1.30, the sweepshim component has been removed from the kubelet.",
    "name sweepshim",
  ],
])("types a subject that no table knows: %s", (text, subject) => {
  expect(eventsIn(told(["1.40", text]))).toEqual([`${subject} removed 1.40`]);
});

it.each([
  "Dropped support for `sweep/v1beta1` `Broom` in `kubectl`.",
  "Removed the toleration for the `sweep.kubernetes.io/busy` taint.",
  "The `spec.bristles` field is removed from the `v1` API.",
  "kubeadm: removed the `AlwaysSweep` admission plugin from its defaults.",
])("removes no API, key, field or plugin for: %s", (text) => {
  expect(told(["1.40", text]).events.filter(({ subject }) => subject.type !== "name")).toEqual([]);
});

it("takes a removal that is dated ahead for a forecast, which gives way to a later word", () => {
  const announced = ["1.38", "The kubelet flag `--slow-start` is removed in v1.40."];
  const moved = ["1.39", "The kubelet flag `--slow-start` will be removed in v1.42."];
  const removed = ["1.41", "Removed the kubelet flag `--slow-start`."];
  expect(told(announced).notes[0].alerts).toEqual(["deprecation"]);
  expect(eventsIn(told(announced))).toEqual(["flag kubelet --slow-start removed 1.40 (forecast)"]);
  expect(eventsIn(told(announced, moved))).toEqual(["flag kubelet --slow-start removed 1.42 (forecast)"]);
  expect(eventsIn(told(announced, moved, removed))).toEqual(["flag kubelet --slow-start removed 1.41"]);
  expect(told(["1.40", announced[1]]).notes[0].alerts).toEqual(["removal"]);
});

it("counts no removal that its own release takes back", () => {
  const removal = "The `oak` and `elm` auth plugins have been removed from kubectl.";
  const catalog = told(
    ["1.40", removal],
    ["1.40", "The `oak` and `elm` auth plugins have been restored to kubectl."],
    ["1.41", `${removal} Use an exec plugin.`],
  );
  expect(eventsIn(catalog).filter((event) => event.includes("oak removed"))).toEqual([
    "plugin auth oak removed 1.41",
  ]);
  expect(catalog.notes.filter(({ alerts }) => alerts.length > 0).map(({ prs }) => prs[0])).toEqual([3]);
});

it("follows names through renames, lists and reprieves", () => {
  const catalog = told(
    [
      "1.40",
      "Rename metric `old_count_total` to `new_count_total`. The `old_count_total` metric is deprecated.",
    ],
    ["1.40", "The `--keep-logs` flag is deprecated and will be removed in v1.44."],
    [
      "1.42",
      "The following metrics are removed:\n- With replacements:\n  - `old_count_total` -> `new_count_total`",
    ],
    ["1.42", "The `--keep-logs` flag is no longer marked deprecated."],
    ["1.43", "The following flags are also removed along with the shim `--shim-dir`, `--shim-port`."],
  );
  expect(eventsIn(catalog).sort()).toEqual([
    "flag --keep-logs deprecated 1.40",
    "flag --keep-logs undeprecated 1.42",
    "flag --shim-dir removed 1.43",
    "flag --shim-port removed 1.43",
    "metric old_count_total deprecated 1.40",
    "metric old_count_total removed 1.42",
  ]);
});

it("reads again only what an earlier catalog has not read", () => {
  const { notes } = told(["1.40", "Removed the `--old` flag."], ["1.41", "Removed the `--new` flag."]);
  const releases = notes.map((note) => ({ version: note.version, notes: [note] }));
  const earlier = deriveContent(joinReleases(releases.slice(1), {}), {});
  const later = deriveContent(joinReleases(releases, {}), {}, analysesIn(earlier));
  expect(later).toEqual(deriveContent(joinReleases(releases, {}), {}));
  expect(later.groups[1].reading).toBe(earlier.groups[0].reading);
});

it("does not remove the version that a note says to move to", () => {
  const text = "Please use `sweep.config.k8s.io/v1beta1`, as `sweep/v1alpha1` is no longer available.";
  expect(eventsIn(told(["1.40", text]))).toEqual(["api sweep/v1alpha1 removed 1.40"]);
});

it("does not call a flag removed that is still accepted", () => {
  const catalog = told(["1.40", "The kubelet flag `--slow-start` is now a no-op."]);
  expect(eventsIn(catalog)).toEqual(["flag kubelet --slow-start ineffective 1.40"]);
});

it("gives a flag one timeline where only one of its notes names the program", () => {
  const notes = [
    { version: "1.16.0", text: "kube-apiserver: the `--old-auth-file` flag is deprecated." },
    { version: "1.19.0", text: "The --old-auth-file flag has been removed." },
  ];
  const { events } = catalogOf(notes, history());
  expect(eventsIn({ events: events.filter(({ subject }) => subject.name === "--old-auth-file") })).toEqual([
    "flag kube-apiserver --old-auth-file deprecated 1.16",
    "flag kube-apiserver --old-auth-file removed 1.19",
  ]);
});

it("ends a whole API version for each kind that other notes name, and for any other", () => {
  const catalog = told(
    ["1.40", "Deprecated the `toys.k8s.io/v1alpha1` WidgetSet API."],
    ["1.41", "Removed the `toys.k8s.io/v1alpha1` API."],
  );
  expect(eventsIn(catalog)).toEqual([
    "api WidgetSet toys.k8s.io/v1alpha1 deprecated 1.40",
    "api WidgetSet toys.k8s.io/v1alpha1 removed 1.41",
    "api toys.k8s.io/v1alpha1 removed 1.41",
  ]);
});
