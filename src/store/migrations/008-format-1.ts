import { sql } from "kysely";
import { type ApiRow, apiEvents } from "../../derive/api-events.js";
import { type GateSpec, gateEvents } from "../../derive/gate-events.js";
import { newestOf } from "../../model/versions.js";
import type { Db } from "../schema.js";

/** The tables that format 1 stored. They are events since. */
interface Format1Facts {
  apiRows?: ApiRow[];
  featureGates?: { name: string; url: string; stages: (Omit<GateSpec, "stage"> & { stage: string })[] }[];
}

export function upgradeFacts({ apiRows = [], featureGates = [], ...facts }: Format1Facts) {
  const knownThrough = newestOf(featureGates.flatMap(({ stages }) => stages.map(({ version }) => version)));
  const gates = featureGates.flatMap(({ name, url, stages }) =>
    gateEvents(
      name,
      stages.map((spec) => ({ ...spec, stage: spec.stage.replace("GA", "stable") }) as GateSpec),
      { source: { type: "code", url }, knownThrough },
    ),
  );
  return { ...facts, events: [...apiEvents(apiRows), ...gates] };
}

/** Format 1 kept no bodies to derive from, so what it stored serves until a sync has fetched the documents again. */
export async function migrateFormat1(db: Db): Promise<void> {
  await db.schema.alterTable("catalogs").dropColumn("search_index").execute();
  await db.schema.alterTable("catalogs").addColumn("cache", "text").execute();
  // In place of a format's number it wrote a hash of its code, and salted the hash of each release with that.
  await sql`update releases set hash = '1:' || reader || ':' || releases.hash from documents
    where documents.project = releases.project and documents.url = releases.document
    and length(reader) > 1 and length(releases.hash) = length(reader)`.execute(db);
  const { rows } = await sql<{ url: string; facts: string }>`select url, facts from documents
    where length(reader) > 1 and (facts like '{"apiRows":%' or facts like '{"featureGates":%')`.execute(db);
  for (const { url, facts } of rows) {
    const upgraded = JSON.stringify(upgradeFacts(JSON.parse(facts)));
    await sql`update documents set facts = ${upgraded} where url = ${url}`.execute(db);
  }
}
