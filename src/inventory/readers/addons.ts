import type { Evidence } from "../../model/evidence.js";
import { ADDONS, addonNamed } from "../../model/known-addons.js";
import { isProgram } from "../../model/programs.js";
import type { Node } from "../node.js";
import type { RawUse, Reader, Resource } from "../resource.js";

/** An add-on, and the chart or component whose own numbers a version has, if any. */
interface Match {
  name: string;
  owner?: string;
}

const IMAGES = new Map<string, Match | undefined>();
const CHARTS = new Map<string, Match>();
for (const [
  name,
  { images = [], components = [], lookalikes = [], charts = [], chartHasItsVersion },
] of Object.entries(ADDONS)) {
  for (const path of [...images, ...components]) {
    const match = { name, owner: components.includes(path) ? path.replace(/.*\//, "") : undefined };
    // Some mirrors flatten a path into one segment.
    for (const separator of "/-_") IMAGES.set(path.replaceAll("/", separator), match);
  }
  for (const path of lookalikes) IMAGES.set(path, undefined);
  for (const chart of charts) CHARTS.set(chart, { name, owner: chartHasItsVersion ? undefined : "chart" });
}

/** The longest end of the path that is known. Rancher and Bitnami rename what they rebuild. */
function matchImage(repository: string): Match | undefined {
  const segments = repository
    .toLowerCase()
    .replace(/(?<=\/)(?:mirrored|hardened)-|(?<=bitnami)legacy|-(?:amd64|arm64|fips)$/g, "")
    .split("/");
  const end = segments.map((_, start) => segments.slice(start).join("/")).find((path) => IMAGES.has(path));
  return end === undefined ? undefined : IMAGES.get(end);
}

/** Without a vendor's suffix. Of a range, only one that keeps to a minor says anything. */
const versionIn = (text: string) => {
  const [, tilde, minor, patch] =
    /^(?:stable-|edge-|=|(~))?\s*v?(\d{1,4}\.\d{1,4})(?:(\.\d{1,4})|\.[x*])?(?:[-+_][\w.+-]*)?$/i.exec(
      text,
    ) ?? [];
  return minor && `${minor}${tilde ? "" : (patch ?? "")}`;
};

const addonUse = (
  { name, owner }: Match,
  value: string | undefined,
  evidence: Evidence,
  at: Node,
): RawUse => ({
  subject: { type: "addon", name, owner },
  value,
  evidence,
  at,
});

/** `appVersion` wins, since many charts have numbers of their own. */
function chartUse(
  chart: string,
  version: string,
  appVersion: string,
  evidence: Evidence,
  at: Node,
): RawUse[] {
  const match = CHARTS.get(chart.toLowerCase().replace(/.*\//, ""));
  if (!match) return [];
  const own = versionIn(appVersion);
  return [
    own
      ? addonUse({ name: match.name }, own, evidence, at)
      : addonUse(match, versionIn(version), evidence, at),
  ];
}

function labelledChart({ root }: Resource): RawUse[] {
  const labels = root.get("metadata").get("labels");
  const at = labels.get("helm.sh/chart").text ? labels.get("helm.sh/chart") : labels.get("chart");
  const [, chart = "", version = ""] = /^(.{1,63}?)-(v?\d+\.\d+\.\d+.*)$/.exec(at.text) ?? [];
  const app = labels.get("app.kubernetes.io/version").text;
  // Some charts put their own version in that label.
  return chartUse(chart, version, versionIn(app) === versionIn(version) ? "" : app, "chart label", at);
}

/** It is upgraded with the control plane, or serves another one. */
const isOtherThanACopy = (resource: Resource, containers: Node[]) =>
  (resource.is("Pod") && resource.object.namespace === "kube-system") ||
  containers.some((container) => {
    const words = ["command", "args"].flatMap((list) => container.get(list).children.map(({ text }) => text));
    return (
      /\/kube-apiserver\b/.test(container.get("image").text) ||
      words.some((word) => /(?:^|\s)--kubeconfig/.test(word))
    );
  });

/** An image's repository and tag. */
const partsOf = (image: string) => image.replace(/@.*/s, "").split(/:(?=[^/]*$)/);

function imageUses(resource: Resource, containers: Node[]): RawUse[] {
  return containers.flatMap((container) => {
    const at = container.get("image");
    const [repository = "", tag = ""] = partsOf(at.text);
    const match = matchImage(repository);
    if (!match) return [];
    if (isProgram(match.name) && !resource.is("DaemonSet") && isOtherThanACopy(resource, containers))
      return [];
    const version = versionIn(tag);
    if (version)
      return addonUse(tag.startsWith("edge-") ? { ...match, owner: "edge" } : match, version, "image", at);
    // The labels beside a sidecar are those of the application.
    const labels = resource.root.get("metadata").get("labels");
    const [chart] = labelledChart(resource).filter(({ subject }) => subject.name === match.name);
    const isOnlyImage = resource.within("containers").length === 1 && container.parent?.key === "containers";
    const labelled =
      isOnlyImage && !match.owner ? versionIn(labels.get("app.kubernetes.io/version").text) : undefined;
    return chart ?? addonUse(match, labelled, labelled ? "version label" : "image", at);
  });
}

/** An image's tag in a chart's values overrides the chart's own. */
const tagIn = (values: Node) =>
  values.get("image").get("tag").text || values.get("controller").get("image").get("tag").text;

/** Software that is not in the list is kept by its name, so that it is counted as not known. */
function otherUse(path: string, evidence: Evidence, at: Node): RawUse[] {
  const name = /(?:^|\/)([a-z\d][\w.-]{0,62})$/i.exec(path)?.[1]?.toLowerCase();
  return name && !addonNamed(name) ? [addonUse({ name }, undefined, evidence, at)] : [];
}

function declared(chart: Node, version: Node, appVersion = ""): RawUse[] {
  const known = chartUse(chart.text, version.text, appVersion, "chart reference", chart);
  return known.length > 0 ? known : otherUse(chart.text, "chart reference", chart);
}

/** A release as Helm stores it. */
export function readHelmRelease(release: Node): RawUse[] {
  const chart = release.get("chart").get("metadata");
  return declared(
    chart.get("name"),
    chart.get("version"),
    tagIn(release.get("config")) || chart.get("appVersion").text,
  );
}

/** A live Application or HelmRelease may deploy to another cluster than the one that holds it. */
function deploysElsewhere(root: Node): boolean {
  const spec = root.get("spec");
  const destination = spec.get("destination").get("server").text || spec.get("destination").get("name").text;
  const isRemote =
    spec.get("kubeConfig").children.length > 0 ||
    !/^(?:|in-cluster|https:\/\/kubernetes\.default\b.*)$/.test(destination);
  return isRemote && root.get("metadata").get("uid").text !== "";
}

/** A chart that a controller installs. */
function declaredCharts({ group, kind, root }: Resource): RawUse[] {
  if (deploysElsewhere(root)) return [];
  const spec = root.get("spec");
  switch (`${group} ${kind}`) {
    case "helm.toolkit.fluxcd.io HelmRelease": {
      const chart = spec.get("chart").get("spec");
      const [latest] = root.get("status").get("history").children;
      return latest
        ? declared(
            latest.get("chartName"),
            latest.get("chartVersion"),
            tagIn(spec.get("values")) || latest.get("appVersion").text,
          )
        : declared(chart.get("chart"), chart.get("version"), tagIn(spec.get("values")));
    }
    case "source.toolkit.fluxcd.io OCIRepository":
      // It may hold plain manifests instead.
      if (!/helm|chart/.test(spec.get("url").text + spec.get("layerSelector").get("mediaType").text))
        return [];
      return declared(
        spec.get("url"),
        spec.get("ref").get(spec.get("ref").get("semver").text ? "semver" : "tag"),
      );
    case "argoproj.io Application":
      return [spec.get("source"), ...spec.get("sources").children].flatMap((source) =>
        declared(
          source.get("chart"),
          source.get("targetRevision"),
          tagIn(source.get("helm").get("valuesObject")),
        ),
      );
    case "helm.cattle.io HelmChart":
      return declared(spec.get("chart"), spec.get("version"));
    default:
      return [];
  }
}

/** Known add-ons, by their images or else by their charts. */
export const readAddons: Reader = (resource) => {
  // A custom resource's pod template is often a fragment for a workload that its operator makes.
  const containers = resource.isBuiltIn
    ? [...resource.within("containers"), ...resource.within("initContainers")]
    : [];
  if (containers.length === 0) return resource.isBuiltIn ? [] : declaredCharts(resource);
  const images = imageUses(resource, containers);
  const known = images.length > 0 ? images : labelledChart(resource);
  // Elsewhere, an image that is not known is more likely an application.
  if (known.length > 0 || resource.is("Pod") || resource.object.namespace !== "kube-system") return known;
  const image = containers[0]?.get("image");
  return image ? otherUse(partsOf(image.text)[0] ?? "", "image", image) : [];
};
