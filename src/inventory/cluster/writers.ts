import { groupBy, unique } from "../../base/collections.js";
import type { Evidence } from "../../model/evidence.js";
import { jsonIn } from "./json.js";
import type { FieldSet, LiveObject, ManagedFields } from "./live-object.js";
import { isStable, type Resource } from "./resources.js";

/** A sign that something still writes an object through this API version. */
export interface Write {
  apiVersion: string;
  writer?: string;
  evidence: Evidence;
}

export const HELM = "helm";
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** These are upgraded with the cluster, and move on by themselves. */
const CLUSTER_ITSELF =
  /^(?:kube-(?:apiserver|controller-manager|scheduler)|kubelet|k3s|api-priority-and-fairness-config-.*)$/;

/** These take whichever version the server prefers, and have no manifest to fix. */
const BY_HAND = /^(?:kubectl-(?:edit|patch|label|annotate|rollout|set|last-applied)|before-first-apply)$/;

const timeOf = (entry?: ManagedFields) => entry?.time ?? "";
const ownsLastApplied = ({ fieldsV1 }: ManagedFields) =>
  fieldsV1?.["f:metadata"]?.["f:annotations"]?.[`f:${LAST_APPLIED}`] !== undefined;

/** Flux, Terraform and others embed Helm, and write under their own names. Helm marks each object that it deploys. */
export const isHelm = ({ manager = "", fieldsV1 }: ManagedFields) =>
  /^(?:helm|helm-controller|terraform-provider-helm.*)(?:\.exe)?$/.test(manager) ||
  (!manager.startsWith("kubectl") &&
    fieldsV1?.["f:metadata"]?.["f:annotations"]?.["f:meta.helm.sh/release-name"] !== undefined);

const isAfter = (later: ManagedFields, earlier?: ManagedFields) => timeOf(later) >= timeOf(earlier);

function shareField(a: FieldSet, b: FieldSet): boolean {
  const keys = Object.keys(a).filter((key) => key !== ".");
  return keys.length === 0 || keys.some((key) => b[key] && shareField(a[key] as FieldSet, b[key]));
}

/** Whether a later write set the same content, as opposed to a field or two beside it. */
function takesOver(later: ManagedFields, earlier?: ManagedFields): boolean {
  const spec = later.fieldsV1?.["f:spec"];
  return !!spec && isAfter(later, earlier) && shareField(earlier?.fieldsV1?.["f:spec"] ?? {}, spec);
}

const teamEntries = ({ metadata }: LiveObject) =>
  (metadata.managedFields ?? []).filter(
    ({ manager = "" }) => !CLUSTER_ITSELF.test(manager) && !BY_HAND.test(manager),
  );

export const isClustersOwn = ({ metadata: { managedFields = [] } }: LiveObject) =>
  managedFields.length > 0 && managedFields.every(({ manager = "" }) => CLUSTER_ITSELF.test(manager));

/** The manager of an object's content, where there is just one. */
export function soleWriter(object: LiveObject): string | undefined {
  const managers = unique(
    teamEntries(object).flatMap(({ manager, subresource }) => (subresource ? [] : manager)),
  );
  return managers.length === 1 ? managers[0] : undefined;
}

/**
 * The API versions through which an object is still written. The server converts an object to any version that it
 * serves, so only its records of past writes can tell, and most of those outlive a migration.
 */
export function writesOf(object: LiveObject, { apiVersions }: Pick<Resource, "apiVersions">): Write[] {
  const { annotations } = object.metadata;
  const entries = teamEntries(object);
  const applier = entries.find(ownsLastApplied);
  const applied: { apiVersion?: unknown } = jsonIn(annotations?.[LAST_APPLIED] ?? "{}") ?? {};
  const serverSide = entries.filter(({ operation }) => operation === "Apply");
  const deployers = entries.filter((entry) => entry.operation === "Apply" || isHelm(entry));

  const writes: Write[] = serverSide.map(({ apiVersion, manager }) => ({
    apiVersion,
    writer: manager,
    evidence: "managedFields Apply",
  }));
  // A move to another way of deploying leaves the annotation behind.
  if (typeof applied.apiVersion === "string" && !deployers.some((entry) => takesOver(entry, applier))) {
    writes.push({ apiVersion: applied.apiVersion, writer: applier?.manager, evidence: "last-applied" });
  }

  const age = ({ apiVersion }: ManagedFields) => apiVersions.indexOf(apiVersion);
  // A version that is no longer served is one that nothing writes through.
  const updates = entries.filter((entry) => entry.operation === "Update" && age(entry) >= 0);
  for (const [manager = "", own] of groupBy(updates, (entry) => entry.manager)) {
    // Times are in whole seconds. Of two that tie, the newer version is taken to be the later write.
    const [latest] = own.sort((a, b) => timeOf(b).localeCompare(timeOf(a)) || age(a) - age(b));
    // A person's `kubectl create` is over once anyone applies the object; an operator goes on writing beside them.
    const isOver = manager.startsWith("kubectl")
      ? (applier && isAfter(applier, latest)) || deployers.some((entry) => takesOver(entry, latest))
      : serverSide.some((entry) => entry.manager === manager && isAfter(entry, latest));
    if (isOver || manager === applier?.manager) continue;
    writes.push({
      apiVersion: latest.apiVersion,
      writer: manager || undefined,
      evidence: "managedFields Update",
    });
  }

  const [current] = apiVersions;
  if (writes.length === 0 && !isStable(current) && !isClustersOwn(object))
    return [{ apiVersion: current, evidence: "exists, and its kind has no newer version here" }];
  return [...groupBy(writes, ({ apiVersion }) => apiVersion).values()].map((alike) => ({
    ...alike[0],
    writer: unique(alike.flatMap(({ writer }) => writer ?? [])).join(", ") || undefined,
  }));
}
