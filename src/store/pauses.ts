import type { Db, Tables } from "./schema.js";
import { insertIfNew } from "./upsert.js";

export type Pause = Tables["pauses"];

/** The `channel` of a pause that holds for every channel. */
export const WHOLE_WORKSPACE = "";

export function pausesIn(db: Db, workspace: string): Promise<Pause[]> {
  return db.selectFrom("pauses").selectAll().where("workspace", "=", workspace).orderBy("since").execute();
}

/** False if it was paused already. */
export const addPause = (db: Db, pause: Pause) => insertIfNew(db, "pauses", pause);

/** False if none of them was paused. */
export async function liftPauses(db: Db, workspace: string, channels: readonly string[]): Promise<boolean> {
  const result = await db
    .deleteFrom("pauses")
    .where("workspace", "=", workspace)
    .where("channel", "in", channels)
    .executeTakeFirst();
  return result.numDeletedRows > 0n;
}
