import type { Logger } from "pino";
import type { Dispatcher } from "../delivery/dispatcher.js";
import type { Catalog } from "../model/catalog.js";
import type { LastSync } from "../notifications/reminders.js";
import type { Runtime } from "./runtime.js";
import type { BotSettings } from "./settings.js";

/** What a job is given at each run. */
export interface JobContext {
  runtime: Runtime;
  settings: BotSettings;
  workspace: string;
  now: number;
  catalogs(): Promise<Catalog[]>;
  dispatcher: Dispatcher;
  /** Absent until the sync that the bot starts with has ended, well or not. */
  lastSync?: LastSync;
  /** Aborted when the bot stops, which waits for every running job. */
  signal: AbortSignal;
  log: Logger;
}
