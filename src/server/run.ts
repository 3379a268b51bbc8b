import type { Logger } from "pino";
import type { Courier } from "../delivery/courier.js";
import type { Catalog } from "../model/catalog.js";
import type { LastSync } from "../notifications/reminders.js";
import type { Parts } from "./parts.js";
import type { BotSettings } from "./settings.js";

/** What a job is given at each run. */
export interface Run {
  parts: Parts;
  settings: BotSettings;
  workspace: string;
  now: number;
  catalogs(): Promise<Catalog[]>;
  courier: Courier;
  /** Absent until the sync that the bot starts with has ended, well or not. */
  lastSync?: LastSync;
  /** Aborted when the bot stops, which waits for every run in hand. */
  signal: AbortSignal;
  log: Logger;
}
