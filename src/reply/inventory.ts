import { DateTime } from "luxon";
import { MINUTE } from "../base/time.js";
import type { Cluster } from "../model/cluster.js";
import { type Block, footnote, sentence } from "./reply.js";

export const versionOf = ({ version, provider }: Cluster) =>
  provider ? `${version} on ${provider.toUpperCase()}` : version;

/** "scanned 5 minutes ago". */
export function ageOf({ origin, takenAt }: { origin: string; takenAt: number }, now: number): string {
  const base = DateTime.fromMillis(now);
  const when =
    now - takenAt < MINUTE ? "just now" : DateTime.fromMillis(takenAt).toRelative({ base, locale: "en" });
  return `${origin === "scan" ? "scanned" : "inventory from"} ${when}`;
}

export const howToSendInventory = (name: string) =>
  `Send its manifests, or the output of \`sigwatch inventory\`, after \`cluster ${name} uses\`.`;

export const unseenBlocks = ({ unseen }: { unseen: readonly string[] }): Block[] =>
  unseen.length > 0 ? [footnote(sentence(`Not seen: ${unseen.join(" ")}`))] : [];
