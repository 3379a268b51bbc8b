import { randomInt } from "node:crypto";
import { copyFileSync, mkdirSync, openSync, readSync, statSync, truncateSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type Database from "libsql";
import { InputError } from "../base/errors.js";

/** Where the file's header holds two counters, by their pragmas. */
const HEADER_OFFSETS = { user_version: 60, schema_version: 40 };
type Counter = keyof typeof HEADER_OFFSETS;

const statOf = (path: string) => statSync(path, { bigint: true, throwIfNoEntry: false });

/**
 * SQLite goes on writing to a file that was deleted or replaced, where no later start would find it, and it mixes
 * its log into a file that was overwritten in place.
 *
 * To tell a checkpoint from an overwrite, every write raises `user_version`, which starts at a random number. A
 * checkpoint moves the header's counters towards the values that SQLite reports. A backup or another database does not.
 */
export class FileGuard {
  private readonly path: string;
  private readonly inodes: string;
  /** Never closed: closing any descriptor of a file drops all of this process's locks on it, SQLite's included. */
  private readonly descriptor: number;
  private header: Buffer;
  private modifiedAt?: bigint;
  private changes = 0;
  private error?: InputError;

  constructor(
    private readonly file: Database.Database,
    path: string,
  ) {
    this.path = resolve(path);
    if (this.counter("user_version") === 0) {
      file.exec("begin immediate");
      file.exec(`pragma user_version = ${this.counter("user_version") || randomInt(1, 2 ** 30)}; commit`);
      file.exec("pragma wal_checkpoint(full)");
    }
    this.inodes = this.currentInodes();
    this.descriptor = openSync(this.path, "r");
    this.header = this.readHeader();
  }

  /** Throws from the moment that the file is no longer the one that was opened. Call it between transactions. */
  check(): void {
    if (this.findError()) throw this.error;
  }

  findError(): InputError | undefined {
    this.error ??= this.findDamage();
    return this.error;
  }

  /** Call it before each commit. */
  countWrite(): void {
    const changes = this.value("select total_changes()");
    if (changes !== this.changes) this.file.exec(`pragma user_version = ${this.counter("user_version") + 1}`);
    this.changes = changes;
  }

  private findDamage(): InputError | undefined {
    const damage = (what: string, advice: string) =>
      new InputError(
        `The database file was ${what} while sigwatch ran, so nothing is saved or posted. ${advice}`,
      );
    if (this.currentInodes() !== this.inodes)
      return damage("deleted or replaced", `${this.rescue()} Restart sigwatch with the right file in place.`);
    const modifiedAt = statOf(this.path)?.mtimeNs;
    if (modifiedAt === this.modifiedAt) return undefined;
    this.modifiedAt = modifiedAt;
    const [before, now] = [this.header, this.readHeader()];
    const isCheckpoint = (name: Counter) => {
      const value = now.readInt32BE(HEADER_OFFSETS[name]);
      return before.readInt32BE(HEADER_OFFSETS[name]) <= value && value <= this.counterOrNaN(name);
    };
    if (isCheckpoint("user_version") && isCheckpoint("schema_version")) {
      this.header = now;
      return undefined;
    }
    // If SQLite itself reports an older state, the restore went through SQLite, and the log belongs to the new content.
    if (!(this.counterOrNaN("user_version") < before.readInt32BE(HEADER_OFFSETS.user_version)))
      this.setLogAside();
    return damage(
      "overwritten",
      "Stop sigwatch, copy the file that it should use into place, and start it again.",
    );
  }

  /** The open connection is the last way to read the subscriptions. */
  private rescue(): string {
    const copy = `${this.path}.rescued-${Date.now()}`;
    try {
      mkdirSync(dirname(this.path), { recursive: true });
      this.file.prepare("vacuum into ?").run([copy]);
      // A full log would be played into whichever file next has this name.
      this.file.exec("pragma busy_timeout = 0; pragma wal_checkpoint(truncate)");
      return `Its content is saved beside it, as ${basename(copy)}.`;
    } catch {
      return "No copy of it could be saved.";
    }
  }

  /** The log holds pages of the old file, and would corrupt the new one at the next checkpoint. */
  private setLogAside(): void {
    copyFileSync(`${this.path}-wal`, `${this.path}.rescued-${Date.now()}-wal`);
    truncateSync(`${this.path}-wal`);
  }

  private currentInodes(): string {
    return [this.path, `${this.path}-wal`].map((name) => statOf(name)?.ino).join();
  }

  private readHeader(): Buffer {
    const header = Buffer.alloc(100);
    readSync(this.descriptor, header, 0, header.length, 0);
    return header;
  }

  private value(query: string): number {
    return (this.file.prepare(query).raw().all() as [[number]])[0][0];
  }

  private counter(name: Counter): number {
    return this.value(`pragma ${name}`);
  }

  private counterOrNaN(name: Counter): number {
    try {
      return this.counter(name);
    } catch (error) {
      if (/^SQLITE_(CORRUPT|NOTADB|IOERR_SHORT_READ)/.test((error as { code?: string }).code ?? ""))
        return Number.NaN;
      throw error;
    }
  }
}
