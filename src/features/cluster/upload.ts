import { InputError } from "../../base/errors.js";
import { MINUTE } from "../../base/time.js";
import { refuseOversized, takeInventory } from "../../inventory/export.js";
import { droppedObjects, keepUnread, withAdded } from "../../inventory/merge.js";
import type { Catalog } from "../../model/catalog.js";
import type { InventoryExport } from "../../model/cluster.js";
import type { UsesRequest } from "../../question/cluster.js";
import { clustersIn } from "../../store/clusters.js";
import {
  inventoryOf,
  type StoredInventory,
  saveInventory,
  savePendingInventory,
  takePendingInventory,
} from "../../store/inventories.js";
import type { Request } from "../chat.js";
import type { Context } from "../context.js";
import { clusterAt, refuseShared, refuseUnknownVersions, rememberClusters } from "./remember.js";

export const PENDING_MINUTES = 60;
/** Fewer are quickly sent again. */
const FEWEST_DROPPED = 3;

export type Upload =
  | { outcome: "stored"; last?: StoredInventory; sent: InventoryExport }
  | { outcome: "unconfirmed"; last: StoredInventory; dropped: number };

export const unknownCluster = (name: string) =>
  `There is no cluster \`${name}\` here. Give its version first, as in \`cluster ${name} 1.29.4\`.`;

/** Stores what was sent. With nothing sent, `add` and `replace` confirm an earlier upload, and `uses` changes nothing. */
export async function upload(
  { store, clock }: Context,
  { place, user, files = [] }: Request,
  catalog: Catalog,
  { name, pasted, verb }: UsesRequest,
): Promise<Upload | undefined> {
  const inputs = [
    ...pasted.map((text) => ({ name: "paste", read: async () => Buffer.from(text) })),
    ...files,
  ];
  if (inputs.length === 0 && verb === "uses") return undefined;
  const now = clock();
  const key = { workspace: place.workspace, channel: place.channel, cluster: name };
  const given = inputs.length > 0 ? await takeInventory(inputs, now, verb === "add") : undefined;
  return store.exclusively(async (db): Promise<Upload> => {
    await refuseShared(db, place, [name]);
    const pending = await takePendingInventory(db, key, user, now);
    const sent = given ?? pending;
    if (!sent)
      throw new InputError(
        `No upload of yours is waiting for ${name}. Paste or attach the manifests after \`cluster ${name} ${verb}\`.`,
      );
    const versions = sent.version ? [clusterAt(name, sent.version)] : [];
    refuseUnknownVersions(catalog, versions);
    const last = await inventoryOf(db, key);
    if (last && verb === "add" && sent.version)
      throw new InputError(
        `This is the inventory of a whole cluster, so it cannot be added to another. Send it after \`cluster ${name} uses\`. Nothing was stored.`,
      );
    const dropped = last && verb === "uses" && !sent.partial ? droppedObjects(last, sent) : 0;
    if (last && dropped >= FEWEST_DROPPED && dropped > last.objects / 2) {
      await savePendingInventory(db, key, user, sent, now + PENDING_MINUTES * MINUTE);
      return { outcome: "unconfirmed", last, dropped };
    }
    await rememberClusters(db, place, versions, user);
    if (!(await clustersIn(db, place.workspace, [place.channel])).some((known) => known.name === name))
      throw new InputError(`${unknownCluster(name)} Nothing was stored.`);
    const next: StoredInventory =
      last && verb === "add" ? withAdded(last, sent) : { ...keepUnread(last, sent), origin: "upload" };
    refuseOversized(next.uses.length);
    // One dated by a clock that runs ahead would make every later inventory look older.
    await saveInventory(db, key, { ...next, takenAt: Math.min(next.takenAt, now) });
    return { outcome: "stored", last, sent };
  });
}
