import { setTimeout as sleep } from "node:timers/promises";
import type { Project } from "../model/note.js";
import type { Source } from "../projects/source.js";
import type { Store } from "../store/store.js";
import { needsPublishing, publish, publishedRevision } from "./publish.js";
import { type ProjectReport, type SyncOptions, syncProject } from "./sync-project.js";

const LOCK_POLL_MS = 200;

async function whenUnlocked(store: Store, work: () => Promise<void>): Promise<void> {
  while (!(await store.withSyncLock(work))) await sleep(LOCK_POLL_MS);
}

/** One sync of every source. Undefined if another process is syncing and this one was told not to wait. */
export async function sync(
  store: Store,
  sources: readonly Source[],
  options: SyncOptions & { skipIfBusy?: boolean },
): Promise<ProjectReport[] | undefined> {
  const reports: ProjectReport[] = [];
  async function work(): Promise<void> {
    // What an upgrade or a kill left unpublished must not wait for a slow upstream.
    for (const { project } of sources) await publish(store.db, project);
    for (const source of sources) {
      reports.push(await syncProject(store.db, source, options));
      await publish(store.db, source.project);
    }
  }
  if (!options.skipIfBusy) await whenUnlocked(store, work);
  else if (!(await store.withSyncLock(work))) return undefined;
  return reports;
}

/** For a command that only reads. It waits for a running sync only if there is nothing else to read. */
export async function ensurePublished(store: Store, project: Project): Promise<void> {
  if (!(await needsPublishing(store.db, project.name))) return;
  const work = () => publish(store.db, project);
  if ((await publishedRevision(store.db, project.name)) === undefined) await whenUnlocked(store, work);
  else await store.withSyncLock(work);
}
