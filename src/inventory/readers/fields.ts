import { withChoice } from "../arguments.js";
import { isRecord, type Node } from "../node.js";
import type { RawUse, Reader, Resource } from "../resource.js";

const FIELD_NAME = /^[a-z][A-Za-z\d]{0,60}$/;

/** In nearly every object, or filled in by the server: listing them would bury the rest. */
const EVERYDAY = new Set(
  `apiVersion kind metadata featureGates selector template replicas strategy updateStrategy revisionHistoryLimit
  progressDeadlineSeconds containers initContainers volumes restartPolicy dnsPolicy schedulerName securityContext
  terminationGracePeriodSeconds serviceAccountName imagePullSecrets nodeName nodeSelector affinity tolerations
  priority priorityClassName preemptionPolicy enableServiceLinks ports type clusterIP clusterIPs ipFamilies
  ipFamilyPolicy sessionAffinity internalTrafficPolicy rules tls schedule jobTemplate accessModes resources
  storageClassName volumeMode volumeName capacity name generateName namespace labels annotations uid resourceVersion
  generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds ownerReferences finalizers managedFields`.split(
    /\s+/,
  ),
);

function fieldsOf(parent: Node, owner: string, prefix: string): RawUse[] {
  if (!isRecord(parent.value)) return [];
  return Object.keys(parent.value)
    .filter((key) => !EVERYDAY.has(key) && FIELD_NAME.test(key))
    .map((key) => ({
      subject: { type: "field", name: prefix + key, owner },
      evidence: "field",
      at: parent.get(key),
    }));
}

/** Each field, and the fields of its value or of its items. */
const withInner = (field: RawUse): RawUse[] => {
  const { at, subject } = field;
  const values = Array.isArray(at.value) ? at.children : [at];
  return [field, ...values.flatMap((value) => fieldsOf(value, subject.owner ?? "", `${subject.name}.`))];
};

/** `false` is what leaving a field out means, and the server copies `serviceAccountName` into its old twin. */
const isChosen = ({ at }: RawUse) =>
  at.text !== "false" &&
  (at.key !== "serviceAccount" || at.text !== at.parent?.get("serviceAccountName").text);

/** How a container's hooks are run. */
function hookFields(resource: Resource): RawUse[] {
  return resource.within("lifecycle").flatMap((hook) => {
    const containers = hook.parent?.parent?.parent?.name ?? "";
    const isHook = /^(?:c|initC)ontainers$/.test(containers) && FIELD_NAME.test(hook.name);
    return isHook ? fieldsOf(hook, "Pod", `spec.${containers}.lifecycle.${hook.name}.`) : [];
  });
}

/** Two levels of a config and of any pod's `spec`, and one of a built-in object's `spec` and `metadata`. */
export const readFields: Reader = (resource) => {
  const { root, kind } = resource;
  if (resource.isConfig)
    return fieldsOf(root, kind, "")
      .flatMap(withInner)
      .flatMap((field) => withChoice(field, field.at.text));
  const isPod = resource.is("Pod");
  const found = resource.isBuiltIn && !isPod ? fieldsOf(root.get("spec"), kind, "spec.") : [];
  if (resource.isBuiltIn) found.push(...fieldsOf(root.get("metadata"), kind, "metadata."));
  for (const { parent: spec } of resource.all("containers")) {
    // A custom resource's own `spec` may have containers without being a pod's.
    if (spec?.key !== "spec" || (spec.parent === root && !isPod)) continue;
    found.push(...fieldsOf(spec, "Pod", "spec.").flatMap(withInner));
  }
  return found.concat(hookFields(resource)).filter(isChosen);
};
