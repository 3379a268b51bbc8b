import { YAMLException } from "js-yaml";
import { isRecord, type Node } from "./node.js";
import { isUnitFile } from "./pieces.js";
import { FILE_READERS, OBJECT_READERS } from "./readers/index.js";
import { type RawUse, type Reader, Resource } from "./resource.js";
import { readUnitFile } from "./unit-file.js";
import { AliasError, parseYaml } from "./yaml.js";

/** Where an object may hold another file as text. */
function textsIn(resource: Resource): Node[] {
  const { root } = resource;
  if (resource.is("ConfigMap")) return root.get("data").children;
  if (resource.kind === "GrafanaDashboard") return [root.get("spec").get("json")];
  if (resource.isBuiltIn) return [];
  // What installers write on a node: Cluster API's files, and Ignition's units.
  return [
    ...resource.within("files").map((file) => file.get("content")),
    ...[...resource.within("units"), ...resource.within("dropins")].map((unit) => unit.get("contents")),
  ];
}

/** kind's patches are parts of kubeadm's configs, without a version. */
function usesInPatch(at: Node): RawUse[] {
  return documentsIn(at.text)
    .map((root) => new Resource(root, "kubeadm.k8s.io/"))
    .flatMap((patch) => OBJECT_READERS.flatMap((read) => read(patch)))
    .filter(({ subject }) => subject.type !== "config")
    .map((use) => ({ ...use, at }));
}

/** Text that does not parse may be a template or another format, and is not ours to judge. */
function documentsIn(text: string): Node[] {
  try {
    return parseYaml(text).roots.filter(({ value }) => isRecord(value));
  } catch (error) {
    if (error instanceof YAMLException || error instanceof AliasError) return [];
    throw error;
  }
}

/** A config written out inside another, as a webhook's is in an AdmissionConfiguration. */
export const readNested: Reader = (resource) =>
  ["configuration", "config", "auditPolicy", "kubeletConfig"]
    .flatMap((key) => resource.all(key))
    .filter((node) => node.get("apiVersion").text.includes(".k8s.io/"))
    .map((node) => new Resource(node))
    .flatMap((inner) => (inner.isConfig && inner.kind ? OBJECT_READERS.flatMap((read) => read(inner)) : []));

const WORTH_PARSING = /\.config\.k8s\.io\/|(?:kubeadm|audit|apiserver)\.k8s\.io\/|\bexpr"?:/;

/** A component config, rule file, dashboard or env file inside an object. */
function usesInText(at: Node): RawUse[] {
  if (typeof at.value !== "string") return [];
  if (/kube/i.test(at.value) && isUnitFile(at.value)) return readUnitFile(at, at.name) ?? [];
  if (!WORTH_PARSING.test(at.value)) return [];
  return documentsIn(at.value)
    .map((root) => new Resource(root))
    .flatMap((inner) =>
      [...(inner.isConfig ? OBJECT_READERS : FILE_READERS), readNested].flatMap((read) => read(inner)),
    )
    .map((use) => ({ ...use, at }));
}

/** Runs the other readers on the files inside an object, one level deep. */
export const readEmbedded: Reader = (resource) => [
  ...textsIn(resource).flatMap(usesInText),
  ...resource.within("kubeadmConfigPatches").flatMap(usesInPatch),
];
