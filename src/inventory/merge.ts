import type { InventoryExport } from "../model/cluster.js";
import type { Use } from "../model/use.js";
import { CONFIG_MAPS } from "./cluster/config-maps.js";
import { HELM_RELEASE } from "./cluster/helm.js";
import { Tally } from "./tally.js";

const PASTE = "paste";

/** An object's name, or the file of a use that is in no object. */
function nameOf({ object, file }: Use): string | undefined {
  if (!object) return file === PASTE ? undefined : file;
  return `${object.kind} ${object.namespace ?? "default"}/${object.name}`;
}

const namesIn = (uses: readonly Use[]) => new Set(uses.flatMap((use) => nameOf(use) ?? []));

function distinct(uses: readonly Use[]): Use[] {
  const tally = new Tally(() => true);
  for (const use of uses) tally.add(use);
  return tally.uses();
}

/** Without these objects. The unlisted objects that one of them stood for are still counted. */
function without(uses: readonly Use[], names: ReadonlySet<string | undefined>): Use[] {
  return uses.flatMap((use) => {
    if (!names.has(nameOf(use))) return use;
    const { object, others, othersHere } = use;
    if (!object || !others) return [];
    const unnamed = { ...object, name: "", namespace: othersHere ? object.namespace : undefined };
    return { ...use, object: unnamed, others: others - 1, othersHere: othersHere && othersHere - 1 };
  });
}

/** `added` takes the place of objects of the same name. The whole is as old as its oldest part. */
export function withAdded<Last extends InventoryExport>(last: Last, added: InventoryExport): Last {
  const names = namesIn(added.uses);
  const replaced = [...namesIn(last.uses)].filter((name) => names.has(name)).length;
  return {
    ...last,
    objects: Math.max(last.objects - replaced, 0) + added.objects,
    takenAt: Math.min(last.takenAt, added.takenAt),
    uses: distinct([...without(last.uses, names), ...added.uses]),
  };
}

const listOf = ({ file, object }: Use) => (file?.startsWith(HELM_RELEASE) ? HELM_RELEASE : object?.kind);

const LOST_CONFIG_MAPS =
  "`configmaps`: earlier scans were allowed to list them. Grant that again, or forget the cluster to drop what they found.";

/** What a scan could not read keeps its last known uses, and the result stays incomplete. */
export function keepUnread(last: InventoryExport | undefined, next: InventoryExport): InventoryExport {
  if (!last) return next;
  const { listed = [], version } = next;
  const { kind } = CONFIG_MAPS;
  const names = namesIn(next.uses);
  const isReread = (use: Use) => listOf(use) === kind && names.has(nameOf(use) ?? "");
  const unread = last.uses.filter((use) => !listed.includes(listOf(use) ?? "") && !isReread(use));
  // The right to list ConfigMaps is optional, so only the last scan shows that it has been lost.
  const lost = version && last.listed?.includes(kind) ? unread.filter((use) => listOf(use) === kind) : [];
  if (!next.partial && lost.length === 0) return next;
  const kept = next.partial ? unread : lost;
  return {
    ...next,
    partial: true,
    unseen: lost.length > 0 && !next.partial ? [LOST_CONFIG_MAPS, ...next.unseen] : next.unseen,
    listed: lost.length > 0 ? [...listed, kind] : listed,
    nodes: listed.includes("Node") ? next.nodes : (last.nodes ?? next.nodes),
    uses: distinct([...next.uses, ...kept]),
  };
}

/** How many of the last inventory's objects the next one lacks. */
export function droppedObjects(last: InventoryExport, next: InventoryExport): number {
  // A cluster's objects are too many to be all listed, so two scans are compared by their counts.
  const kept = namesIn(next.uses);
  const missing = next.version ? [] : [...namesIn(last.uses)].filter((name) => !kept.has(name));
  return Math.min(last.objects, Math.max(last.objects - next.objects, missing.length));
}
