import type { Kysely } from "kysely";
import { createTable } from "./table.js";

export async function createInventoryTables(db: Kysely<unknown>): Promise<void> {
  const cluster = { workspace: "text", channel: "text", cluster: "text" } as const;
  await db.schema.alterTable("clusters").addColumn("provider", "text").execute();
  await createTable(db, "inventories", cluster, { origin: "text", taken_at: "bigint", outline: "text" });
  await createTable(
    db,
    "uses",
    { ...cluster, position: "integer" },
    { name: "text", count: "integer", first: "text", rest: "text" },
  );
  await db.schema.createIndex("uses_by_name").on("uses").columns(["workspace", "name", "channel"]).execute();
  await createTable(db, "scans", cluster, {
    due_at: "bigint",
    claim: "text?",
    failures: "integer",
    error: "text?",
  });
}
