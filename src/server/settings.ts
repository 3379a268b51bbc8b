import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseEnv } from "node:util";
import { decodeText } from "../base/decode.js";
import { InputError } from "../base/errors.js";
import { readScanSettings, type ScanSettings } from "./scan-settings.js";

export interface Settings {
  databaseUrl: string;
  mirror?: string;
  sources: string;
  githubToken?: string;
}

export interface SlackSettings {
  botToken: string;
  /** Chooses Socket Mode. Without it there is a signing secret. */
  appToken?: string;
  signingSecret?: string;
  apiUrl?: string;
}

export interface BotSettings extends Settings {
  /** Absent when the bot runs in the terminal. */
  slack?: SlackSettings;
  port?: number;
  syncCron: string;
  scans: ScanSettings;
  digestWaitMinutes: number;
  logLevel: string;
}

type Environment = Record<string, string | undefined>;

export const DEFAULT_SOURCES = "kubernetes";

const HTTP_MODE_PORT = 3000;
const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"];

/** The process's settings over those in `.env`. One that is empty counts as unset. */
export function environment(): Environment {
  // Into `process.env`, where libraries look for the proxy and the colour settings.
  for (const [name, value] of Object.entries(parseEnv(envFile()))) process.env[name] ??= value;
  return processEnvironment();
}

/** The process's own settings, without `.env`. */
export function processEnvironment(): Environment {
  return Object.fromEntries(
    Object.entries(process.env).map(([name, value = ""]) => [name, unquoted(value.trim()) || undefined]),
  );
}

/** `docker --env-file` and `kubectl --from-env-file` pass on the quotes around a value. */
const unquoted = (value: string) => value.replace(/^(["'])(.*)\1$/s, "$2").trim();

/** Only lines that set something: Node 20 takes any other for the start of the next name. */
function envFile(): string {
  try {
    const lines = decodeText(readFileSync(".env")).split("\n");
    return lines
      .map((line) => `${line.trim()}\n`)
      .filter((line) => /^(export )?\w+\s*=/.test(line))
      .join("");
  } catch {
    return "";
  }
}

/** The settings that every command needs. */
export function readSettings(env: Environment): Settings {
  const mirror = env.SIGWATCH_MIRROR;
  if (mirror && /^\w+:\/\//.test(mirror) && !(/^(https?|file):/i.test(mirror) && URL.canParse(mirror))) {
    throw new InputError("SIGWATCH_MIRROR must be a folder or an http(s) address.");
  }
  return {
    databaseUrl: env.DATABASE_URL ?? "file:data/sigwatch.db",
    mirror: mirror?.startsWith("file:") ? fileURLToPath(mirror) : mirror,
    sources: env.SIGWATCH_SOURCES ?? DEFAULT_SOURCES,
    githubToken: env.GITHUB_TOKEN,
  };
}

async function readCron(env: Environment, setting: string, usual: string): Promise<string> {
  const cron = env[setting] ?? usual;
  if ((await import("node-cron")).validate(cron)) return cron;
  throw new InputError(
    `${setting} is not a valid cron expression: "${cron}". Every 15 minutes is "*/15 * * * *".`,
  );
}

export async function readBotSettings(env: Environment): Promise<BotSettings> {
  const syncCron = await readCron(env, "SIGWATCH_SYNC_CRON", "*/15 * * * *");
  const scans = readScanSettings(env, await readCron(env, "SIGWATCH_SCAN_CRON", syncCron));
  const digestWaitMinutes = Number(env.SIGWATCH_DIGEST_WAIT_MINUTES ?? 120);
  if (!(digestWaitMinutes >= 0 && Number.isFinite(digestWaitMinutes))) {
    throw new InputError(
      "SIGWATCH_DIGEST_WAIT_MINUTES must be a number of minutes, such as 120, or 0 to post at once.",
    );
  }
  const slack = readSlackSettings(env);
  const port = env.PORT ? Number(env.PORT) : slack && !slack.appToken ? HTTP_MODE_PORT : undefined;
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65_535)) {
    throw new InputError("PORT must be a whole number up to 65535, such as 3000.");
  }
  const logLevel = env.LOG_LEVEL?.toLowerCase() ?? (slack ? "info" : "error");
  if (!LOG_LEVELS.includes(logLevel))
    throw new InputError(`LOG_LEVEL must be one of ${LOG_LEVELS.join(", ")}.`);
  return { ...readSettings(env), slack, port, syncCron, scans, digestWaitMinutes, logLevel };
}

function readSlackSettings(env: Environment): SlackSettings | undefined {
  const {
    SLACK_BOT_TOKEN: botToken,
    SLACK_APP_TOKEN: appToken,
    SLACK_SIGNING_SECRET: signingSecret,
    SLACK_API_URL: apiUrl,
  } = env;
  if (!botToken && !appToken && !signingSecret) return undefined;
  if (!botToken) {
    throw new InputError(
      "SLACK_BOT_TOKEN is missing. Copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page.",
    );
  }
  if (!appToken && !signingSecret) {
    throw new InputError(
      "SLACK_APP_TOKEN is missing. Create an app-level token (xapp-…) with connections:write on the app's Basic Information page, or set SLACK_SIGNING_SECRET for HTTP mode.",
    );
  }
  if (apiUrl && !(/^https?:/i.test(apiUrl) && URL.canParse(apiUrl)))
    throw new InputError("SLACK_API_URL must be an http(s) address that ends in /api/.");
  return { botToken, appToken, signingSecret, apiUrl };
}
