import { ALL_CLUSTERS, type Share } from "../model/share.js";
import { markPlanDue } from "./plans.js";
import type { Db, Tables } from "./schema.js";

const shareOf = (row: Tables["shares"]): Share => ({
  owner: row.channel,
  team: row.team,
  teamName: row.team_name ?? undefined,
  cluster: row.cluster,
  namespaces: JSON.parse(row.namespaces),
  createdBy: row.created_by,
  createdAt: row.created_at,
});

async function sharesWhere(
  db: Db,
  workspace: string,
  side: "channel" | "team",
  ids: readonly string[],
  clusters?: readonly string[],
) {
  if (ids.length === 0) return [];
  const rows = await db
    .selectFrom("shares")
    .selectAll()
    .where("workspace", "=", workspace)
    .where(side, "in", ids)
    .$if(!!clusters, (query) => query.where("cluster", "in", [ALL_CLUSTERS, ...(clusters ?? [])]))
    .orderBy("created_at")
    .orderBy("channel")
    .orderBy("team")
    .orderBy("cluster")
    .execute();
  return rows.map(shareOf);
}

/** What a channel shares with others, oldest first. */
export const sharesBy = (db: Db, workspace: string, owner: string) =>
  sharesWhere(db, workspace, "channel", [owner]);

/** What others share with these channels, oldest first. */
export const sharesWith = (
  db: Db,
  workspace: string,
  teams: readonly string[],
  clusters?: readonly string[],
) => sharesWhere(db, workspace, "team", teams, clusters);

/** Makes these all that the owner shares with the team. Call within `exclusively`. */
export async function replaceShares(
  db: Db,
  workspace: string,
  { owner, team }: Pick<Share, "owner" | "team">,
  shares: readonly Share[],
): Promise<void> {
  const key = { workspace, channel: owner, team };
  await db
    .deleteFrom("shares")
    .where((eb) => eb.and(key))
    .execute();
  await markPlanDue(db, { workspace, channel: owner });
  if (shares.length === 0) return;
  const rows = shares.map(({ cluster, teamName, namespaces, createdBy, createdAt }) => ({
    ...key,
    cluster,
    team_name: teamName ?? null,
    namespaces: JSON.stringify(namespaces),
    created_by: createdBy,
    created_at: createdAt,
  }));
  await db.insertInto("shares").values(rows).execute();
}
