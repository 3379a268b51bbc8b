import { describe, expect, it } from "vitest";
import { alertLabels, scoreAlerts } from "../../scripts/eval/alerts.js";
import { alertsOf } from "../../src/derive/alerts.js";
import type { ParsedNote } from "../../src/model/note.js";
import { corpusCatalog } from "../support/catalog.js";
import { corpus, inCorpus } from "../support/corpus.js";

const alerts = (text: string, rest: Partial<ParsedNote> = {}) =>
  alertsOf({ text, prs: [], authors: [], sigs: [], kinds: [], keps: [], actionRequired: false, ...rest });

it.each([
  "Removed the `QuietDrain` feature gate.",
  "kubelet: the deprecated `--slow-start` flag has been removed. It was deprecated in 1.20.",
  "Renamed the metric `a_b_total` to `a_c_total`.",
  "The `widgets/v1beta1` API is no longer served.",
  "Dropped support for floppy volumes.",
  "Floppyshim is removed from the kubelet, so move to another runtime.",
  "kube-scheduler removed the `FloppyLimits` plugin.",
  "The old types got removed because they became obsolete when v2 arrived.",
  "The `QuietDrain` feature gate is always on and can no longer be specified.",
  "Remove the floppy reader, use the disk reader instead.",
  "**Breaking change** Remove the Floppy plugin",
  "The move to the new parser drops support for tabs.",
  "The `a_b_total` metric no longer exists.",
  "ACTION REQUIRED: REMOVED THE --slow-start FLAG",
])("sees a removal in: %s", (text) => expect(alerts(text)).toEqual(["removal"]));

it.each([
  "The `--slow-start` flag is deprecated and will be removed in v1.40.",
  "Deprecated the `spec.colour` field.",
  "Renamed the `--slow` flag to `--gentle`. The old name still works.",
  "In the next release, the Floppy image will be removed.",
  "kubeadm: marked the `tidy` phase as deprecated.",
  "The `widgets/v1beta1` API will no longer be served in v1.40.",
])("sees a deprecation in: %s", (text) => expect(alerts(text)).toEqual(["deprecation"]));

it.each([
  "Fixed removal of a finalizer.",
  "Show the `colour` label, which was removed by mistake.",
  "Removed the hard-coded value of the `--slow` flag.",
  "Replace all uses of the size file with a flag.",
  "Remove set_log_level from client.go",
  "Pods print a notice, in preparation for fully removing the `colour` field.",
  "Adds back the `--slow-start` flag, which was removed by mistake.",
  "Fixed a crash when the deprecated `--slow-start` flag is set.",
  "Removed a misleading warning about the `spec.colour` field.",
  "The label is removed when the node becomes ready.",
  "The `--slow-start` flag is no longer deprecated.",
  "The kubelet no longer logs every probe.",
  "Finished pods are removed from the kubelet's cache sooner.",
])("sees nothing in: %s", (text) => expect(alerts(text)).toEqual([]));

it("trusts a section's heading, but not a contributor's label alone", () => {
  expect(alerts("`old_loader`", { kinds: ["deprecation"] })).toEqual(["deprecation"]);
  expect(alerts("`old_loader`", { kinds: ["removal"] })).toEqual(["removal"]);
  expect(alerts("Errors start with a capital.", { kinds: ["deprecation"], authors: ["a"] })).toEqual([]);
});

it("reads a security section as security only", () => {
  const text = "### CVE-2022-0001: Logs leak\n\nThe `--logs` flag was removed as a mitigation.";
  expect(alerts(text, { kinds: ["security"] })).toEqual(["security"]);
});

describe.skipIf(!corpus)("on the corpus", () => {
  it("finds every deprecation and removal of each labelled release, and nothing else", async () => {
    const catalog = await corpusCatalog();
    const scores = alertLabels(inCorpus()).map((labels) => scoreAlerts(catalog, labels));
    expect(scores.length).toBeGreaterThan(0);
    for (const { missed, wrong } of scores) {
      expect({ missed, wrong }).toEqual({ missed: [], wrong: [] });
    }
  });
});
