import { type Logger as BoltLogger, LogLevel } from "@slack/bolt";
import type { Logger } from "pino";

/** Bolt's logs through pino. Its debug lines and the objects that it attaches hold whole payloads, so they are left out. */
export function boltLogger(log: Logger): BoltLogger {
  const line = (parts: unknown[]) =>
    parts
      .flatMap((part) => (part instanceof Error ? part.message : typeof part === "string" ? part : []))
      .join(" ")
      .replace(/\b(xox[a-z]|xapp)-[\w.-]+/g, "[token]")
      // The JSON parser's complaint quotes the body.
      .replace(/^(Malformed request body).*/s, "$1");
  const ignore = () => {};
  return {
    debug: ignore,
    info: (...parts) => log.info(line(parts)),
    warn: (...parts) => log.warn(line(parts)),
    error: (...parts) => log.error(line(parts)),
    getLevel: () => LogLevel.INFO,
    setLevel: ignore,
    setName: ignore,
  };
}
