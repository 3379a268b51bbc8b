import { CORE_VALIDATION, isNoDnsLabel, isNoSubdomain } from "./formats.js";
import { above, has, holderOf, type Place, placesAt, type Row, textsAt } from "./row.js";

const SERVICE_WARNINGS = "pkg/api/service/warnings.go";

const serviceType = (place: Place) => above(place, "spec").get("spec").get("type").text || "ClusterIP";
const annotation = (place: Place, key: string) =>
  above(place, "metadata").get("metadata").get("annotations").get(key);
const inEach = (kinds: string[], path: string | string[]) =>
  Object.fromEntries(kinds.map((kind) => [kind, path]));

const WEBHOOKS = ["ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"];

/** Whether a role allows a verb on a subresource of pods. */
const allows = (role: Place, verb: string, resource: string) =>
  placesAt(role, "rules").some((rule) => {
    const names = (list: string, ...wanted: string[]) =>
      textsAt(rule, list).some((text) => text === "*" || wanted.includes(text));
    return (
      names("apiGroups", "") &&
      names("verbs", verb) &&
      names("resources", resource, resource.replace("pods", "*"))
    );
  });

/** As the server compares them: without dashes. */
const STRING_FORMATS = new Set(
  `bsonobjectid uri email hostname ipv4 ipv6 cidr mac uuid uuid3 uuid4 uuid5 isbn isbn10 isbn13 creditcard ssn hexcolor
  rgbcolor byte password date duration datetime k8sshortname k8slongname`.split(/\s+/),
);
const FORMAT = { CustomResourceDefinition: "spec.versions.schema.**.format" };
const isOfString = (format: Place) => format.text !== "" && holderOf(format).get("type").text === "string";

export const OBJECT_ROWS: Row[] = [
  {
    at: inEach(["Deployment", "ReplicaSet", "ReplicationController", "Job", "CronJob"], "metadata.name"),
    is: /\.|.{64}/,
    what: "with a dot or more than 63 characters",
    warnedFrom: "1.27",
    source: 114412,
  },
  {
    at: { CronJob: "spec.schedule" },
    is: /TZ/,
    what: "with `TZ` or `CRON_TZ`",
    warnedFrom: "1.23",
    refusedFrom: "1.29",
    source: 116252,
    advice: "Move the zone to `spec.timeZone`.",
  },
  {
    at: { CronJob: "spec.jobTemplate.spec.podFailurePolicy.rules.onPodConditions" },
    is: (condition) => !has(condition, "status"),
    what: "without a `status`",
    notBefore: "1.26",
    allowedFrom: "1.34",
    source: 131525,
    advice: 'Add `status: "True"`, which is the default.',
  },

  {
    at: inEach(
      ["Deployment", "ReplicaSet", "ReplicationController"],
      "spec.template.spec.volumes.gcePersistentDisk",
    ),
    is: (disk) =>
      disk.get("readOnly").text !== "true" && Number(above(disk, "template").get("replicas").text) > 1,
    what: "that several replicas write",
    allowedFrom: "1.29",
    source: 121083,
  },

  {
    at: { HorizontalPodAutoscaler: "spec.scaleTargetRef" },
    is: (target) =>
      has(target, "kind") &&
      !/^(?:[^/]+\/[^/]*|.*\$\{.*)$/.test(target.get("apiVersion").text) &&
      target.get("kind").text !== "ReplicationController",
    what: "without a group in its `apiVersion`",
    refusedFrom: "1.34",
    source: 132537,
    advice: "Give the whole `apiVersion`, such as `apps/v1`.",
  },
  {
    at: { HorizontalPodAutoscaler: "spec.minReplicas" },
    values: ["0"],
    allowedFrom: "1.37",
    allowedBy: "HPAScaleToZero",
    source: "pkg/apis/autoscaling/validation/validation.go",
  },

  {
    at: {
      Service: "metadata.name",
      Ingress: ["spec.rules.http.paths.backend.service.name", "spec.defaultBackend.service.name"],
    },
    is: /^\d/,
    what: "with a leading digit",
    allowedFrom: "1.36",
    allowedBy: "RelaxedServiceNameValidation",
    source: 136389,
  },
  {
    at: { Service: "spec.ports.port" },
    values: ["10250"],
    is: (port) => serviceType(port) === "LoadBalancer",
    what: "of %s on a LoadBalancer",
    allowedFrom: "1.33",
    source: 129174,
  },
  {
    at: { Service: "spec" },
    is: (spec) =>
      spec.get("type").text === "LoadBalancer" &&
      new Set(placesAt(spec, "ports").map((port) => port.get("protocol").text || "TCP")).size > 1,
    what: "of a LoadBalancer with `ports` of more than one `protocol`",
    allowedFrom: "1.24",
    allowedBy: "MixedProtocolLBService",
    source: 109213,
  },
  {
    at: { Service: "spec.externalTrafficPolicy" },
    is: (policy) =>
      policy.text !== "" && serviceType(policy) === "ClusterIP" && has(holderOf(policy), "externalIPs"),
    what: "on a ClusterIP Service with `externalIPs`",
    allowedFrom: "1.29",
    source: 119150,
  },
  {
    at: { Service: "spec.trafficDistribution" },
    values: ["PreferSameZone", "PreferSameNode"],
    notBefore: "1.31",
    allowedFrom: "1.34",
    allowedBy: "PreferSameTrafficDistribution",
    source: 132127,
  },
  {
    at: { Service: "spec.trafficDistribution" },
    values: ["PreferClose"],
    deprecatedIn: "1.35",
    source: 134457,
    advice: "Use `PreferSameZone`, which means the same.",
  },
  {
    at: { Service: "metadata.annotations" },
    is: (annotations) => {
      const [old, mode] = ["topology-aware-hints", "topology-mode"].map((key) =>
        annotations.get(`service.kubernetes.io/${key}`),
      );
      return old?.value !== undefined && mode?.value !== undefined && old.text !== mode.text;
    },
    what: "in which `topology-aware-hints` and `topology-mode` differ",
    refusedFrom: "1.27",
    source: 116612,
    advice: "Keep only `service.kubernetes.io/topology-mode`.",
  },
  {
    at: { Service: ["spec.loadBalancerIP", "spec.externalIPs", "spec.sessionAffinity"] },
    is: (place) => !["", "None"].includes(place.text) && holderOf(place).get("clusterIP").text === "None",
    what: "on a headless Service, which ignores it,",
    warnedFrom: "1.34",
    source: 132214,
  },
  {
    at: { Service: "spec.externalName" },
    is: (name) => name.text !== "" && serviceType(name) !== "ExternalName",
    what: "on another type of Service, which ignores it,",
    warnedFrom: "1.28",
    source: SERVICE_WARNINGS,
  },
  {
    at: { Ingress: "spec.ingressClassName" },
    is: (name) => name.text !== "" && annotation(name, "kubernetes.io/ingress.class").text === name.text,
    what: "together with the annotation `kubernetes.io/ingress.class`",
    allowedFrom: "1.27",
    source: 115447,
    advice: "Keep only `spec.ingressClassName`.",
  },
  {
    at: { EndpointSlice: "addressType" },
    values: ["FQDN"],
    deprecatedIn: "1.27",
    source: "pkg/registry/discovery/endpointslice/strategy.go",
  },

  {
    at: { PersistentVolume: "spec.persistentVolumeReclaimPolicy" },
    values: ["Recycle"],
    warnedFrom: "1.30",
    source: 122339,
  },
  {
    at: {
      PersistentVolume: ["controllerPublish", "controllerExpand", "nodePublish"].map(
        (step) => `spec.csi.${step}SecretRef.name`,
      ),
    },
    is: (name) => isNoDnsLabel(name) && !isNoSubdomain(name),
    what: "with a dot or more than 63 characters",
    allowedFrom: "1.27",
    source: 114776,
  },
  {
    at: { PersistentVolumeClaim: "spec.dataSourceRef.apiGroup" },
    is: isNoSubdomain,
    what: "that is not a group's name",
    refusedFrom: "1.29",
    source: CORE_VALIDATION,
  },

  {
    at: { PriorityLevelConfiguration: "spec.limited.nominalConcurrencyShares" },
    values: ["0"],
    is: (shares) => above(shares, "apiVersion").get("apiVersion").text.endsWith("/v1"),
    notBefore: "1.29",
    allowedFrom: "1.30",
    allowedBy: "ZeroLimitedNominalConcurrencyShares",
    source: 123001,
  },
  {
    at: inEach(["Role", "ClusterRole"], "rules.resources"),
    values: ["pods/exec", "pods/attach", "pods/portforward"],
    is: (resource) => {
      const role = above(resource, "rules");
      return allows(role, "get", resource.text) && !allows(role, "create", resource.text);
    },
    what: "with `get` but not `create` on `%s`",
    refusedFrom: "1.35",
    refusedBy: "AuthorizePodWebsocketUpgradeCreatePermission",
    effect: "no longer lets WebSocket clients connect",
    source: 134577,
    advice: "Add the verb `create` if the role is meant to allow that.",
  },
  {
    at: inEach(WEBHOOKS, "webhooks.rules.resources"),
    values: [
      "token",
      "selfsubject",
      "subjectaccess",
      "localsubjectaccess",
      "selfsubjectaccess",
      "selfsubjectrules",
    ].map((name) => `${name}reviews`),
    refusedFrom: "1.37",
    refusedBy: "ExcludeAdmissionWebhookVirtualResources",
    effect: "no longer reaches the webhook",
    source: 140019,
  },

  {
    at: { CustomResourceDefinition: "spec.conversion.webhook.clientConfig.caBundle" },
    is: ({ text }) => text !== "" && !Buffer.from(text, "base64").includes("BEGIN CERTIFICATE"),
    what: "without a certificate",
    refusedFrom: "1.31",
    effect: "keeps a new CRD from being served",
    source: 124061,
    advice: "Leave `caBundle` out if a controller injects it.",
  },
  {
    at: FORMAT,
    is: (format) => isOfString(format) && !STRING_FORMATS.has(format.text.replaceAll("-", "")),
    what: "that the server does not know",
    warnedFrom: "1.34",
    source: 133136,
  },
  {
    at: FORMAT,
    values: ["k8s-short-name", "k8s-long-name"],
    allowedFrom: "1.34",
    effect: "is not enforced",
    source: 132504,
  },
];
