import { assess, upgradeOf } from "../../assessment/assess.js";
import { blockerSummary } from "../../assessment/wording.js";
import { groupBy, unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { nextMinor } from "../../model/minors.js";
import type { SubjectType } from "../../model/subject.js";
import type { Use } from "../../model/use.js";
import type { UsesRequest } from "../../question/cluster.js";
import { SUBJECT_NOUNS } from "../../reply/event.js";
import { ageOf, howToSendInventory } from "../../reply/inventory.js";
import { inlineList } from "../../reply/lists.js";
import {
  andList,
  bold,
  code,
  counted,
  footnote,
  list,
  paragraph,
  type Reply,
  rich,
  say,
  sentence,
  stacked,
} from "../../reply/reply.js";
import { clustersIn } from "../../store/clusters.js";
import { inventoryOf, type StoredInventory } from "../../store/inventories.js";
import { scansIn } from "../../store/scans.js";
import type { Request, Response } from "../chat.js";
import type { Context } from "../context.js";
import { announcementBy } from "./announcement.js";
import { readinessOf } from "./readiness.js";
import { PENDING_MINUTES, unknownCluster, upload } from "./upload.js";

const NAMES_SHOWN = 30;

/** `cluster prod uses`, `add` or `replace`: stores what was sent, and shows the inventory. */
export async function usesCommand(
  context: Context,
  request: Request,
  catalog: Catalog,
  asked: UsesRequest,
): Promise<Response> {
  const { store, clock } = context;
  const { workspace, channel } = request.place;
  const { name, verb } = asked;
  const result = await upload(context, request, catalog, asked);
  if (result?.outcome === "unconfirmed") return confirmationReply(name, result.dropped, result.last.objects);

  const cluster = (await clustersIn(store.db, workspace, [channel])).find((known) => known.name === name);
  if (!cluster) throw new InputError(unknownCluster(name));
  const inventory = await inventoryOf(store.db, { workspace, channel, cluster: name });
  if (!inventory) return say(`I have no inventory of ${name}. ${howToSendInventory(cluster)}`);
  const reply = inventoryReply(catalog, cluster, inventory, clock());
  if (!result) return reply;
  if ((await scansIn(store.db, workspace, channel)).some((scan) => scan.cluster === name))
    reply.blocks.push(footnote(`sigwatch also scans ${name}, and its next complete scan replaces this.`));
  if (!result.last) return reply;
  const stateOf = (known: StoredInventory) =>
    `${counted(known.objects, "object")} and ${blockerSummary(assess(catalog, known, upgradeOf(cluster)))}`;
  const deed = verb === "add" ? `added ${counted(result.sent.objects, "object")} to` : "replaced";
  const change = `${deed} the inventory of ${name}. It had ${stateOf(result.last)}, and now has ${stateOf(inventory)}.`;
  return { ...reply, announcement: announcementBy(request.user, change) };
}

function confirmationReply(name: string, dropped: number, objects: number): Reply {
  const summary = `This would drop ${dropped.toLocaleString("en")} of the ${counted(objects, "object")} in the inventory of ${name}, with any blockers in them. The inventory is unchanged.`;
  const [add, replace] = [`cluster ${name} add`, `cluster ${name} replace`];
  const choice = `Within ${PENDING_MINUTES} minutes, \`${add}\` adds what you sent to the rest, and \`${replace}\` drops the rest.`;
  const actions = [
    { label: "Add to the inventory", command: add },
    { label: "Replace the inventory", command: replace },
  ];
  return { summary, blocks: [paragraph(bold(summary), " ", sentence(choice)), { type: "actions", actions }] };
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
    rich(bold(`${title}: `), inlineList(names.map(code), NAMES_SHOWN)),
  );
  const titles = andList(sorts.map(({ title }) => title));
  const summary = `${cluster.share ? `Your namespaces on ${cluster.name} use` : `${cluster.name} uses`} ${titles || "nothing that sigwatch follows"} (${ageOf(inventory, now)}).`;
  const { blocks, thread } = readinessOf(catalog, cluster, inventory, nextMinor(cluster.version), now);
  const privacy = footnote(
    sentence(
      cluster.share
        ? "This is only what the shared namespaces use."
        : `Only names, versions and the settings that a rule knows are kept, for this channel and the namespaces that it shares. \`cluster forget ${cluster.name}\` deletes them.`,
    ),
  );
  return {
    summary,
    blocks: [paragraph(summary), ...blocks],
    thread: stacked(thread, paragraph(bold(`What ${cluster.name} uses`)), list(lines), privacy),
  };
}
