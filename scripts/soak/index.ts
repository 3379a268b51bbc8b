import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import fc from "fast-check";
import { freshPostgres, postgres } from "../../test/support/database.js";
import { soak } from "./run.js";

const { values } = parseArgs({
  options: { short: { type: "boolean" }, seed: { type: "string", default: "1" } },
});
const size = values.short ? { channels: 25, days: 4, kills: 4 } : { channels: 200, days: 20, kills: 20 };

function seeded(seed: number): () => number {
  const draws = fc.sample(fc.noBias(fc.nat({ max: 2 ** 31 - 1 })), { seed, numRuns: 200_000 });
  let next = 0;
  return () => draws[next++ % draws.length] / 2 ** 31;
}

if (!postgres)
  console.log(
    "PostgreSQL is skipped: set SIGWATCH_TEST_POSTGRES to a server on which databases may be created.",
  );
const runs = [undefined, ...(postgres ? [postgres] : [])].flatMap((server) =>
  [true, false].map((history) => ({ server, history })),
);

for (const { server, history } of runs.filter(({ server, history }) => !values.short || history || !server)) {
  const folder = mkdtempSync(join(tmpdir(), "sigwatch-soak-"));
  const cleanUps = [() => rm(folder, { recursive: true })];
  try {
    const seed = Number(values.seed);
    const databaseUrl = server
      ? await freshPostgres(server, (cleanUp) => cleanUps.push(cleanUp))
      : `file:${join(folder, "soak.db")}`;
    const result = await soak({
      ...size,
      history,
      databaseUrl,
      folder,
      replicas: server ? 2 : 1,
      failover: Boolean(server),
      random: [seeded(seed), seeded(seed + 1)],
    });
    const name = `${server ? "PostgreSQL, 2 replicas" : "SQLite"}, ${history ? "with" : "without"} history scopes`;
    console.log(
      `${name}: ${Object.entries(result)
        .map(([figure, value]) => `${figure} ${value}`)
        .join(", ")}`,
    );
    if (result.lost + result.misrouted + result.wrongNotes + (history ? result.duplicated : 0) > 0)
      process.exitCode = 1;
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
