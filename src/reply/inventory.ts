import { DateTime } from "luxon";
import { MINUTE } from "../base/time.js";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import type { SharedFrom } from "../model/share.js";
import { daysUntil, endOfLifeOfCluster } from "../model/support.js";
import { inlineList } from "./lists.js";
import { type Block, bold, code, counted, footnote, type Rich, rich, sentence } from "./reply.js";

export const versionOf = ({ version, provider }: Cluster) =>
  provider ? `${version} on ${provider.toUpperCase()}` : version;

const DAYS_TO_WORRY = 90;
const NAMESPACES_NAMED = 10;

/** "40 days of support left". */
export function supportLeft(catalog: Catalog, cluster: Cluster, now: number): Rich {
  const date = endOfLifeOfCluster(catalog, cluster);
  if (!date) return rich("end of support not known");
  const days = daysUntil(date, now);
  const support = cluster.provider && !cluster.endOfLife ? "standard support" : "support";
  const text =
    days < 0 ? `${support} ended ${counted(-days, "day")} ago` : `${counted(days, "day")} of ${support} left`;
  return rich(days <= DAYS_TO_WORRY ? bold(text) : text);
}

/** "scanned 5 minutes ago". */
export function ageOf({ origin, takenAt }: { origin: string; takenAt: number }, now: number): string {
  const base = DateTime.fromMillis(now);
  const when =
    now - takenAt < MINUTE ? "just now" : DateTime.fromMillis(takenAt).toRelative({ base, locale: "en" });
  return `${origin === "scan" ? "scanned" : "inventory from"} ${when}`;
}

export const howToSendInventory = ({ name, share }: Pick<Cluster, "name" | "share">) =>
  share
    ? "Only the channel that shares it can send one."
    : `Send its manifests, or the output of \`sigwatch inventory\`, after \`cluster ${name} uses\`.`;

export const sharedNamespaces = ({ namespaces }: SharedFrom) =>
  inlineList(namespaces.map(code), NAMESPACES_NAMED);

export const unseenBlocks = ({ unseen }: { unseen: readonly string[] }): Block[] =>
  unseen.length > 0 ? [footnote(sentence(`Not seen: ${unseen.join(" ")}`))] : [];

/** For a claim about all of a cluster, of which a team sees only its namespaces. */
export const visiblePart = ({ name, share }: Cluster) => (share ? `your part of ${name}` : name);
