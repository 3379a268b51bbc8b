import { catalogOf } from "../../support/catalog.js";

const FLOW = "flowcontrol.apiserver.k8s.io";

/** `subject` is `type name owner`. */
function event(subject, step, version, rest = {}) {
  const [type, name, owner] = subject.split(" ");
  const source = { type: "binary", url: "https://example.com/source" };
  return { subject: { type, name, owner }, step, version, source, knownThrough: "1.30", ...rest };
}

const to = (name, since?) => ({ replacements: [{ name, since }] });
const noted = { source: { type: "note" }, knownThrough: undefined };

/** A short history with each type of subject and each way to end. */
export const catalog = {
  ...catalogOf([{ version: "1.32.0", text: "The newest release." }]),
  events: [
    event("api batch/v1 CronJob", "added", "1.21"),
    event("api batch/v1beta1 CronJob", "deprecated", "1.21"),
    event("api batch/v1beta1 CronJob", "removed", "1.25", to("batch/v1", "1.21")),
    event("api extensions/v1beta1 Ingress", "deprecated", "1.14"),
    event("api extensions/v1beta1 Ingress", "removed", "1.22", to("networking.k8s.io/v1", "1.19")),
    event(`api ${FLOW}/v1beta1 FlowSchema`, "removed", "1.26", to(`${FLOW}/v1beta2`)),
    event(`api ${FLOW}/v1beta2 FlowSchema`, "removed", "1.29", to(`${FLOW}/v1`, "1.29")),
    event("api v1alpha1 ClusterCIDR", "removed", "1.29", noted),
    event("config kubeadm.k8s.io/v1beta2 ClusterConfiguration", "removed", "1.27"),
    event("flag --cloud-provider kube-apiserver", "removed", "1.29"),
    event("flag --cloud-provider kubelet", "added", "1.10"),
    event("flag --cloud-provider kubelet", "deprecated", "1.19", noted),
    event("flag --config kubelet", "added", "1.10"),
    event("flag --config kubelet", "deprecated", "1.31", noted),
    event("flag --cloud-provider", "removed", "1.29", noted),
    event("flag --insecure-port kube-apiserver", "ineffective", "1.20"),
    event("flag --insecure-port kube-apiserver", "removed", "1.24"),
    event("flag --slow-start kubelet", "removed", "1.29", { earliest: "1.26" }),
    event("flag --loud-drain", "removed", "1.31", noted),
    event("flag --late-drain kubelet", "removed", "1.31", { ...noted, forecast: true }),
    event("flag --last-drain kubelet", "removed", "1.33", { ...noted, forecast: true }),
    event("gate quietDrain", "removed", "1.22"),
    event("gate QuietDrain", "alpha", "1.22", { onByDefault: false }),
    event("gate QuietDrain", "stable", "1.25", { onByDefault: true, locked: true }),
    event("gate QuietDrain", "removed", "1.27"),
    event("plugin glusterfs volume", "ineffective", "1.26"),
    event("metric http_requests_total", "removed", "1.17", noted),
    event("metric drain_wait_seconds", "added", "1.22"),
    event("metric drain_wait_seconds", "removed", "1.25", to("drain_seconds")),
    event(
      "label node-role.kubernetes.io/master",
      "removed",
      "1.24",
      to("node-role.kubernetes.io/control-plane"),
    ),
  ],
};
