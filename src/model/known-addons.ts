import type { Addon } from "./addon.js";
import { SKEW_POLICY } from "./skew.js";

const onGitHub = (path: string) => `https://github.com/${path}`;

/** A copy of one of Kubernetes' programs that is not upgraded with the control plane. */
const program = (title: string): Addon => ({
  title,
  images: [title],
  basis: "supported",
  rangeRule: { type: "skew", url: SKEW_POLICY },
});

/** The add-ons that are recognised. `npm run addons` reads their ranges into assets/addons.json. */
export const ADDONS: Readonly<Record<string, Addon>> = {
  "argo-cd": {
    title: "Argo CD",
    aliases: ["argocd"],
    changelog: "github:argoproj/argo-cd",
    images: ["argocd", "bitnami/argo-cd"],
    charts: ["argo-cd"],
    basis: "tested",
    endOfLife: { product: "argo-cd" },
  },
  "aws-ebs-csi-driver": {
    title: "EBS CSI driver",
    aliases: ["ebs csi"],
    images: ["aws-ebs-csi-driver"],
    charts: ["aws-ebs-csi-driver"],
  },
  "aws-load-balancer-controller": {
    title: "AWS Load Balancer Controller",
    aliases: ["aws lb controller", "alb controller", "aws lbc", "alb ingress controller"],
    images: ["aws-load-balancer-controller", "aws-alb-ingress-controller"],
    charts: ["aws-load-balancer-controller"],
    basis: "required",
  },
  calico: {
    title: "Calico",
    images: ["calico/node", "calico/typha", "calico/kube-controllers", "calico/cni"],
    components: ["tigera/operator"],
    charts: ["tigera-operator"],
    chartHasItsVersion: true,
    basis: "tested",
    endOfLife: { product: "calico" },
  },
  "cert-manager": {
    title: "cert-manager",
    changelog: "github:cert-manager/cert-manager",
    images: [
      "cert-manager-controller",
      "cert-manager-webhook",
      "cert-manager-cainjector",
      "bitnami/cert-manager",
    ],
    charts: ["cert-manager"],
    chartHasItsVersion: true,
    basis: "supported",
    endOfLife: { product: "cert-manager" },
  },
  cilium: {
    title: "Cilium",
    changelog: "github:cilium/cilium",
    images: ["cilium", "cilium/cilium", "cilium/operator", "cilium/operator-generic", "cilium/operator-aws"],
    charts: ["cilium"],
    chartHasItsVersion: true,
    endOfLife: { product: "cilium" },
  },
  "cloudnative-pg": {
    title: "CloudNativePG",
    aliases: ["cnpg"],
    images: ["cloudnative-pg"],
    charts: ["cloudnative-pg"],
    basis: "supported",
  },
  "cluster-autoscaler": {
    title: "Cluster Autoscaler",
    images: ["cluster-autoscaler"],
    charts: ["cluster-autoscaler"],
    basis: "recommended",
    rangeRule: {
      type: "same minor",
      url: onGitHub("kubernetes/autoscaler/tree/master/cluster-autoscaler#releases"),
    },
  },
  containerd: {
    title: "containerd",
    changelog: "github:containerd/containerd",
    basis: "recommended",
    endOfLife: { product: "containerd" },
  },
  contour: {
    title: "Contour",
    images: ["projectcontour/contour", "bitnami/contour"],
    charts: ["contour"],
    basis: "supported",
    endOfLife: { product: "contour" },
  },
  coredns: {
    title: "CoreDNS",
    changelog: onGitHub("coredns/coredns/tree/master/notes"),
    images: ["coredns", "coredns/coredns"],
    charts: ["coredns"],
  },
  "cri-o": { title: "CRI-O" },
  "envoy-gateway": {
    title: "Envoy Gateway",
    images: ["envoyproxy/gateway"],
    charts: ["gateway-helm"],
    chartHasItsVersion: true,
    basis: "supported",
  },
  etcd: {
    title: "etcd",
    changelog: onGitHub("etcd-io/etcd/tree/main/CHANGELOG"),
    images: ["etcd"],
    endOfLife: { product: "etcd" },
  },
  "external-dns": {
    title: "ExternalDNS",
    changelog: "github:kubernetes-sigs/external-dns",
    images: ["external-dns"],
    charts: ["external-dns"],
    basis: "required",
  },
  "external-secrets": {
    title: "External Secrets",
    aliases: ["eso", "external secrets operator"],
    images: ["external-secrets"],
    charts: ["external-secrets"],
    chartHasItsVersion: true,
    basis: "tested",
    upgradesOneMinorAtATime: true,
  },
  "external-snapshotter": {
    title: "snapshot-controller",
    images: ["sig-storage/snapshot-controller", "k8scsi/snapshot-controller"],
  },
  flux: {
    title: "Flux",
    aliases: ["fluxcd"],
    changelog: "github:fluxcd/flux2",
    components: ["fluxcd/source-controller", "fluxcd/kustomize-controller", "fluxcd/helm-controller"],
    charts: ["flux2"],
    basis: "required",
    endOfLife: { product: "flux" },
  },
  gatekeeper: {
    title: "Gatekeeper",
    images: ["openpolicyagent/gatekeeper", "open-policy-agent/gatekeeper"],
    charts: ["gatekeeper"],
    chartHasItsVersion: true,
    endOfLife: { product: "gatekeeper" },
  },
  "haproxy-ingress": {
    title: "HAProxy Ingress",
    images: ["jcmoraisjr/haproxy-ingress"],
    charts: ["haproxy-ingress"],
    chartHasItsVersion: true,
    basis: "supported",
    endOfLife: { product: "haproxy-ingress", rangeField: "supportedKubernetesVersion" },
  },
  "ingress-nginx": {
    title: "ingress-nginx",
    aliases: ["nginx ingress", "nginx ingress controller", "ingress-nginx controller"],
    changelog: onGitHub("kubernetes/ingress-nginx/tree/main/changelog"),
    images: [
      "ingress-nginx/controller",
      "ingress-nginx/controller-chroot",
      "rancher/nginx-ingress-controller",
      "bitnami/nginx-ingress-controller",
      "kubernetes-ingress-controller/nginx-ingress-controller",
      "kubernetes/ingress/nginx-ingress-controller",
    ],
    charts: ["ingress-nginx"],
    basis: "tested",
    goModule: "k8s.io/ingress-nginx",
    retired: { date: "2026-03-31", url: "https://kubernetes.io/blog/2025/11/11/ingress-nginx-retirement/" },
  },
  istio: {
    title: "Istio",
    aliases: ["istiod"],
    images: ["istio/pilot", "istio/proxyv2", "istio-release/pilot", "istio-release/proxyv2"],
    charts: ["istiod"],
    chartHasItsVersion: true,
    basis: "supported",
    endOfLife: { product: "istio", rangeField: "supportedKubernetesVersions" },
  },
  karpenter: {
    title: "Karpenter",
    images: ["karpenter/controller"],
    // The ranges are those of the provider for AWS.
    lookalikes: ["aks/karpenter/controller"],
    charts: ["karpenter"],
    chartHasItsVersion: true,
    basis: "supported",
    endOfLife: { product: "karpenter" },
  },
  keda: {
    title: "KEDA",
    changelog: onGitHub("kedacore/keda/blob/main/CHANGELOG.md"),
    images: ["keda", "keda-metrics-apiserver", "keda-admission-webhooks"],
    charts: ["keda"],
    chartHasItsVersion: true,
    basis: "tested",
    endOfLife: { product: "keda", rangeField: "supportedKubernetesVersions" },
  },
  knative: {
    title: "Knative",
    images: ["knative.dev/serving/cmd/controller", "knative.dev/eventing/cmd/controller"],
    basis: "required",
    endOfLife: { product: "knative", rangeField: "minK8sVersion" },
  },
  "kube-controller-manager": program("kube-controller-manager"),
  "kube-proxy": program("kube-proxy"),
  "kube-scheduler": program("kube-scheduler"),
  "kube-state-metrics": {
    title: "kube-state-metrics",
    aliases: ["ksm"],
    images: ["kube-state-metrics"],
    charts: ["kube-state-metrics"],
    basis: "built for",
  },
  kyverno: {
    title: "Kyverno",
    images: [
      "kyverno",
      "kyverno/background-controller",
      "kyverno/cleanup-controller",
      "kyverno/reports-controller",
    ],
    charts: ["kyverno"],
    basis: "supported",
    endOfLife: { product: "kyverno", rangeField: "supportedK8sVersions" },
  },
  linkerd: {
    title: "Linkerd",
    images: ["linkerd/controller", "linkerd/proxy"],
    charts: ["linkerd-control-plane"],
    basis: "supported",
  },
  longhorn: {
    title: "Longhorn",
    changelog: onGitHub("longhorn/longhorn/tree/master/CHANGELOG"),
    images: ["longhorn-manager", "longhornio/longhorn-manager"],
    charts: ["longhorn"],
    chartHasItsVersion: true,
    basis: "tested",
    endOfLife: { product: "longhorn" },
  },
  "metrics-server": {
    title: "metrics-server",
    images: ["metrics-server", "k8s-metrics-server"],
    charts: ["metrics-server"],
    basis: "supported",
  },
  "prometheus-operator": {
    title: "Prometheus Operator",
    changelog: onGitHub("prometheus-operator/prometheus-operator/blob/main/CHANGELOG.md"),
    images: ["prometheus-operator"],
    charts: ["kube-prometheus-stack"],
    basis: "required",
  },
  rook: {
    title: "Rook",
    aliases: ["rook-ceph"],
    images: ["rook/ceph"],
    charts: ["rook-ceph"],
    chartHasItsVersion: true,
    basis: "supported",
    upgradesOneMinorAtATime: true,
  },
  strimzi: {
    title: "Strimzi",
    changelog: "github:strimzi/strimzi-kafka-operator",
    images: ["strimzi/operator"],
    charts: ["strimzi-kafka-operator"],
    chartHasItsVersion: true,
    basis: "tested",
  },
  velero: {
    title: "Velero",
    changelog: "github:velero-io/velero",
    images: ["velero"],
    charts: ["velero"],
    basis: "tested",
  },
};

export const addonNamed = (name: string): Addon | undefined =>
  Object.hasOwn(ADDONS, name) ? ADDONS[name] : undefined;

const squeezed = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, "");

/** Each way to write an add-on's name, without case and punctuation, with its key. */
const SPELLINGS = new Map(
  Object.entries(ADDONS).flatMap(([name, { title, aliases = [] }]) =>
    [name, title, ...aliases].map((spelling) => [squeezed(spelling), name] as const),
  ),
);

/** The key of the add-on that a person means by "Argo CD" or "certmanager". */
export const addonCalled = (typed: string): string | undefined => SPELLINGS.get(squeezed(typed));
