import { mkdirSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type Database from "libsql";
import { InputError } from "../base/errors.js";

/**
 * SQLite goes on writing to a file that was deleted or replaced, where no other process or later start would find
 * it. The check that this returns throws from then on.
 */
export function guardAgainstRemoval(file: Database.Database, path: string): () => void {
  const absolute = resolve(path);
  const identity = () =>
    [absolute, `${absolute}-wal`]
      .map((name) => statSync(name, { bigint: true, throwIfNoEntry: false })?.ino)
      .join();
  const opened = identity();
  let refusal: InputError | undefined;
  return () => {
    if (!refusal && identity() === opened) return;
    refusal ??= new InputError(
      `The database file was deleted or replaced while sigwatch ran, so nothing is saved or posted. ${rescue(file, absolute)} Restart sigwatch with the file that it should use in place.`,
    );
    throw refusal;
  };
}

/** The open connection is the last way to the subscriptions. */
function rescue(file: Database.Database, path: string): string {
  const copy = `${path}.rescued-${Date.now()}`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    file.prepare("vacuum into ?").run([copy]);
    // Left full, the log would be played into whichever file next has the name.
    file.exec("pragma busy_timeout = 0; pragma wal_checkpoint(truncate)");
    return `What it held is kept beside it, as ${basename(copy)}.`;
  } catch {
    return "No copy of it could be kept.";
  }
}
