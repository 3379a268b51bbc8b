export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Curly quotes around a key or a value, which YAML keeps. */
const uncurled = (text: string) => text.replace(/^[“”‘’]|[“”‘’]$/g, "");

/** A place in parsed input of unknown shape. What is absent or of another shape reads as empty. */
export class Node {
  constructor(
    readonly value: unknown,
    readonly key: string | number = "",
    readonly parent?: Node,
  ) {}

  get(key: string): Node {
    return new Node(isRecord(this.value) ? this.value[key] : undefined, key, this);
  }

  /** A list's items or a map's values. */
  get children(): Node[] {
    const { value } = this;
    if (Array.isArray(value)) return value.map((item, position) => new Node(item, position, this));
    return isRecord(value) ? Object.keys(value).map((key) => new Node(value[key], key, this)) : [];
  }

  get name(): string {
    return uncurled(String(this.key));
  }

  get text(): string {
    const { value } = this;
    return typeof value === "object" || value === undefined ? "" : uncurled(String(value)).trim();
  }
}
