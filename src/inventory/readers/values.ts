import { cached } from "../../base/collections.js";
import type { Evidence } from "../../model/evidence.js";
import {
  type Entry,
  entriesOf,
  POD_SECURITY_LABEL,
  POD_SECURITY_LEVELS,
  podSecurityLevel,
  ROWS,
  subjectOf,
} from "../../model/values/index.js";
import { PLACEHOLDER } from "../../model/values/row.js";
import { isRecord, Node } from "../node.js";
import type { RawUse, Reader, Resource } from "../resource.js";

/** The table's paths as a tree, so that input is entered only where a row can apply, and only once. */
interface Branch {
  entries: Entry[];
  keys: Map<string, Branch>;
}

const newBranch = (): Branch => ({ entries: [], keys: new Map() });

const branches = new Map<string, Branch>();
let owners: Map<string, string> | undefined;

/** People write a kind in any case. */
function branchOf(typed: string): Branch | undefined {
  owners ??= new Map(ROWS.flatMap(({ at }) => Object.keys(at).map((owner) => [owner.toLowerCase(), owner])));
  const owner = owners.get(typed.toLowerCase());
  if (!owner) return undefined;
  return cached(branches, owner, () => {
    const root = newBranch();
    for (const entry of ROWS.filter(({ at }) => owner in at).flatMap((row) => entriesOf(row, [owner])))
      entry.path
        .split(".")
        .reduce((branch, key) => cached(branch.keys, key, newBranch), root)
        .entries.push(entry);
    return root;
  });
}

type Found = (entry: Entry, at: Node, value?: string) => void;

function match(at: Node, entry: Entry, found: Found): void {
  const { values, words, is } = entry.row;
  const known = values ? (words?.(at) ?? [at.text]).filter((word) => values.includes(word)) : [undefined];
  if (known.length === 0 || (is && !(is instanceof RegExp ? is.test(at.text) : is(at)))) return;
  if (values || !PLACEHOLDER.test(at.text)) for (const value of known) found(entry, at, value);
}

function walk(at: Node, branch: Branch, found: Found): void {
  const { value } = at;
  if (value === null || value === undefined) return;
  if (Array.isArray(value)) {
    for (const item of at.children) walk(item, branch, found);
    return;
  }
  for (const entry of branch.entries) match(at, entry, found);
  if (typeof value !== "object") return;
  for (const [key, next] of branch.keys) {
    if (key === "**") walkAll(at, [...next.keys], found);
    else if (key === "*") for (const child of at.children) walk(child, next, found);
    else if (key in value) walk(at.get(key), next, found);
  }
}

/** A CRD's schema is most of many a repository, so this loop is kept plain. */
function walkAll(at: Node, wanted: readonly (readonly [string, Branch])[], found: Found): void {
  const fields = at.value as Record<string, unknown>;
  for (const [key, next] of wanted) if (fields[key] !== undefined) walk(at.get(key), next, found);
  for (const key in fields) {
    if (isRecord(fields[key])) walkAll(at.get(key), wanted, found);
  }
}

function usesIn(root: Node, owner: string, evidence: Evidence): RawUse[] {
  const uses: RawUse[] = [];
  const branch = branchOf(owner);
  if (branch)
    walk(root, branch, (entry, at, value) => uses.push({ subject: subjectOf(entry, value), evidence, at }));
  return uses;
}

/** The values among a program's flags. A flag is read as the list of what stands between its commas. */
export function valuesInFlags(
  program: string,
  flags: readonly { name: string; at: Node; value?: { text: string } }[],
  evidence: Evidence,
): RawUse[] {
  const lists: Record<string, string[]> = {};
  for (const { name, value } of flags) {
    const text = value && !value.text.startsWith("--") ? value.text : "true";
    lists[name] = [...(lists[name] ?? []), ...text.replace(/^["']|["']$/g, "").split(",")];
  }
  return usesIn(new Node(lists), program, evidence).flatMap((use) => {
    const flag = flags.find(({ name }) => name === use.at.parent?.key);
    return flag ? { ...use, at: flag.at } : [];
  });
}

function podSecurityOf({ root }: Resource): RawUse[] {
  const labels = root.get("metadata").get("labels");
  const at = labels.get(POD_SECURITY_LABEL);
  const [, value] = /^v(1\.\d{1,3})$/.exec(labels.get(`${POD_SECURITY_LABEL}-version`).text) ?? [];
  return POD_SECURITY_LEVELS.includes(at.text)
    ? [{ subject: podSecurityLevel(at.text), value, evidence: "label", at }]
    : [];
}

/** The values and combinations that the table of values knows. No other value is kept. */
export const readValues: Reader = (resource) => {
  const { root, kind, isBuiltIn } = resource;
  if (resource.is("Namespace")) return podSecurityOf(resource);
  const isPod = resource.is("Pod");
  const uses = isBuiltIn && !isPod ? usesIn(root, kind, "value") : [];
  for (const { parent: spec } of resource.all("containers")) {
    // A custom resource's own `spec` may have containers without being a pod's.
    if (spec?.key !== "spec" || !spec.parent || (spec.parent === root && !isPod)) continue;
    uses.push(
      ...usesIn(spec.parent, "Pod", isBuiltIn ? "value" : "value in a custom resource's pod template"),
    );
  }
  return uses;
};
