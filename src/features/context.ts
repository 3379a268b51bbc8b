import { InputError } from "../base/errors.js";
import type { ChannelRef } from "../delivery/sender.js";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import type { Project } from "../model/note.js";
import type { JobFailure } from "../notifications/job-failure.js";
import { clustersIn } from "../store/clusters.js";
import type { Store } from "../store/store.js";

/** What the bot's handlers work with. */
export interface Context {
  store: Store;
  /** The configured projects, the default first. */
  projects: readonly Project[];
  /** The projects that have notes. During a first sync this may wait for some. */
  catalogs(): Promise<readonly Catalog[]>;
  clock(): number;
  digestWaitMinutes: number;
  /** The background work that is failing in this process. */
  jobFailures?(): JobFailure[];
  onAnswer?(answered: boolean, ms: number): void;
}

export function clustersOf(
  { store }: Pick<Context, "store">,
  { place }: { place: ChannelRef },
): Promise<Cluster[]> {
  return clustersIn(store.db, place.workspace, [place.channel]);
}

export function notReadYet(project: Project): InputError {
  return new InputError(
    `No ${project.title} release notes have been read yet. Try again in a minute; \`status\` shows what the sync is doing.`,
  );
}

export async function catalogFor(context: Context, project: Project): Promise<Catalog> {
  const catalog = (await context.catalogs()).find((known) => known.project.name === project.name);
  if (!catalog) throw notReadYet(project);
  return catalog;
}
