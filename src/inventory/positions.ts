import type { State } from "js-yaml";

const FIELDS = 3;
const [START, END, AFTER] = [0, 1, 2];
/** In place of an end: the parser read a flow collection as a possible key, and then took it as the value. */
const WRAPPER = -1;
const BLANKS = /(?:\s+|#.*)*/y;
const COLON = /[ \t]*:/y;

/** Where the parser met each value, outer ones first. Each value has a slot in one table, since 20 MB can hold ten million. */
export class Positions {
  hasAnchors = false;
  private table: number[] | Int32Array = [];
  private length = 0;
  private readonly open: number[] = [];
  private lastValue: unknown;

  constructor(private readonly source: string) {
    // Its pages cost nothing until they are written, but a short document is quicker without it.
    if (source.length > 100_000) this.table = new Int32Array(2 * FIELDS * source.length);
  }

  readonly listener = (event: string, state: State): void => {
    const { table } = this;
    if (event === "open") {
      this.open.push(this.length);
      table[this.length + START] = state.position;
      table[this.length + END] = 0;
      table[this.length + AFTER] = 0;
      this.length += FIELDS;
      return;
    }
    const slot = this.open.pop() as number;
    const isScalar = state.kind !== "mapping" && state.kind !== "sequence";
    if (isScalar) this.length = slot + FIELDS;
    const isWrapper = !isScalar && state.result === this.lastValue && this.length > slot + FIELDS;
    table[slot + END] = isWrapper ? WRAPPER : state.position;
    table[slot + AFTER] = this.length;
    this.lastValue = state.result;
    this.hasAnchors ||= (state as State & { anchor: unknown }).anchor !== null;
  };

  startOf(slot: number): number {
    BLANKS.lastIndex = this.table[slot + START] ?? 0;
    BLANKS.test(this.source);
    return BLANKS.lastIndex;
  }

  endOf(slot: number): number {
    return this.table[slot + END] ?? 0;
  }

  /** The next slot that is not inside this one: after a key, its value. */
  after(slot: number): number {
    return this.table[slot + AFTER] ?? this.length;
  }

  /** The slots directly inside one or, without it, the documents. */
  inside(slot?: number): number[] {
    if (slot !== undefined && this.endOf(slot) === WRAPPER) return this.inside(slot + FIELDS);
    const [first, end] = slot === undefined ? [0, this.length] : [slot + FIELDS, this.after(slot)];
    const slots = [];
    for (let at = first; at < end; at = this.after(at)) slots.push(at);
    return slots;
  }

  /** A map's keys as they are written, with any repeats. */
  keysInside(slot: number): [string, number][] {
    const keys: [string, number][] = [];
    for (const at of this.inside(slot)) {
      COLON.lastIndex = this.endOf(at);
      if (!COLON.test(this.source)) continue;
      const key = this.source.slice(this.startOf(at), this.endOf(at)).trimEnd();
      keys.push([key[0] === '"' || key[0] === "'" ? key.slice(1, -1) : key, at]);
    }
    return keys;
  }
}
