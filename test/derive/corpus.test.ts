import { describe, expect, it } from "vitest";
import { stateAt } from "../../src/model/timeline.js";
import { corpusCatalogs } from "../support/catalog.js";
import { corpus } from "../support/corpus.js";

describe.skipIf(!corpus)("in Kubernetes' own notes", () => {
  const state = async (subject) => stateAt((await corpusCatalogs())[0], subject, "1.37");

  it.each([
    { type: "config", name: "kubeadm.k8s.io/v1beta3", owner: "ClusterConfiguration" },
    { type: "api", name: "scheduling.k8s.io/v1alpha2", owner: "PodGroup" },
    { type: "metric", name: "kubelet_running_pod_count" },
  ])("$name is removed by 1.37", async (subject) => {
    expect((await state(subject)).removed).toBeDefined();
  });

  it("the new name of a metric is not deprecated", async () => {
    expect((await state({ type: "metric", name: "workqueue_adds_total" }))?.deprecated).toBeUndefined();
  });
});
