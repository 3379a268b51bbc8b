import type { Dialect } from "./changelog/vocabulary.js";
import { tensorflow } from "./tensorflow/index.js";

export interface Preset extends Omit<Dialect, "name"> {
  title: string;
  /** As it would stand in `SIGWATCH_SOURCES`. */
  address: string;
  /** `OWNER/REPO` whose GitHub releases supply the versions that the changelog at `address` lacks. */
  patchesFrom?: string;
  aliases?: string[];
}

const inRepository = (path: string) => `https://github.com/${path}`;

/** GitHub releases stand in where a project's main branch lacks its patches, or numbers a release before it is out. */
export const PRESETS: Readonly<Record<string, Preset>> = {
  tensorflow,
  "argo-cd": { title: "Argo CD", aliases: ["argocd"], address: "github:argoproj/argo-cd" },
  "argo-workflows": {
    title: "Argo Workflows",
    address: inRepository("argoproj/argo-workflows/blob/main/CHANGELOG.md"),
    patchesFrom: "argoproj/argo-workflows",
  },
  "cert-manager": { title: "cert-manager", address: "github:cert-manager/cert-manager" },
  cilium: { title: "Cilium", address: "github:cilium/cilium" },
  "cluster-api": {
    title: "Cluster API",
    aliases: ["capi"],
    address: inRepository("kubernetes-sigs/cluster-api/tree/main/CHANGELOG"),
  },
  containerd: { title: "containerd", address: "github:containerd/containerd" },
  coredns: { title: "CoreDNS", address: inRepository("coredns/coredns/tree/master/notes") },
  etcd: { title: "etcd", address: inRepository("etcd-io/etcd/tree/main/CHANGELOG") },
  "external-dns": { title: "ExternalDNS", address: "github:kubernetes-sigs/external-dns" },
  falco: {
    title: "Falco",
    address: inRepository("falcosecurity/falco/blob/master/CHANGELOG.md"),
    patchesFrom: "falcosecurity/falco",
  },
  flux: { title: "Flux", address: "github:fluxcd/flux2" },
  "gateway-api": {
    title: "Gateway API",
    address: inRepository("kubernetes-sigs/gateway-api/tree/main/CHANGELOG"),
    patchesFrom: "kubernetes-sigs/gateway-api",
  },
  "ingress-nginx": {
    title: "ingress-nginx",
    address: inRepository("kubernetes/ingress-nginx/tree/main/changelog"),
  },
  jaeger: {
    title: "Jaeger",
    address: inRepository("jaegertracing/jaeger/blob/main/CHANGELOG.md"),
    patchesFrom: "jaegertracing/jaeger",
  },
  keda: { title: "KEDA", address: inRepository("kedacore/keda/blob/main/CHANGELOG.md") },
  longhorn: { title: "Longhorn", address: inRepository("longhorn/longhorn/tree/master/CHANGELOG") },
  "opentelemetry-collector": {
    title: "OpenTelemetry Collector",
    aliases: ["otelcol"],
    address: inRepository("open-telemetry/opentelemetry-collector/blob/main/CHANGELOG.md"),
    patchesFrom: "open-telemetry/opentelemetry-collector",
  },
  "prometheus-operator": {
    title: "Prometheus Operator",
    address: inRepository("prometheus-operator/prometheus-operator/blob/main/CHANGELOG.md"),
  },
  prometheus: {
    title: "Prometheus",
    address: inRepository("prometheus/prometheus/blob/main/CHANGELOG.md"),
    patchesFrom: "prometheus/prometheus",
  },
  strimzi: { title: "Strimzi", address: "github:strimzi/strimzi-kafka-operator" },
  traefik: { title: "Traefik", address: inRepository("traefik/traefik/blob/master/CHANGELOG.md") },
  velero: { title: "Velero", address: "github:velero-io/velero" },
};
