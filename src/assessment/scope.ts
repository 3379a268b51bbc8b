import { groupBy } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import { CONTROL_PLANE } from "../model/programs.js";
import type { Subject } from "../model/subject.js";
import { placeKey, type Use } from "../model/use.js";
import { historyOf } from "./history.js";

/**
 * Whether a use is in kubeadm's config or a static pod of the control plane, which a managed cluster does not have.
 * The same program in a Deployment, and any node's config, is the user's own.
 */
export function isProvidersUse({ object }: Use): boolean {
  if (!object) return false;
  const { apiVersion, kind, namespace, name } = object;
  if (apiVersion.startsWith("kubeadm.k8s.io/")) return true;
  if (namespace !== "kube-system") return false;
  return kind === "Pod"
    ? CONTROL_PLANE.some((program) => name.startsWith(program))
    : name === "kubeadm-config";
}

/** The labels and taints that take over from one. */
export const successorsOf = (catalog: Catalog, subject: Subject): Subject[] =>
  subject.type === "label"
    ? historyOf(catalog, subject).flatMap(({ replacements = [] }) =>
        replacements.map(({ name }) => ({ ...subject, name })),
      )
    : [];

/** A toleration does no harm beside one for the taint's successor: it is there for older clusters. */
export function withoutFallbacks(catalog: Catalog, uses: readonly Use[]): Use[] {
  const tolerations = groupBy(
    uses.filter(({ evidence }) => evidence === "toleration"),
    placeKey,
  );
  const isFallback = (use: Use) =>
    successorsOf(catalog, use.subject).some(({ name }) =>
      tolerations.get(placeKey(use))?.some(({ subject }) => subject.name === name),
    );
  return uses.filter((use) => use.evidence !== "toleration" || !isFallback(use));
}
