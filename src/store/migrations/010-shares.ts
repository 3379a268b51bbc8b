import type { Kysely } from "kysely";
import { createTable } from "./table.js";

export async function createShareTable(db: Kysely<unknown>): Promise<void> {
  await createTable(
    db,
    "shares",
    { workspace: "text", channel: "text", team: "text", cluster: "text" },
    { team_name: "text?", namespaces: "text", created_by: "text", created_at: "bigint" },
  );
  await db.schema.createIndex("shares_by_team").on("shares").columns(["workspace", "team"]).execute();
}
