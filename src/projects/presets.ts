import { ADDONS } from "../model/known-addons.js";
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

const addonPresets = Object.fromEntries(
  Object.entries(ADDONS).flatMap(([name, { title, aliases, changelog: address }]) =>
    address ? [[name, { title, aliases, address }]] : [],
  ),
);

/** GitHub releases stand in where a project's main branch lacks its patches, or numbers a release before it is out. */
export const PRESETS: Readonly<Record<string, Preset>> = {
  tensorflow,
  ...addonPresets,
  "argo-workflows": {
    title: "Argo Workflows",
    address: inRepository("argoproj/argo-workflows/blob/main/CHANGELOG.md"),
    patchesFrom: "argoproj/argo-workflows",
  },
  "cluster-api": {
    title: "Cluster API",
    aliases: ["capi"],
    address: inRepository("kubernetes-sigs/cluster-api/tree/main/CHANGELOG"),
  },
  falco: {
    title: "Falco",
    address: inRepository("falcosecurity/falco/blob/master/CHANGELOG.md"),
    patchesFrom: "falcosecurity/falco",
  },
  "gateway-api": {
    title: "Gateway API",
    address: inRepository("kubernetes-sigs/gateway-api/tree/main/CHANGELOG"),
    patchesFrom: "kubernetes-sigs/gateway-api",
  },
  jaeger: {
    title: "Jaeger",
    address: inRepository("jaegertracing/jaeger/blob/main/CHANGELOG.md"),
    patchesFrom: "jaegertracing/jaeger",
  },
  "opentelemetry-collector": {
    title: "OpenTelemetry Collector",
    aliases: ["otelcol"],
    address: inRepository("open-telemetry/opentelemetry-collector/blob/main/CHANGELOG.md"),
    patchesFrom: "open-telemetry/opentelemetry-collector",
  },
  prometheus: {
    title: "Prometheus",
    address: inRepository("prometheus/prometheus/blob/main/CHANGELOG.md"),
    patchesFrom: "prometheus/prometheus",
  },
  traefik: { title: "Traefik", address: inRepository("traefik/traefik/blob/master/CHANGELOG.md") },
};
