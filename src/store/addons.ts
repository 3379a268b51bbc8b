import { groupBy } from "../base/collections.js";
import { ADDONS } from "../model/known-addons.js";
import type { Use } from "../model/use.js";
import { groupsNamed } from "./inventories.js";
import type { Db } from "./schema.js";

/** The uses of known add-ons in these channels' clusters, without the rest of their inventories. */
export async function addonUsesIn(
  db: Db,
  workspace: string,
  channels: readonly string[],
): Promise<(cluster: { channel: string; name: string }) => Use[]> {
  const subjects = Object.keys(ADDONS).map((name) => ({ name }));
  const groups = groupBy(
    await groupsNamed(db, workspace, channels, subjects),
    ({ channel, cluster }) => `${channel} ${cluster}`,
  );
  return ({ channel, name }) => groups.get(`${channel} ${name}`)?.flatMap(({ uses }) => uses) ?? [];
}
