import type { ApiClient } from "./client.js";
import type { Gaps } from "./gaps.js";

/** One kind of object as this server has it. */
export interface Resource {
  /** As RBAC and kubectl write it: `deployments.apps`. */
  name: string;
  kind: string;
  /** Most current first. It is listed through that one, since a request through an old one counts as a use of it. */
  apiVersions: [string, ...string[]];
  path: string;
  metadataOnly: boolean;
}

/** What the table of values knows of: rules that lose their effect, and the level of Pod Security. */
const POLICIES = [
  "namespaces",
  "roles.rbac.authorization.k8s.io",
  "clusterroles.rbac.authorization.k8s.io",
  "networkpolicies.networking.k8s.io",
];

/** What runs, what it mounts, and what refers to labels and metrics. */
const READ_WHOLE = [
  "nodes",
  "pods",
  "persistentvolumes",
  "deployments.apps",
  "statefulsets.apps",
  "daemonsets.apps",
  "cronjobs.batch",
  "jobs.batch",
  "services",
  "storageclasses.storage.k8s.io",
  "ingresses.networking.k8s.io",
  "poddisruptionbudgets.policy",
  "horizontalpodautoscalers.autoscaling",
  ...POLICIES,
  "prometheusrules.monitoring.coreos.com",
  "helmreleases.helm.toolkit.fluxcd.io",
  "applications.argoproj.io",
  "ec2nodeclasses.karpenter.k8s.aws",
];

/** A scan is complete without policies, which alone block no upgrade, and without add-ons' kinds, which workloads mirror. */
export const isOptional = ({ name }: Resource) =>
  POLICIES.includes(name) ||
  /\.(?:fluxcd\.io|argoproj\.io|karpenter\.k8s\.aws|snapshot\.storage\.k8s\.io)$/.test(name);

/** Their old versions outlive the server's support for them in people's manifests. */
const OFTEN_WRITTEN = [
  "volumesnapshots.snapshot.storage.k8s.io",
  "volumesnapshotclasses.snapshot.storage.k8s.io",
  "flowschemas.flowcontrol.apiserver.k8s.io",
  "prioritylevelconfigurations.flowcontrol.apiserver.k8s.io",
];

/**
 * Kubernetes' own groups, in which any kind that still has an alpha or a beta version is read.
 * Left out: `events.k8s.io`, which only programs write.
 */
const BUILT_IN =
  /^(?:apps|autoscaling|batch|policy|(?:admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io)$/;

export const isStable = (apiVersion: string) => /(?:^|\/)v\d+$/.test(apiVersion);

const pathOf = (apiVersion: string) => `/${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion}`;

interface Groups {
  groups?: { name: string; versions: { groupVersion: string }[] }[];
}

interface Served {
  resources?: { name: string; kind: string; verbs: string[] }[];
}

/** The kinds to read on this server. */
export async function discover(client: ApiClient, gaps: Gaps): Promise<Resource[]> {
  const { groups } = await client.get<Groups>("/apis");
  if (!groups) throw client.noApiServer();
  const wanted = groups.filter(
    ({ name }) =>
      BUILT_IN.test(name) ||
      [...READ_WHOLE, ...OFTEN_WRITTEN].some((resource) => resource.replace(/^\w+\./, "") === name),
  );
  const found = new Map<string, Pick<Resource, "kind" | "apiVersions" | "path"> & { isBuiltIn: boolean }>();
  // The server lists a group's versions by priority: stable before beta, and newer before older.
  for (const { name: group, versions } of [{ name: "", versions: [{ groupVersion: "v1" }] }, ...wanted]) {
    for (const { groupVersion } of versions) {
      const root = pathOf(groupVersion);
      const { resources = [] } = (await gaps.attempt(root, () => client.get<Served>(root))) ?? {};
      for (const { name: plural, kind } of resources.filter(({ verbs }) => verbs.includes("list"))) {
        const name = group ? `${plural}.${group}` : plural;
        const path = `${root}/${plural}`;
        if (found.has(name)) found.get(name)?.apiVersions.push(groupVersion);
        else found.set(name, { kind, path, apiVersions: [groupVersion], isBuiltIn: BUILT_IN.test(group) });
      }
    }
  }
  // Until 1.22 the same Ingresses were also served in this group.
  const legacy = groups.find(({ name }) => name === "extensions")?.versions ?? [];
  found
    .get("ingresses.networking.k8s.io")
    ?.apiVersions.push(...legacy.map(({ groupVersion }) => groupVersion));
  return [...found].flatMap(([name, { isBuiltIn, ...resource }]) => {
    const hasPreview = isBuiltIn && !resource.apiVersions.every(isStable);
    const metadataOnly = !READ_WHOLE.includes(name);
    const isRead = hasPreview || !metadataOnly || OFTEN_WRITTEN.includes(name);
    return isRead ? { ...resource, name, metadataOnly } : [];
  });
}
