import {
  constructFromEvents,
  defineMappingTag,
  defineScalarTag,
  defineSequenceTag,
  EVENT_ID,
  type Event,
  FAILSAFE_SCHEMA,
  getScalarValue,
  mapTag,
  mergeTag,
  parseEvents,
  seqTag,
} from "js-yaml";
import { Node } from "./node.js";

/** Every value stays text, and a tag such as `!vault` or `!!int` is passed over. */
const SCHEMA = FAILSAFE_SCHEMA.withTags(
  mergeTag,
  defineScalarTag("", { matchByTagPrefix: true, resolve: (source) => source, identify: () => false }),
  defineSequenceTag("", { ...seqTag, matchByTagPrefix: true, finalize: undefined }),
  defineMappingTag("", { ...mapTag, matchByTagPrefix: true, finalize: undefined }),
);

/** How many times its own length a document may grow through aliases. */
const MOST_GROWTH = 100;
const MOST_CHARACTERS_BY_ALIAS = 20_000_000;

export class AliasError extends Error {}

/** One parsed YAML or JSON document that can say where each of its values stands. */
export class YamlDocument {
  readonly roots: Node[];
  private readonly events: Event[];
  /** For the event that starts a value, the event after that value. */
  private readonly ends: Uint32Array;
  private readonly starts = new Map<Node, number>();
  private readonly entries = new Map<number, Map<string | number, number>>();

  /** Throws a `YAMLException` or an `AliasError`. */
  constructor(private readonly source: string) {
    this.events = parseEvents(source, {});
    this.ends = new Uint32Array(this.events.length);
    const firsts = this.measure();
    const options = { source, schema: SCHEMA, json: true, maxTotalMergeKeys: -1 };
    this.roots = constructFromEvents(this.events, options).map((value) => new Node(value));
    for (const [position, root] of this.roots.entries()) this.starts.set(root, firsts[position] ?? 0);
  }

  /** Fills `ends`, refuses aliases that expand too far, and returns the first event of each root. */
  private measure(): number[] {
    const { events, ends, source } = this;
    const firsts: number[] = [];
    const open: number[] = [];
    const sizesBefore: number[] = [];
    const anchors = new Map<string, number>();
    const anchorOf = (event: Event) =>
      "anchorStart" in event && event.anchorStart >= 0
        ? source.slice(event.anchorStart, event.anchorEnd)
        : "";
    const most = source.length + Math.min(source.length * MOST_GROWTH, MOST_CHARACTERS_BY_ALIAS);
    let size = 0;
    for (let position = 0; position < events.length; position++) {
      const event = events[position] as Event;
      ends[position] = position + 1;
      if (event.type === EVENT_ID.SCALAR) {
        const length = Math.max(1, event.valueEnd - event.valueStart);
        size += length;
        if (event.anchorStart >= 0) anchors.set(anchorOf(event), length);
      } else if (event.type === EVENT_ID.ALIAS) {
        size += anchors.get(anchorOf(event)) ?? Number.POSITIVE_INFINITY;
        if (size > most) throw new AliasError();
      } else if (event.type === EVENT_ID.POP) {
        const start = open.pop() ?? 0;
        const length = size - (sizesBefore.pop() ?? 0);
        ends[start] = position + 1;
        const anchor = anchorOf(events[start] as Event);
        if (anchor) anchors.set(anchor, length);
      } else {
        if (event.type === EVENT_ID.DOCUMENT) firsts.push(position + 1);
        // Until it is closed, an alias to it would be a circle.
        else if (event.anchorStart >= 0) anchors.delete(anchorOf(event));
        open.push(position);
        sizesBefore.push(size++);
      }
    }
    return firsts;
  }

  /** The first event of each item of a list, or of each key of a map. */
  private *membersOf(start: number): Generator<[string | number, number]> {
    const { events, ends, source } = this;
    const type = events[start]?.type;
    if (type !== EVENT_ID.SEQUENCE && type !== EVENT_ID.MAPPING) return;
    let count = 0;
    for (let at = start + 1; at < (ends[start] as number) - 1; at = ends[at] as number) {
      const event = events[at];
      if (type === EVENT_ID.SEQUENCE) yield [count++, at];
      else if (count++ % 2 === 0 && event?.type === EVENT_ID.SCALAR)
        yield [getScalarValue(source, event), at];
    }
  }

  /** The event where a node is written, and the one that starts its value, if it has a place of its own. */
  private find(node: Node): { written: number; value?: number } {
    if (!node.parent) return { written: this.starts.get(node) ?? 0, value: this.starts.get(node) };
    const around = this.find(node.parent);
    if (around.value === undefined) return around;
    const members = this.entries.get(around.value) ?? new Map(this.membersOf(around.value));
    this.entries.set(around.value, members);
    const written = members.get(node.key);
    if (written === undefined) return { written: around.written };
    return { written, value: typeof node.key === "string" ? this.ends[written] : written };
  }

  /** What an alias or a merge brings has no place of its own, so the nearest thing around it stands in. */
  spanOf(node: Node): { start: number; end: number } {
    const { written, value = written } = this.find(node);
    const event = this.events[written];
    const last = this.events[value];
    const start = !event
      ? 0
      : "start" in event
        ? event.start
        : "valueStart" in event
          ? event.valueStart
          : "anchorStart" in event
            ? event.anchorStart
            : 0;
    return { start: Math.max(0, start), end: last?.type === EVENT_ID.SCALAR ? last.valueEnd : start };
  }

  /** The keys of a map as they are written, with any repeats. */
  keysOf(node: Node): (string | number)[] {
    const { value } = this.find(node);
    return value === undefined ? [] : Array.from(this.membersOf(value), ([key]) => key);
  }
}
