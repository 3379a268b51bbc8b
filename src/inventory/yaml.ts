import { FAILSAFE_SCHEMA, loadAll, Type, YAMLException } from "js-yaml";
import { isRecord, Node } from "./node.js";
import { Positions } from "./positions.js";
import { withStraightQuotes } from "./typography.js";

export const MERGE = new Type("tag:yaml.org,2002:merge", {
  kind: "scalar",
  resolve: (text) => text === "<<",
});

/** Every value stays text, `<<` merges, and a tag such as `!vault` or `!!int` is passed over. */
const SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [MERGE],
  explicit: (["scalar", "sequence", "mapping"] as const).map((kind) => new Type("", { kind, multi: true })),
});

/** How many times its own length a document may grow through aliases, and by how many characters. */
const MOST_GROWTH = 100;
const MOST_GROWN = 20_000_000;

export class AliasError extends Error {}

/** Walks values as a reader would, each alias anew, and stops as soon as they are too long. A circle has no end. */
function refuseLongerThan(most: number, values: unknown[]): void {
  let length = 0;
  const walk = (value: unknown, depth: number) => {
    length += typeof value === "string" ? value.length + 1 : 1;
    if (length > most || depth > 200) throw new AliasError();
    if (typeof value !== "object" || value === null) return;
    if (!Array.isArray(value)) for (const key of Object.keys(value)) length += key.length;
    for (const item of Object.values(value)) walk(item, depth + 1);
  };
  walk(values, 0);
}

/** Parsed YAML or JSON that can say where each of its values stands. */
export class YamlDocument {
  readonly roots: Node[];
  private readonly positions: Positions;
  private readonly members = new Map<number | undefined, Map<string | number, number>>();

  /** Throws a `YAMLException` or an `AliasError`. */
  constructor(source: string) {
    this.positions = new Positions(source);
    const growth = Math.min(source.length * MOST_GROWTH, MOST_GROWN);
    const options = {
      schema: SCHEMA,
      json: true,
      listener: this.positions.listener,
      maxTotalMergeKeys: growth / 10,
    };
    const documents = loadAll(source, null, options);
    if (this.positions.hasAnchors) refuseLongerThan(source.length + growth, documents);
    this.roots = documents.map((value, position) => new Node(value, position));
  }

  private membersOf(parent: Node | undefined, slot?: number): Map<string | number, number> {
    if (slot !== undefined && isRecord(parent?.value)) return new Map(this.positions.keysInside(slot));
    const items = this.positions.inside(slot);
    // An empty item has no slot.
    const written = parent?.children.filter(({ value }) => value !== null);
    return new Map(items.map((at, position) => [written?.[position]?.key ?? position, at]));
  }

  /** Where a node is written (in a map, its key), and where its value is, if it has a slot of its own. */
  private find({ parent, key }: Node): { written: number; value?: number } {
    const around = parent && this.find(parent);
    if (around && around.value === undefined) return around;
    const members = this.members.get(around?.value) ?? this.membersOf(parent, around?.value);
    this.members.set(around?.value, members);
    const written = members.get(key);
    if (written === undefined) return { written: around?.written ?? 0 };
    return { written, value: typeof key === "string" ? this.positions.after(written) : written };
  }

  /** What an alias or a merge brings has no slot of its own, so the nearest thing around it stands in. */
  spanOf(node: Node): { start: number; end: number } {
    const { written, value } = this.find(node);
    const start = this.positions.startOf(written);
    return {
      start,
      end: typeof node.value === "string" && value !== undefined ? this.positions.endOf(value) : start,
    };
  }

  /** The keys of a map as they are written, with any repeats. */
  keysOf(node: Node): string[] {
    const { value } = this.find(node);
    return value === undefined ? [] : this.positions.keysInside(value).map(([key]) => key);
  }
}

/** Curly quotes are taken for the straight ones that were typed, unless the text parses only as it is. */
export function parseYaml(source: string): YamlDocument {
  const straight = withStraightQuotes(source);
  try {
    return new YamlDocument(straight);
  } catch (error) {
    if (straight === source || !(error instanceof YAMLException)) throw error;
    return new YamlDocument(source);
  }
}
