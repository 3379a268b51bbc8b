import type { Kysely } from "kysely";
import { createTable } from "./table.js";

export async function createPlanTables(db: Kysely<unknown>): Promise<void> {
  const channel = { workspace: "text", channel: "text" } as const;
  const cluster = { ...channel, cluster: "text" } as const;
  await createTable(db, "plans", channel, {
    id: "text",
    target: "text",
    date: "text?",
    clusters: "text?",
    created_by: "text",
    created_at: "bigint",
    due_at: "bigint",
    revision: "integer",
  });
  await createTable(db, "plan_clusters", cluster, { basis: "text?", taken_at: "bigint", gap: "text?" });
  await createTable(
    db,
    "plan_namespaces",
    { ...cluster, namespace: "text" },
    { open: "integer", fixed: "integer", risks: "integer", subjects: "text" },
  );
  await createTable(db, "plan_posts", channel, { posted_at: "bigint", plans: "text" });
}
