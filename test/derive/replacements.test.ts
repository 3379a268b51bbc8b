import { describe, expect, it } from "vitest";
import { replacementAt } from "../../src/model/replacement.js";
import { history } from "../../src/projects/kubernetes/history.js";
import { catalogOf } from "../support/catalog.js";

const line = ({ subject: { type, owner, name }, step, replacements }) =>
  [type, owner, name, step, replacements && `-> ${replacements[0].name}`].filter(Boolean).join(" ");
const eventsIn = (text, facts = {}) =>
  catalogOf([{ version: "1.50.0", prs: [1], text }], facts)
    .events.filter(({ version }) => version === "1.50")
    .map(line);

it.each([
  [
    "These metrics have been renamed:\nwidget_pod_count --> widget_pods\nwidget_node_count --> widget_ready_nodes",
    [
      "metric widget_pod_count removed -> widget_pods",
      "metric widget_node_count removed -> widget_ready_nodes",
    ],
  ],
  [
    "`old_wait_seconds` was renamed to `new_wait_seconds` and `old_errors_total` was renamed to `new_errors_total`.",
    [
      "metric old_wait_seconds removed -> new_wait_seconds",
      "metric old_errors_total removed -> new_errors_total",
    ],
  ],
  [
    "Tidied the queues.\n* It is now deprecated to use these metrics:\n  * `{Name}_adds`\n* Change to these metrics:\n  * `queue_adds_total`",
    [],
  ],
  [
    "kubelet: the `--old-ttl` flag is deprecated. Use `--ttl` instead.",
    ["flag kubelet --old-ttl deprecated -> --ttl"],
  ],
  [
    "kubelet: removed `--old-port`. Use `--address` and `--port` instead.",
    ["flag kubelet --old-port removed"],
  ],
  [
    "kubelet: Removed flags `sweep-qps` and `sweep-burst`.",
    ["flag kubelet --sweep-qps removed", "flag kubelet --sweep-burst removed"],
  ],
  ["All `klog` flags are deprecated.", []],
  [
    "Deprecated the following kubectl run flags, which do nothing: `--force`, `--wait`.",
    ["flag kubectl run --force deprecated", "flag kubectl run --wait deprecated"],
  ],
  [
    "Moved the `widgets.k8s.io` API group from `v1alpha2` to `v1alpha3` and dropped `v1alpha2` entirely.",
    ["api widgets.k8s.io/v1alpha2 removed"],
  ],
  ["Added a warning and deprecation for Service `.spec.oldIPs`.", ["field Service spec.oldIPs deprecated"]],
  [
    "Marked `nftables` mode in kube-proxy as deprecated.",
    [
      "flag kube-proxy --proxy-mode=nftables deprecated",
      "field KubeProxyConfiguration mode=nftables deprecated",
    ],
  ],
  ["The series `widget_load_seconds` is no longer exported.", ["metric widget_load_seconds removed"]],
  ["Locked the `FastSweep` feature gate to its default value.", ["gate FastSweep default"]],
])("reads what goes and what replaces it: %s", (text, events) => {
  expect(eventsIn(text)).toEqual(events);
});

it("takes kubeadm's bare API version for that of its config file", () => {
  expect(eventsIn("kubeadm: Removed the `v1beta4` API.", history())).toEqual(
    ["Cluster", "Init", "Join"].map((kind) => `config ${kind}Configuration kubeadm.k8s.io/v1beta4 removed`),
  );
});

describe("the shipped replacements", () => {
  const catalog = catalogOf([{ version: "1.36.0", text: "Fixed a fault." }], history());

  it.each([
    [{ type: "field", name: "spec.serviceAccount", owner: "Pod" }, "spec.serviceAccountName"],
    [{ type: "label", name: "kubernetes.io/ingress.class" }, "spec.ingressClassName"],
    [{ type: "label", name: "volume.beta.kubernetes.io/storage-class" }, "spec.storageClassName"],
    [
      { type: "label", name: "service.kubernetes.io/topology-aware-hints" },
      "service.kubernetes.io/topology-mode",
    ],
  ])("name what keeps the object as it is: %j", (subject, name) => {
    expect(replacementAt(catalog, subject, "1.33")).toMatchObject({
      name,
      available: true,
      advice: expect.stringContaining(name),
    });
  });

  it("advise nothing where nothing takes over", () => {
    const subject = { type: "label", name: "kubernetes.io/cluster-service" };
    expect(replacementAt(catalog, subject, "1.33")).toEqual({ available: false });
  });
});
