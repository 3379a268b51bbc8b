import { Composer, type Document, isMap, isNode, isScalar, LineCounter, Parser } from "yaml";

export interface ManifestObject {
  /** Of its `apiVersion`, from 1. */
  line: number;
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string;
}

/** Why part of the input could not be judged. Manifests may hold secrets, so a message never quotes one. */
export interface Problem {
  line?: number;
  message: string;
}

export interface Manifest {
  objects: ManifestObject[];
  problems: Problem[];
}

type Path = (string | number)[];

/** Far more than any hand-written file uses, and far less than an alias bomb needs. */
const MOST_ALIASES = 10_000;
const DEEPEST_PATH = 20;
const LONGEST_NAME = 253;

const API_VERSION = /^(?:[a-z\d][a-z\d.-]*\/)?[a-z\d]+$/i;
const KIND = /^[a-z][a-z\d-]*$/i;

const TEMPLATE =
  "This looks like an unrendered template. Render it first, as in `helm template CHART | sigwatch check - --target VERSION`.";

const UNCLEAR = "This object has no readable `apiVersion` and `kind`. Check their spelling, case and quotes.";

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Chat clients and word processors curl the quotes around a value, which YAML then keeps. */
const textOf = (value: unknown) =>
  typeof value === "string"
    ? value
        .replace(/^[“”‘’]|[“”‘’]$/g, "")
        .trim()
        .slice(0, LONGEST_NAME)
    : "";

/** The Kubernetes objects in YAML or JSON. Slow on megabytes: `readManifestAside` keeps that off the main thread. */
export function readManifest(pasted: string): Manifest {
  // Chat clients and web pages turn spaces into no-break ones.
  const text = pasted.replaceAll("\u00a0", " ");
  if (text.includes("\0")) {
    return { objects: [], problems: [{ message: "This is not UTF-8 text. Save it as UTF-8 YAML or JSON." }] };
  }
  const manifest: Manifest = { objects: [], problems: [] };
  const lines = new LineCounter();
  const lineAt = (offset: number) => lines.linePos(offset).line;
  // The library's test for repeated keys is quadratic, and only a repeated apiVersion or kind matters here.
  const composer = new Composer({ schema: "failsafe", merge: true, uniqueKeys: false, logLevel: "error" });
  for (const document of composer.compose(new Parser(lines.addNewLine).parse(text))) {
    const [error] = document.errors;
    const source = text.slice(document.range[0], document.range[2]);
    if (error) {
      const cause = error.code.toLowerCase().replaceAll("_", " ");
      const invalid = `This is not valid YAML or JSON (${cause}). Mend it and check again.`;
      manifest.problems.push({
        line: lineAt(error.pos[0]),
        message: source.includes("{{") ? TEMPLATE : invalid,
      });
    } else {
      collect(document, lineAt, manifest, source);
    }
  }
  return manifest;
}

function collect(
  document: Document.Parsed,
  lineAt: (offset: number) => number,
  manifest: Manifest,
  source: string,
) {
  /** What an alias or a merge brings has no place of its own, so the nearest thing around it stands in. */
  function lineOf(path: Path): number {
    const node = document.getIn(path, true);
    if (isNode(node) && node.range) return lineAt(node.range[0]);
    return path.length > 0 ? lineOf(path.slice(0, -1)) : lineAt(document.range[0]);
  }
  const refuse = (path: Path, message: string) =>
    void manifest.problems.push({ line: lineOf(path), message });

  function repeatsIdentity(path: Path): boolean {
    const node = document.getIn(path, true);
    const keys = isMap(node) ? node.items.map(({ key }) => (isScalar(key) ? key.value : undefined)) : [];
    return ["apiVersion", "kind", "items"].some((key) => keys.indexOf(key) !== keys.lastIndexOf(key));
  }

  /** The API server leaves `apiVersion` and `kind` off the items of a typed list; `implied` supplies them. */
  function visit(value: unknown, path: Path, implied?: { apiVersion: string; kind: string }): void {
    if (path.length > DEEPEST_PATH) throw new RangeError("nested too deeply");
    if (Array.isArray(value)) {
      for (const [position, item] of value.entries()) visit(item, [...path, position], implied);
    }
    if (typeof value === "string" && /apiVersion/i.test(value)) refuse(path, UNCLEAR);
    if (!isRecord(value)) return;
    if (repeatsIdentity(path)) {
      refuse(path, "Two objects run together here. Put a line of `---` between them.");
      return;
    }
    const apiVersion = textOf(value.apiVersion ?? implied?.apiVersion);
    const kind = textOf(value.kind ?? implied?.kind);
    const itemKind = kind.replace(/list$/i, "");
    if (kind !== itemKind && Array.isArray(value.items) && value.items.length > 0) {
      visit(value.items, [...path, "items"], itemKind ? { apiVersion, kind: itemKind } : undefined);
    } else if (kind === "Template" && Array.isArray(value.objects)) {
      visit(value.objects, [...path, "objects"]);
    } else if (kind && !itemKind && !Array.isArray(value.items)) {
      refuse(
        path,
        "This List has no `items` to read. Check the key's spelling and case, and that each item starts with `-`.",
      );
    } else if (API_VERSION.test(apiVersion) && KIND.test(kind)) {
      const metadata = isRecord(value.metadata) ? value.metadata : {};
      manifest.objects.push({
        line: lineOf([...path, "apiVersion"]),
        apiVersion,
        kind,
        name: textOf(metadata.name ?? metadata.generateName),
        namespace: textOf(metadata.namespace) || undefined,
      });
    } else if (meantAsObject(value)) {
      refuse(path, source.includes("{{") ? TEMPLATE : UNCLEAR);
    }
  }

  try {
    visit(document.toJS({ maxAliasCount: MOST_ALIASES }), []);
  } catch {
    refuse(
      [],
      "The YAML aliases or nesting here are unresolved or expand too far. Write the objects out in full.",
    );
  }
}

/** Tells a damaged object from other YAML, such as a chart's values or its Chart.yaml. */
function meantAsObject(value: Record<string, unknown>): boolean {
  const keys = Object.keys(value).map((key) => key.replace(/\W/g, "").toLowerCase());
  const marks = ["apiversion", "kind", "metadata", "spec", "items"].filter((mark) => keys.includes(mark));
  return marks.length > 1 || textOf(value.apiVersion).includes("/");
}
