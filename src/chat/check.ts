import type { Catalog } from "../notes/catalog.js";
import type { Cluster } from "../notes/cluster.js";
import type { Reply } from "../reply/reply.js";
import type { Request } from "./chat.js";

export async function checkReply(
  _catalog: Catalog,
  _words: string,
  _context: { clusters: readonly Cluster[]; files: Request["files"] },
): Promise<Reply | undefined> {
  return undefined;
}
