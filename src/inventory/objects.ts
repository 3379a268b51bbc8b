import { isRecord, type Node } from "./node.js";
import { Resource } from "./resource.js";
import type { YamlDocument } from "./yaml.js";

export const API_VERSION = /^(?:[a-z\d][a-z\d.-]{0,252}\/)?[a-z\d]{1,63}$/i;
const KIND = /^[a-z][a-z\d-]{0,252}$/i;

export const UNCLEAR =
  "This object has no readable `apiVersion` and `kind`. Check their spelling, case and quotes.";
const RUN_TOGETHER = "Two objects run together here. Put a line of `---` between them.";
const NO_ITEMS =
  "This List has no `items` to read. Check the key's spelling and case, and that each item starts with `-`.";

/** Tells a damaged object from other YAML, such as a chart's values or its Chart.yaml. */
function isMeantAsObject(node: Node): boolean {
  const keys = node.children.map(({ name }) => name.replace(/\W/g, "").toLowerCase());
  const marks = ["apiversion", "kind", "metadata", "spec", "items"].filter((mark) => keys.includes(mark));
  return marks.length > 1 || node.get("apiVersion").text.includes("/");
}

/** Hands over each object in a document, out of any lists, and each other map as a resource without a kind. */
export function visitObjects(
  document: YamlDocument,
  take: (resource: Resource) => void,
  refuse: (at: Node, message: string) => void,
): void {
  function repeatsIdentity(node: Node): boolean {
    const keys = document.keysOf(node);
    return ["apiVersion", "kind", "items"].some((key) => keys.indexOf(key) !== keys.lastIndexOf(key));
  }

  /** The API server leaves `apiVersion` and `kind` off the items of a typed list; `implied` supplies them. */
  function visit(node: Node, implied?: { apiVersion: string; kind: string }): void {
    if (Array.isArray(node.value)) for (const item of node.children) visit(item, implied);
    if (typeof node.value === "string" && /apiVersion/i.test(node.value)) refuse(node, UNCLEAR);
    if (!isRecord(node.value)) return;
    const apiVersion = node.get("apiVersion").text || (implied?.apiVersion ?? "");
    const kind = node.get("kind").text || (implied?.kind ?? "");
    const itemKind = kind.replace(/list$/i, "");
    const items = node.get("items");
    if (repeatsIdentity(node)) refuse(node, RUN_TOGETHER);
    else if (kind !== itemKind && Array.isArray(items.value) && items.value.length > 0) {
      visit(items, itemKind ? { apiVersion, kind: itemKind } : undefined);
    } else if (kind === "Template" && Array.isArray(node.value.objects)) visit(node.get("objects"));
    else if (kind && !itemKind && !Array.isArray(items.value)) refuse(node, NO_ITEMS);
    else if (API_VERSION.test(apiVersion) && KIND.test(kind)) take(new Resource(node, apiVersion, kind));
    else if (isMeantAsObject(node)) refuse(node, UNCLEAR);
    else take(new Resource(node, "", ""));
  }

  for (const root of document.roots) visit(root);
}
