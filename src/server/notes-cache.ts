import type { Logger } from "pino";
import { messageOf } from "../base/errors.js";
import { HOUR, MINUTE } from "../base/time.js";
import type { Catalog } from "../model/catalog.js";
import type { Source } from "../projects/source.js";
import { type DocumentState, documentsOf } from "../store/documents.js";
import { openStore, type Store } from "../store/store.js";
import { catalogCache } from "../sync/catalog-cache.js";
import { needsPublishing } from "../sync/publish.js";
import { configuredSources, scheduledScope } from "./runtime.js";
import type { Settings } from "./settings.js";
import { syncInChild } from "./sync-process.js";

/** What is stored at one moment, and what the sync is doing. */
export interface Snapshot {
  /** Of the projects that have notes. */
  catalogs: Catalog[];
  documents: DocumentState[];
  isSyncing: boolean;
  /** Documents have been read that are not in the catalogs yet. */
  isUnpublished?: boolean;
  /** Why the database cannot be read, or else why the last sync failed. */
  failure?: string;
}

const SYNC_EVERY_MS = HOUR;
/** While syncs leave the notes incomplete, the wait doubles from the first to the last. */
const RETRY_MS = { first: MINUTE, last: 16 * MINUTE };
const LOOK_EVERY_MS = 5 * MINUTE;

/**
 * The notes for a long-running process other than the bot. It syncs in the background, and a reader never waits for that.
 * The database says when a sync is due, so processes that share one do not each ask upstream.
 */
export class NotesCache {
  private readonly sources: Source[];
  private readonly stopping = new AbortController();
  private opened?: Promise<{ store: Store; catalogs(): Promise<Catalog[]> }>;
  private syncing?: Promise<void>;
  private lastSync?: { endedAt: number; waitMs: number; failure?: string };
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly settings: Settings,
    private readonly log: Logger,
    /** Where the database was named, for error messages. */
    private readonly setting: string,
  ) {
    this.sources = configuredSources(settings);
  }

  start(): void {
    this.timer = setInterval(() => this.read(), LOOK_EVERY_MS);
    void this.read().then(({ failure }) => failure && this.log.error(failure));
  }

  /** Starts a sync if one is due. It never rejects. */
  async read(): Promise<Snapshot> {
    this.opened ??= this.open();
    const { opened } = this;
    try {
      const { store, catalogs } = await opened;
      const states = await Promise.all(this.sources.map(({ project }) => this.stateOf(store, project.name)));
      if (states.some(({ isDue }) => isDue)) this.startSync();
      else if (this.lastSync && !this.syncing) this.lastSync = undefined;
      // Taken first: if the sync ends meanwhile, its notes are in the catalogs.
      const progress = { isSyncing: this.syncing !== undefined, failure: this.lastSync?.failure };
      return {
        ...progress,
        isUnpublished: states.some(({ isUnpublished }) => isUnpublished),
        documents: states.flatMap(({ documents }) => documents),
        catalogs: await catalogs(),
      };
    } catch (error) {
      // People empty their cache folder, so the next reader opens the file anew.
      if (this.opened === opened) await this.close();
      return { catalogs: [], documents: [], isSyncing: false, failure: messageOf(error) };
    }
  }

  /** Ends a running sync too. Every commit of it is whole, so the next one resumes. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    this.stopping.abort();
    await this.syncing;
    await this.close();
  }

  private async open() {
    const store = await openStore(this.settings.databaseUrl, this.setting);
    const projects = this.sources.map(({ project }) => project);
    return { store, catalogs: catalogCache(store.db, projects) };
  }

  private async close(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    this.lastSync = undefined;
    await opened?.then(({ store }) => store.close()).catch(() => {});
  }

  private async stateOf({ db }: Store, project: string) {
    const documents = (await documentsOf(db, project)).filter(({ listed }) => listed);
    const lastTried = documents.reduce((last, { tried_at }) => Math.max(last, tried_at ?? 0), 0);
    const isIncomplete = documents.some(
      ({ role, tried_at, read_at }) => tried_at === null || (role === "notes" && read_at === null),
    );
    const isUnpublished = await needsPublishing(db, project);
    const isDue = isIncomplete || isUnpublished || Date.now() - lastTried >= SYNC_EVERY_MS;
    return { documents, isDue, isUnpublished };
  }

  private startSync(): void {
    const { settings, log, lastSync } = this;
    const { signal } = this.stopping;
    if (this.syncing || signal.aborted || (lastSync && Date.now() - lastSync.endedAt < lastSync.waitMs))
      return;
    // It waits for another process's sync, and so takes over if that one is stopped.
    this.syncing = syncInChild({ settings, request: { scope: scheduledScope(settings) } }, { signal, log })
      .then((reports = []) => {
        for (const { project, checked, addedReleases, problems } of reports)
          log.info({ project, checked, added: addedReleases.length, failed: problems.length }, "Synced");
        return undefined;
      }, messageOf)
      .then((failure) => {
        if (failure && !signal.aborted) log.error({ cause: failure }, "The sync failed");
        const waitMs = lastSync ? Math.min(2 * lastSync.waitMs, RETRY_MS.last) : RETRY_MS.first;
        this.lastSync = { endedAt: Date.now(), waitMs, failure };
        this.syncing = undefined;
      });
  }
}
