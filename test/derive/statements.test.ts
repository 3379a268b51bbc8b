import { expect, it } from "vitest";
import { statementsOf } from "../../src/derive/english/statements.js";

const steps = (text) =>
  statementsOf({ text }).flatMap(({ stage, names }) =>
    stage ? names.map((name) => `${name} ${stage}`) : [],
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
