import type { State } from "js-yaml";

const FIELDS = 3;
const [START, END, AFTER] = [0, 1, 2];
/** In place of an end: the parser read a flow collection as a possible key, and then took it as the value. */
const WRAPPER = -1;
const BLANKS = /(?:\s+|#.*)*/y;
const COLON = /[ \t]*:/y;

/** Where the parser met each value, outer ones first. A place is a number, since 20 MB can hold ten million. */
export class Places {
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
    const place = this.open.pop() as number;
    const isScalar = state.kind !== "mapping" && state.kind !== "sequence";
    if (isScalar) this.length = place + FIELDS;
    const isWrapper = !isScalar && state.result === this.lastValue && this.length > place + FIELDS;
    table[place + END] = isWrapper ? WRAPPER : state.position;
    table[place + AFTER] = this.length;
    this.lastValue = state.result;
    this.hasAnchors ||= (state as State & { anchor: unknown }).anchor !== null;
  };

  startOf(place: number): number {
    BLANKS.lastIndex = this.table[place + START] ?? 0;
    BLANKS.test(this.source);
    return BLANKS.lastIndex;
  }

  endOf(place: number): number {
    return this.table[place + END] ?? 0;
  }

  /** The next place that is not inside this one: after a key, its value. */
  after(place: number): number {
    return this.table[place + AFTER] ?? this.length;
  }

  /** The places directly inside one or, without it, the documents. */
  inside(place?: number): number[] {
    if (place !== undefined && this.endOf(place) === WRAPPER) return this.inside(place + FIELDS);
    const [first, end] = place === undefined ? [0, this.length] : [place + FIELDS, this.after(place)];
    const places = [];
    for (let at = first; at < end; at = this.after(at)) places.push(at);
    return places;
  }

  /** A map's keys as they are written, with any repeats. */
  keysInside(place: number): [string, number][] {
    const keys: [string, number][] = [];
    for (const at of this.inside(place)) {
      COLON.lastIndex = this.endOf(at);
      if (!COLON.test(this.source)) continue;
      const key = this.source.slice(this.startOf(at), this.endOf(at)).trimEnd();
      keys.push([key[0] === '"' || key[0] === "'" ? key.slice(1, -1) : key, at]);
    }
    return keys;
  }
}
