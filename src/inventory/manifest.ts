import { YAMLException } from "js-yaml";
import { isWorthJudging, type ObjectName, type Problem, type Use } from "../model/use.js";
import { lineCounter, offsetIn } from "./lines.js";
import { Node } from "./node.js";
import { UNCLEAR, visitObjects } from "./objects.js";
import { type Piece, piecesOf } from "./pieces.js";
import { queriesIn } from "./readers/metrics.js";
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

export interface Reading {
  /** Its name, which may tell whose env file it is. */
  file?: string;
  /** The match keys of the subjects that matter. Leaving out the others saves finding their lines. */
  keys?: ReadonlySet<string>;
  /** How many uses may be returned. */
  most?: number;
}

const MOST_PROBLEMS = 1000;

const TEMPLATE =
  "This looks like an unrendered template. Render it first, as in `helm template CHART | sigwatch check - --target VERSION`.";
const TOO_MANY = "There is too much here to hold at once. Split it, or use the command line.";
const FENCED = "This is a Markdown code block. Remove the lines of backticks around it.";
const ALIASES =
  "The YAML aliases or nesting here are unresolved or expand too far. Write the objects out in full.";

function causeOf({ reason }: YAMLException, source: string): string {
  if (source.includes("{{")) return TEMPLATE;
  if (/^```/m.test(source)) return FENCED;
  // From a quote or a colon on, the parser repeats the input.
  return `This is not valid YAML or JSON (${/^[\w ,;]*/.exec(reason)?.[0].trim()}). Mend it and check again.`;
}

/** What one file uses. It can take seconds, so only a worker thread calls it. */
export function readManifest(
  pasted: string,
  { file, keys, most = Number.POSITIVE_INFINITY }: Reading = {},
): Manifest {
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
    const wanted = keys ? sightings.filter(({ subject }) => isWorthJudging(subject, keys)) : sightings;
    for (const { subject, value, evidence, at } of distinct(wanted)) {
      if (manifest.uses.length >= most) {
        if (manifest.problems.at(-1)?.message !== TOO_MANY) manifest.problems.push({ message: TOO_MANY });
        return;
      }
      const { start, end } = spanOf(at);
      const isLong = lineAt(start) < lineAt(end);
      const line = lineAt(isLong ? start + offsetIn(text.slice(start, end), subject) : start);
      manifest.uses.push({ subject, value, evidence, object, line });
    }
  }

  function readPiece({ source, start }: Piece) {
    const refuse = (offset: number, message: string) => {
      if (manifest.problems.length >= MOST_PROBLEMS) return;
      manifest.problems.push({ line: lineAt(start + offset), message });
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
          if (sightings.length > 0 || queriesIn(resource).length > 0)
            add(sightings, spanOf, resource.kind ? resource.object : undefined);
        },
        (at, message) =>
          refuse(
            document.spanOf(at).start,
            message === UNCLEAR && source.includes("{{") ? TEMPLATE : message,
          ),
      );
    } catch (error) {
      if (error instanceof YAMLException) refuse(error.mark?.position ?? 0, causeOf(error, source));
      else if (error instanceof AliasError || error instanceof RangeError) refuse(0, ALIASES);
      else throw error;
    }
  }

  if (isUnitFile(text)) {
    const sightings = readUnitFile(new Node(text), file);
    if (sightings) add(sightings, () => ({ start: 0, end: text.length }));
    return manifest;
  }
  for (const piece of piecesOf(text)) readPiece(piece);
  return manifest;
}
