import type { ChannelRef } from "../../delivery/sender.js";
import { compareVersions } from "../../model/versions.js";
import { documentsOf } from "../../store/documents.js";
import { outlinesIn } from "../../store/inventories.js";
import { backlogOf } from "../../store/outbox.js";
import { pausesIn } from "../../store/pauses.js";
import { releaseHashes } from "../../store/releases.js";
import { scansIn } from "../../store/scans.js";
import type { Context } from "../context.js";

export type Status = Awaited<ReturnType<typeof statusOf>>;

export async function statusOf(
  { store: { db }, projects, jobFailures }: Context,
  { workspace, channel }: ChannelRef,
) {
  const sources = await Promise.all(
    projects.map(async (project) => ({
      project,
      documents: (await documentsOf(db, project.name)).filter(({ listed }) => listed),
      releases: [...(await releaseHashes(db, project.name)).keys()].sort(compareVersions),
    })),
  );
  const scans = await scansIn(db, workspace);
  const outlines = await outlinesIn(db, workspace, [channel]);
  return {
    sources,
    jobFailures: jobFailures?.() ?? [],
    scans: scans
      .filter((scan) => scan.channel === channel)
      .map((scan) => ({ ...scan, last: outlines.find(({ cluster }) => cluster === scan.cluster) })),
    // A cluster's name and errors are private to its channel.
    otherScans: scans
      .filter((scan) => scan.channel !== channel)
      .map(({ error }) => ({ isFailing: error !== null })),
    backlog: await backlogOf(db, workspace),
    pauses: await pausesIn(db, workspace),
  };
}
