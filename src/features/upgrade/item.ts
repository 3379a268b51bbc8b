import type { Event } from "../../model/event.js";
import type { Cve } from "../../model/exposure.js";
import type { Change } from "../../model/note.js";
import { CONTROL_PLANE } from "../../model/programs.js";
import type { Audience } from "../../model/reading.js";
import type { Removals } from "../../model/removal.js";
import type { Subject } from "../../model/subject.js";

/** Most serious first. */
export const CATEGORIES = [
  "removed-api",
  "action-required",
  "requirement",
  "removal",
  "planned-removal",
  "gate-default",
  "deprecation",
  "behaviour",
  "cve",
] as const;

export type Category = (typeof CATEGORIES)[number];

/** `changes` are the notes behind an item; no note stands behind two. */
export type UpgradeItem = { category: Category; hop: string; changes: Change[] } & (
  | { change: Change }
  | { removals: Removals }
  /** `onByDefault` is absent for a new beta whose note is silent on it. */
  | { flip: Event }
  | { cve: Cve }
);

const CONTROL_PLANE_OWNERS = [...CONTROL_PLANE, "admission", "scheduler"];
const ON_NODES = /^Kube(?:let|Proxy)Configuration$|^CredentialProviderConfig$|^ExecCredential$/;

export function audienceOfSubject({ type, name, owner = "" }: Subject): Audience | undefined {
  if (
    owner.startsWith("kubeadm") ||
    name.includes("kubeadm") ||
    /^(?:Cluster|Init|Join)Configuration$/.test(owner)
  )
    return "kubeadm";
  const isConfig = type === "config" || (type === "field" && owner.endsWith("Configuration"));
  return CONTROL_PLANE_OWNERS.includes(owner) || (isConfig && !ON_NODES.test(owner))
    ? "control-plane"
    : undefined;
}

/** Who alone can act on an item, unless that is anyone. */
export function audienceOf(item: UpgradeItem): Audience | undefined {
  if ("removals" in item) return audienceOfSubject(item.removals[0].subject);
  if ("change" in item) return item.change.reading?.audience;
  return item.changes.some(({ reading }) => reading?.audience === "kubeadm") ? "kubeadm" : undefined;
}
