import { groupBy, unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import type { ManifestInput } from "../../inventory/files.js";
import { type Handover, takeInventory } from "../../inventory/handover.js";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { nextMinor } from "../../model/minors.js";
import type { SubjectType } from "../../model/subject.js";
import type { Use } from "../../model/use.js";
import { SUBJECT_NOUNS } from "../../reply/event.js";
import { ageOf, howToSendInventory } from "../../reply/inventory.js";
import {
  andList,
  bold,
  code,
  counted,
  footnote,
  joined,
  list,
  paragraph,
  type Reply,
  rich,
  say,
  sentence,
  stacked,
} from "../../reply/reply.js";
import { clustersIn } from "../../store/clusters.js";
import { inventoryOf, type StoredInventory, saveInventory } from "../../store/inventories.js";
import { scansIn } from "../../store/scans.js";
import type { Request } from "../chat.js";
import type { Context } from "../context.js";
import { readinessOf } from "./readiness.js";
import { clusterAt, refuseUnknownVersions, rememberClusters } from "./remember.js";

const NAMES_SHOWN = 30;

const unknownCluster = (name: string) =>
  `There is no cluster \`${name}\` here. Give its version first, as in \`cluster ${name} 1.29.4\`.`;

/** `cluster prod uses`: replaces its inventory with what was sent, and shows it. */
export async function usesCommand(
  context: Context,
  request: Request,
  catalog: Catalog,
  { name, pasted }: { name: string; pasted: string[] },
): Promise<Reply> {
  const { store, clock } = context;
  const { workspace, channel } = request.place;
  const inputs: ManifestInput[] = [
    ...pasted.map((text) => ({ name: "paste", read: async () => Buffer.from(text) })),
    ...(request.files ?? []),
  ];
  if (inputs.length > 0) await replace(context, request, catalog, name, await takeInventory(inputs, clock()));

  const cluster = (await clustersIn(store.db, workspace, [channel])).find((known) => known.name === name);
  if (!cluster) throw new InputError(unknownCluster(name));
  const inventory = await inventoryOf(store.db, { workspace, channel, cluster: name });
  if (!inventory) return say(`I have no inventory of ${name}. ${howToSendInventory(name)}`);
  const reply = inventoryReply(catalog, cluster, inventory, clock());
  const isScanned = (await scansIn(store.db, workspace, channel)).some((scan) => scan.cluster === name);
  if (inputs.length > 0 && isScanned)
    reply.blocks.push(footnote(`sigwatch also scans ${name}, and its next good scan replaces this.`));
  return reply;
}

function replace(
  { store }: Context,
  { place, user }: Request,
  catalog: Catalog,
  name: string,
  inventory: Handover,
): Promise<void> {
  const { workspace, channel } = place;
  const told = inventory.version ? [clusterAt(name, inventory.version)] : [];
  refuseUnknownVersions(catalog, told);
  return store.exclusively(async (db) => {
    await rememberClusters(db, place, told, user);
    if (!(await clustersIn(db, workspace, [channel])).some((known) => known.name === name))
      throw new InputError(`${unknownCluster(name)} Nothing was stored.`);
    await saveInventory(db, { workspace, channel, cluster: name }, { ...inventory, origin: "upload" });
  });
}

function nameOf({ subject: { type, name, owner } }: Use): string {
  if (!owner || type === "plugin") return name;
  return type === "api" || type === "config" ? `${name} ${owner}` : `${owner} ${name}`;
}

function inventoryReply(catalog: Catalog, cluster: Cluster, inventory: StoredInventory, now: number): Reply {
  const byType = groupBy(inventory.uses, ({ subject }) => subject.type);
  const sorts = Object.entries(SUBJECT_NOUNS).flatMap(([type, noun]) => {
    const names = unique(byType.get(type as SubjectType)?.map(nameOf) ?? []).sort();
    return names.length > 0 ? { title: counted(names.length, noun), names } : [];
  });
  const lines = sorts.map(({ title, names }) =>
    rich(
      bold(`${title}: `),
      joined(names.slice(0, NAMES_SHOWN).map(code), ", "),
      names.length > NAMES_SHOWN && ", …",
    ),
  );
  const titles = andList(sorts.map(({ title }) => title));
  const summary = `${cluster.name} uses ${titles || "nothing that sigwatch follows"} (${ageOf(inventory, now)}).`;
  const { blocks, thread } = readinessOf(catalog, cluster, inventory, nextMinor(cluster.version), now);
  const privacy = footnote(
    sentence(
      `Only names, versions and gates' settings are kept, for this channel alone. \`cluster forget ${cluster.name}\` deletes them.`,
    ),
  );
  return {
    summary,
    blocks: [paragraph(summary), ...blocks],
    thread: stacked(thread, paragraph(bold(`What ${cluster.name} uses`)), list(lines), privacy),
  };
}
