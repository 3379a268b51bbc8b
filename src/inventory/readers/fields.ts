import { isRecord, type Node } from "../node.js";
import type { Reader, Sighting } from "../resource.js";

const FIELD_NAME = /^[a-z][A-Za-z\d]{0,60}$/;

/** In nearly every object, or filled in by the server: listing them would bury the rest. */
const EVERYDAY = new Set(
  `apiVersion kind metadata featureGates selector template replicas strategy updateStrategy revisionHistoryLimit
  progressDeadlineSeconds containers initContainers volumes restartPolicy dnsPolicy schedulerName securityContext
  terminationGracePeriodSeconds serviceAccountName imagePullSecrets nodeName nodeSelector affinity tolerations
  priority priorityClassName preemptionPolicy enableServiceLinks ports type clusterIP clusterIPs ipFamilies
  ipFamilyPolicy sessionAffinity internalTrafficPolicy rules tls schedule jobTemplate accessModes resources
  storageClassName volumeMode volumeName capacity`.split(/\s+/),
);

function fieldsOf(parent: Node, owner: string, prefix: string): Sighting[] {
  if (!isRecord(parent.value)) return [];
  return Object.keys(parent.value)
    .filter((key) => !EVERYDAY.has(key) && FIELD_NAME.test(key))
    .map((key) => ({
      subject: { type: "field", name: prefix + key, owner },
      evidence: "field",
      at: parent.get(key),
    }));
}

/** The server copies `serviceAccountName` into its old twin. */
const isCopy = ({ at }: Sighting) =>
  at.key === "serviceAccount" && at.text === at.parent?.get("serviceAccountName").text;

/** A config's first two levels, and the first level of a built-in object's or any pod's `spec`. */
export const readFields: Reader = (resource) => {
  const { root, kind } = resource;
  if (resource.isConfig) {
    return fieldsOf(root, kind, "").flatMap((field) => [
      field,
      ...fieldsOf(field.at, kind, `${field.at.name}.`),
    ]);
  }
  const pods = resource.all("containers").flatMap(({ parent }) => (parent?.key === "spec" ? parent : []));
  // A custom resource's own `spec` may have containers without being a pod's.
  const podFields = pods
    .filter((spec) => spec.parent !== root || resource.is("Pod"))
    .flatMap((spec) => fieldsOf(spec, "Pod", "spec."))
    .filter((field) => !isCopy(field));
  const hasOwn = resource.isBuiltIn && !resource.is("Pod");
  return hasOwn ? [...fieldsOf(root.get("spec"), kind, "spec."), ...podFields] : podFields;
};
