import type { Kysely } from "kysely";
import { createTable } from "./table.js";

export async function createPendingInventoryTable(db: Kysely<unknown>): Promise<void> {
  await createTable(
    db,
    "pending_inventories",
    { workspace: "text", channel: "text", cluster: "text", sent_by: "text" },
    { inventory: "text", expires_at: "bigint" },
  );
}
