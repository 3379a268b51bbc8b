import { ageOf } from "../../reply/inventory.js";
import { type Block, bold, counted, heading, list, rich, sentence } from "../../reply/reply.js";
import { outlinesIn } from "../../store/inventories.js";
import { scansIn } from "../../store/scans.js";
import type { ClusterKey, Db } from "../../store/schema.js";

/** For `status`: this channel's scans alone, since a cluster's name and its errors are the channel's own. */
export async function scanStatus(
  db: Db,
  { workspace, channel }: Omit<ClusterKey, "cluster">,
  now: number,
): Promise<Block[]> {
  const all = await scansIn(db, workspace);
  if (all.length === 0) return [];
  const outlines = await outlinesIn(db, workspace, [channel]);
  const own = all.filter((scan) => scan.channel === channel);
  const lines = own.map(({ cluster, failures, error }) => {
    const last = outlines.find((outline) => outline.cluster === cluster);
    return rich(
      `${cluster}: ${last ? `${counted(last.objects, "object")}, ${ageOf(last, now)}` : "not scanned yet"}`,
      error !== null && rich(". ", bold(`${counted(failures, "scan")} in a row failed: `), sentence(error)),
    );
  });
  const others = all.filter((scan) => scan.channel !== channel);
  const failing = others.filter(({ error }) => error !== null).length;
  if (others.length > 0)
    lines.push(rich(`${counted(others.length, "cluster")} of other channels, ${failing} failing`));
  return [heading("Scans"), list(lines)];
}
