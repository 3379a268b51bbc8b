import { YAMLException } from "js-yaml";
import type { Subject } from "../model/subject.js";
import type { ObjectName, Problem, Use } from "../model/use.js";
import { lineCounter, offsetIn } from "./lines.js";
import { Node } from "./node.js";
import { UNCLEAR, visitObjects } from "./objects.js";
import type { Sighting } from "./resource.js";
import { isUnitFile, readUnitFile } from "./unit-file.js";
import { distinct, sightingsIn } from "./uses.js";
import { AliasError, YamlDocument } from "./yaml.js";

export interface Manifest {
  /** An env file, a rule file or a dashboard counts as one. */
  objects: number;
  uses: Use[];
  problems: Problem[];
}

const MOST_PROBLEMS = 1000;

/** YAML allows this marker nowhere inside a value. Apart, a broken document does not hide the next. */
const DOCUMENT_START = /(?:^%.*\n)*^---(?=\s|$)/gm;

const TEMPLATE =
  "This looks like an unrendered template. Render it first, as in `helm template CHART | sigwatch check - --target VERSION`.";
const INVALID = "This is not valid YAML or JSON: check the indentation, quotes and brackets here.";
const ALIASES =
  "The YAML aliases or nesting here are unresolved or expand too far. Write the objects out in full.";

/** What one file uses. It can take seconds, so only a worker thread calls it. */
export function readManifest(pasted: string, fileName = "", isWanted = (_: Subject) => true): Manifest {
  // Chat clients and web pages turn spaces into no-break ones, and `cat` leaves each file's BOM in the stream.
  const text = pasted.replaceAll("\u00a0", " ").replaceAll("\ufeff", "").replace(/\r\n?/g, "\n");
  const manifest: Manifest = { objects: 0, uses: [], problems: [] };
  if (text.includes("\0")) {
    return { ...manifest, problems: [{ message: "This is not UTF-8 text. Save it as UTF-8 YAML or JSON." }] };
  }
  const lineAt = lineCounter(text);

  function add(
    sightings: Sighting[],
    spanOf: (node: Node) => { start: number; end: number },
    object?: ObjectName,
  ) {
    manifest.objects++;
    for (const { subject, value, evidence, at } of distinct(
      sightings.filter(({ subject }) => isWanted(subject)),
    )) {
      const { start, end } = spanOf(at);
      const isLong = lineAt(start) < lineAt(end);
      const line = lineAt(isLong ? start + offsetIn(text.slice(start, end), subject) : start);
      manifest.uses.push({ subject, value, evidence, object, line });
    }
  }

  function readDocument(start: number, end: number) {
    const source = text.slice(start, end);
    const refuse = (offset: number, message: string) => {
      const isTemplate = (message === UNCLEAR || message === INVALID) && source.includes("{{");
      if (manifest.problems.length >= MOST_PROBLEMS) return;
      manifest.problems.push({ line: lineAt(start + offset), message: isTemplate ? TEMPLATE : message });
    };
    try {
      const document = new YamlDocument(source);
      const spanOf = (node: Node) => {
        const span = document.spanOf(node);
        return { start: start + span.start, end: start + span.end };
      };
      visitObjects(
        document,
        (resource) => {
          const sightings = sightingsIn(resource);
          if (sightings.length > 0) add(sightings, spanOf, resource.kind ? resource.object : undefined);
        },
        (at, message) => refuse(document.spanOf(at).start, message),
      );
    } catch (error) {
      // The parser's own message may quote the input.
      if (error instanceof YAMLException) refuse(error.mark?.position ?? 0, INVALID);
      else if (error instanceof AliasError || error instanceof RangeError) refuse(0, ALIASES);
      else throw error;
    }
  }

  if (isUnitFile(text)) {
    const sightings = readUnitFile(new Node(text), fileName);
    if (sightings) add(sightings, () => ({ start: 0, end: text.length }));
    return manifest;
  }
  let start = 0;
  for (const { index } of text.matchAll(DOCUMENT_START)) {
    readDocument(start, index);
    start = index;
  }
  readDocument(start, text.length);
  return manifest;
}
