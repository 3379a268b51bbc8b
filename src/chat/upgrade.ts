import type { Catalog } from "../notes/catalog.js";
import type { Cluster } from "../notes/cluster.js";
import type { Reply } from "../reply/reply.js";

export function upgradeReply(
  _catalog: Catalog,
  _words: string,
  _context: { clusters: readonly Cluster[]; now: number },
): Reply | undefined {
  return undefined;
}
