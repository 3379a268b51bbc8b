import type { Evidence } from "../../model/evidence.js";
import {
  allKinds,
  type FieldType,
  HIDDEN_KEY,
  type Kind,
  kindNamed,
  type Member,
  typeOf,
} from "../../model/fields.js";
import { withChoice } from "../arguments.js";
import { isRecord, Node } from "../node.js";
import type { RawUse, Reader, Resource } from "../resource.js";
import { isFromServer } from "../server-output.js";

/** A key that looks like a word can be repeated. Any other may be a token that has slipped out of its place. */
const WORD = /^(?=.{1,50}$)[A-Za-z][A-Za-z_-]*\d{0,3}[A-Za-z]*$/;
/** Directives of a patch, and what SOPS adds to a file that it encrypts. Neither reaches the server. */
const NOT_SENT = /^(?:\$.*|sops)$/;
/** The server fills these in, so in its own output they are in every object and tell nothing. */
const FILLED_IN = new Set(
  `status managedFields selfLink clusterIPs ipFamilies ipFamilyPolicy internalTrafficPolicy allocateLoadBalancerNodePorts
  completionMode suspend podReplacementPolicy persistentVolumeClaimRetentionPolicy maxSurge`.split(/\s+/),
);
/** In nearly every object, so listing them would bury the rest. */
const EVERYDAY = new Set(
  `selector template replicas strategy updateStrategy revisionHistoryLimit progressDeadlineSeconds containers
  initContainers volumes restartPolicy dnsPolicy schedulerName securityContext terminationGracePeriodSeconds
  serviceAccountName imagePullSecrets nodeName nodeSelector affinity tolerations priority priorityClassName
  preemptionPolicy enableServiceLinks ports type clusterIP sessionAffinity rules tls schedule jobTemplate accessModes
  resources storageClassName volumeMode volumeName capacity`.split(/\s+/),
);
const READ_ELSEWHERE = new Set(["apiVersion", "kind", "featureGates"]);
/** Go reads these as it reads a config without the field. */
const ZERO = /^(?:false|0s?|)$/;

function isEmpty({ value }: Node): boolean {
  return value === null || (typeof value === "object" && Object.keys(value).length === 0);
}

/** The server copies `serviceAccountName` into its old twin. */
const isCopy = (at: Node) =>
  at.key === "serviceAccount" && at.text === at.parent?.get("serviceAccountName").text;

/** Walks a document beside its type, and keeps the fields of which some minor makes something else than the others. */
class FieldWalk {
  readonly found: RawUse[] = [];
  private readonly isLive: boolean;

  constructor(
    resource: Resource,
    private readonly isInCustomResource = false,
  ) {
    this.isLive = isFromServer(resource);
  }

  /** `path` leads from `kind` to the node, and ends in a dot. */
  visit(node: Node, kind: Kind, type: FieldType = kind, path = ""): void {
    const { value } = node;
    if (Array.isArray(value)) for (const item of node.children) this.visit(item, kind, type, path);
    if (!isRecord(value)) return;
    for (const key in value) {
      const member = type.members.get(key);
      if (member && path === "spec." && !member.varies) this.addStable(new Node(value[key], key, node), kind);
      if (!member) this.addUnknown(new Node(value[key], key, node), kind, type, path);
      else if (member.varies || member.typeName || kind.isConfig)
        this.visitField(new Node(value[key], key, node), member, kind, type, path);
    }
    if (kind.isConfig && type.name.endsWith(".PluginConfig")) {
      const args = kindNamed(kind.apiVersion, `${node.get("name").text}Args`);
      if (args) this.visit(node.get("args"), args);
    }
  }

  private visitField(at: Node, member: Member, kind: Kind, parent: FieldType, path: string): void {
    if (this.isLive && FILLED_IN.has(member.name)) return;
    const name = path + member.name;
    // A cluster has few configs, and any release's notes may deprecate one of their settings.
    if (member.varies || (kind.isConfig && !READ_ELSEWHERE.has(name))) this.addField(at, member, kind, name);
    const type = typeOf(member);
    // Every minor refuses a map in place of a list, and its keys are no fields.
    if (!type || (member.isList && !Array.isArray(at.value))) return;
    if (type.hasValues) {
      for (const item of member.isList ? at.children : [at])
        if (type.members.has(item.text)) this.add(item, kind, `${name}=${item.text}`);
    } else if (type.name === "v1.PodTemplateSpec") this.visitPod(at);
    else {
      // A CRD's schema holds itself at any depth, under the user's own names.
      const inner = type === parent ? path : `${name}.`;
      if (member.isMap) for (const item of at.children) this.visit(item, kind, type, inner);
      else this.visit(at, kind, type, inner);
    }
  }

  visitPod(template: Node): void {
    this.visit(template, kindNamed("v1", "Pod") as Kind);
  }

  private addField(at: Node, { steps, gates, harmless }: Member, kind: Kind, name: string): void {
    const isZero = kind.isConfig && typeof at.value !== "object" && ZERO.test(at.text);
    const isUnset = isEmpty(at) || isZero || at.text === harmless;
    // `false` is what leaving a deprecated field out means.
    const isChosen = gates.length > 0 || kind.isConfig ? !isUnset : at.text !== "false" && !isCopy(at);
    if (isChosen || steps.length > 0) this.add(at, kind, name, isUnset ? "empty field" : "field");
  }

  /** A later release may deprecate it, and its alert must find who uses it. */
  private addStable(at: Node, kind: Kind): void {
    if (
      EVERYDAY.has(at.name) ||
      FILLED_IN.has(at.name) ||
      kind.isConfig ||
      isEmpty(at) ||
      at.text === "false"
    )
      return;
    const subject = { type: "field", name: `spec.${at.name}`, owner: kind.kind } as const;
    this.found.push({ subject, value: kind.apiVersion, evidence: "stable field", at });
  }

  private addUnknown(at: Node, kind: Kind, type: FieldType, path: string): void {
    const key = at.name;
    if (this.isInCustomResource || NOT_SENT.test(key) || type.members.has(key)) return;
    this.add(at, kind, path + (WORD.test(key) ? key : HIDDEN_KEY), "unknown field");
  }

  private add(at: Node, kind: Kind, name: string, evidence: Evidence = "field"): void {
    const use: RawUse = {
      subject: { type: "field", name, owner: kind.kind },
      value: kind.apiVersion,
      evidence: this.isInCustomResource ? "field of a custom resource's pod template" : evidence,
      at,
    };
    if (this.isInCustomResource && evidence === "empty field") return;
    this.found.push(...(kind.isConfig ? withChoice(use, at.text) : [use]));
  }
}

function kindOf({ apiVersion, kind, isBuiltIn, isConfig }: Resource): Kind | undefined {
  if (!isConfig || !apiVersion.endsWith("/")) return isBuiltIn ? kindNamed(apiVersion, kind) : undefined;
  // A patch names no version, which only a kind that has one can do without.
  const versions = allKinds().filter((each) => each.kind === kind);
  return versions.length === 1 ? versions[0] : undefined;
}

/** The fields of a built-in kind or a config, each by its place in its type. Of any other kind, its pod templates'. */
export const readFields: Reader = (resource) => {
  const kind = kindOf(resource);
  const walk = new FieldWalk(resource, !kind);
  if (kind) walk.visit(resource.root, kind);
  else {
    for (const { value, parent: spec } of resource.all("containers")) {
      // A custom resource's own `spec` may have containers without being a pod's.
      if (Array.isArray(value) && spec?.key === "spec" && spec.parent?.parent) walk.visitPod(spec.parent);
    }
  }
  return walk.found;
};
