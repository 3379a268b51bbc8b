import { unique } from "../base/collections.js";
import { UNCONFIRMED_HELM } from "../model/evidence.js";
import type { LiveObject } from "./cluster/live-object.js";
import { isStable } from "./cluster/resources.js";
import { HELM, writesOf } from "./cluster/writers.js";
import { API_VERSION } from "./objects.js";
import type { RawUse, Resource } from "./resource.js";

export const NO_WRITERS =
  "The API versions through which some objects are written: they came from a server, which converts them. Add `--show-managed-fields` to `kubectl get`, or run `sigwatch scan`.";

export function isFromServer({ root, isBuiltIn }: Resource): boolean {
  const metadata = root.get("metadata");
  return isBuiltIn && metadata.get("uid").text !== "" && metadata.get("resourceVersion").text !== "";
}

/** The parts that tell who writes an object, in the shape that a server gives them, whatever the file holds. */
function liveObjectOf({ root, object }: Resource): LiveObject {
  const metadata = root.get("metadata");
  const annotations = metadata.get("annotations").children.map(({ name, text }) => [name, text]);
  const managedFields = metadata.get("managedFields").children.map((entry) => ({
    manager: entry.get("manager").text.slice(0, 128),
    operation: entry.get("operation").text === "Apply" ? ("Apply" as const) : ("Update" as const),
    apiVersion: entry.get("apiVersion").text,
    time: entry.get("time").text,
    subresource: entry.get("subresource").text,
    fieldsV1: Object(entry.get("fieldsV1").value),
  }));
  return { metadata: { name: object.name, annotations: Object.fromEntries(annotations), managedFields } };
}

/**
 * A server prints an object in the version that was asked for, so its records of writes count, as in a scan.
 * Undefined where the output has none.
 */
export function writtenVersions(resource: Resource): RawUse[] | undefined {
  const live = liveObjectOf(resource);
  const recorded = (live.metadata.managedFields ?? []).map(({ apiVersion }) => apiVersion);
  const [current = "", ...older] = unique([...recorded.filter(isStable), resource.apiVersion, ...recorded]);
  const writes = writesOf(live, { apiVersions: [current, ...older] });
  if (writes.length === 0 && recorded.length === 0) return undefined;
  return writes
    .filter(({ apiVersion }) => API_VERSION.test(apiVersion))
    .map(({ apiVersion, writer, evidence }) => ({
      subject: { type: "api", name: apiVersion, owner: resource.kind },
      writer,
      evidence: writer === HELM && !isStable(apiVersion) ? UNCONFIRMED_HELM : evidence,
      at: resource.root.get("apiVersion"),
    }));
}
