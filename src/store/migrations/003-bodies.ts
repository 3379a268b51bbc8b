import type { Kysely } from "kysely";
import { createTable } from "./table.js";

export async function createBodyTable(db: Kysely<unknown>): Promise<void> {
  await createTable(
    db,
    "bodies",
    { project: "text", url: "text" },
    { changed_at: "bigint", next_page: "text?", body: "text" },
  );
}
