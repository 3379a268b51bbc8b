import type { Kysely } from "kysely";
import { createTable } from "./table.js";

export async function createNoteTables(db: Kysely<unknown>): Promise<void> {
  await createTable(db, "projects", { name: "text" }, { revision: "bigint" });
  await createTable(
    db,
    "documents",
    { project: "text", url: "text" },
    {
      title: "text",
      role: "text",
      refresh: "text",
      listed: "integer",
      first_listed_at: "bigint",
      starts_as_news: "integer",
      etag: "text?",
      hash: "text?",
      reader: "text?",
      facts: "text?",
      tried_at: "bigint?",
      read_at: "bigint?",
      error: "text?",
      failures: "integer",
      paused_until: "bigint?",
    },
  );
  await createTable(
    db,
    "releases",
    { project: "text", version: "text" },
    { document: "text", url: "text?", date: "text?", hash: "text", notes: "text" },
  );
  await createTable(db, "cves", { project: "text", id: "text" });
  await createTable(
    db,
    "news",
    { id: "bigint" },
    { project: "text", type: "text", subject: "text", found_at: "bigint" },
  );
  await createTable(
    db,
    "catalogs",
    { project: "text" },
    { revision: "bigint", build: "text", content: "text", search_index: "text" },
  );
}
