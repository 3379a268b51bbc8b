import { expect, it } from "vitest";
import { analyzeNote } from "../../src/derive/english/analyze.js";

it.each([
  ["The tape volume plugin has been disabled by default.", "disabled"],
  ["The default sweep period was increased to 50s.", "default"],
  ["The kubelet now rejects pods that name two brooms.", "refusal"],
  ["Brooms with an empty handle will not appear in discovery.", "refusal"],
  ["The kubelet no longer sets the `sweep` condition.", "stop"],
  ["Made `brooms/sweep` require `update` permission.", "permission"],
  ["The sweeper now fails on startup if two brooms share a shed.", "startup"],
  ["The baseline Pod Security level blocks wet brooms.", "policy"],
  ["Added validation for the handle of a Broom.", "refusal"],
  ["Idle sweepers will now be killed together.", "node"],
  ["Brooms got a field selector. The kubelet uses this field selector to watch fewer.", "skew"],
  ["Updated the `/brooms` response to list handles apart.", "output"],
  ["Brooms are counted once. Disable the gate to restore the previous behavior.", "other"],
  ["Updated the description of the default broom.", undefined],
  ["Fixed a bug where pods will fail to start.", undefined],
  ["The alpha sweep mode now requires a broom.", undefined],
  ["When `FastSweep` is enabled, the kubelet now rejects slow brooms.", undefined],
  ["The `FastSweep` feature gate is now disabled by default.", undefined],
  ["The kubelet no longer depends on the sweep binary.", undefined],
])("reads how behaviour changes: %s", (text, type) => {
  expect(analyzeNote(text)?.behaviour?.type).toBe(type);
});

it.each([
  ["The kubelet now requires kernel 6.1 or later.", true],
  ["It is no longer possible to run an etcd older than 3.7.2.", true],
  ["The minimum supported containerd version is 2.1.", true],
  ["Nodes will not start on cgroup v1.", true],
  ["Updated etcd to 3.7.2.", false],
  ["Pods are allowed to set this sysctl when the kernel is 4.15 or higher.", false],
  ["Fixed the flags for an etcd version less than 3.6.0.", false],
])("reads whether a minimum version rises: %s", (text, rises) => {
  expect(analyzeNote(text)?.requirement).toBe(rises ? text : undefined);
});

it.each([
  ["kubeadm: removed the `sweep` phase.", "kubeadm"],
  ["Removed the `--sweep` flag from kube-apiserver.", "control-plane"],
  ["Removed admission plugin `AlwaysSweep`.", "control-plane"],
  ["client-go: removed `Sweep()`.", "developers"],
  ["kube-apiserver now rejects Brooms without a handle.", undefined],
  ["The tape volume plugin was removed. Use the tape CSI driver.", undefined],
  ["Removed the kubelet's `--sweep` flag. With kubeadm, edit its env file.", undefined],
  ["The `oak` auth plugin has been removed from client-go and kubectl.", undefined],
])("reads who alone can act: %s", (text, audience) => {
  expect(analyzeNote(text)?.audience).toBe(audience);
});
