import { YAMLException } from "js-yaml";
import { decodeText } from "../base/decode.js";
import type { SubjectType } from "../model/subject.js";
import { isWorthJudging, type ObjectName, type Problem, type Use } from "../model/use.js";
import { withoutPlainSchemas } from "./crd-schemas.js";
import { findSubject, lineCounter } from "./lines.js";
import { Node } from "./node.js";
import { UNCLEAR, visitObjects } from "./objects.js";
import { type Piece, piecesOf } from "./pieces.js";
import { queriesIn } from "./readers/metrics.js";
import type { RawUse, Resource } from "./resource.js";
import { isFromServer, NO_WRITERS, writtenVersions } from "./server-output.js";
import { looksLikeInput } from "./sniff.js";
import { plainText } from "./typography.js";
import { readUnitFile } from "./unit-file.js";
import { distinct, rawUsesIn } from "./uses.js";
import { AliasError, parseYaml } from "./yaml.js";

export interface Manifest {
  /** An env file, a rule file or a dashboard counts as one. */
  objects: number;
  /** How many objects there are of each `apiVersion kind`, without the configs. */
  kinds: Map<string, number>;
  uses: Use[];
  /** Also of the uses that `keys` leaves out. */
  usedTypes: SubjectType[];
  problems: Problem[];
  unseen: string[];
}

export const emptyManifest = (): Manifest => ({
  objects: 0,
  kinds: new Map(),
  uses: [],
  usedTypes: [],
  problems: [],
  unseen: [],
});

export interface ReadOptions {
  /** Its name, which may tell whose env file it is. */
  file?: string;
  /** Found in a folder, where other programs' files are to be expected. */
  mayBeOther?: boolean;
  /** A patch need not be a whole object. A chart's values and tests need not even be valid YAML. */
  role?: "patch" | "chart file";
  /** The match keys of the subjects that matter. Leaving out the others saves finding their lines. */
  keys?: ReadonlySet<string>;
  /** How many uses may be returned. */
  most?: number;
}

const MOST_PROBLEMS = 1000;

const TEMPLATE =
  "This looks like an unrendered template. Check what its tool makes of it, as in `helm template CHART | sigwatch check - --target VERSION`.";
const TOO_MANY = "There is too much here to hold at once. Split it, or use the command line.";
const NOT_TEXT = "This is not UTF-8 text. Save it as UTF-8 YAML or JSON.";
const NO_PROGRAM =
  "These flags are for no known Kubernetes program. Name the variable after it, as in `KUBELET_ARGS`, or leave them out.";
const FENCED = "This is a Markdown code block. Remove the lines of backticks around it.";
const ALIASES =
  "The YAML aliases or nesting here are unresolved or expand too far. Write the objects out in full.";

function causeOf({ reason }: YAMLException, source: string): string {
  if (source.includes("{{")) return TEMPLATE;
  if (/^```/m.test(source)) return FENCED;
  // From a quote or a colon on, the parser repeats the input.
  return `This is not valid YAML or JSON (${/^[\w ,;]*/.exec(reason)?.[0].trim()}). Fix it and check again.`;
}

/** What one file uses. It can take seconds, so the bot calls it on a worker thread. */
export function readManifest(
  pasted: string,
  { file, mayBeOther, role, keys, most = Number.POSITIVE_INFINITY }: ReadOptions = {},
): Manifest {
  const text = withoutPlainSchemas(plainText(pasted));
  const manifest = emptyManifest();
  if (text.includes("\0")) {
    const isOther = mayBeOther && !/apiVersion|KUBE/.test(text.replaceAll("\0", ""));
    return { ...manifest, problems: isOther ? [] : [{ message: NOT_TEXT }] };
  }
  const lineAt = lineCounter(text);
  let isOurs = role === "chart file" ? false : mayBeOther ? undefined : true;

  function add(uses: RawUse[], spanOf: (node: Node) => { start: number; end: number }, object?: ObjectName) {
    manifest.objects++;
    for (const { subject } of uses)
      if (!manifest.usedTypes.includes(subject.type)) manifest.usedTypes.push(subject.type);
    const wanted = keys ? uses.filter((use) => isWorthJudging(use, keys)) : uses;
    for (const { subject, value, evidence, writer, at } of distinct(wanted)) {
      if (manifest.uses.length >= most) {
        if (manifest.problems.at(-1)?.message !== TOO_MANY) manifest.problems.push({ message: TOO_MANY });
        return;
      }
      const { start, end } = spanOf(at);
      const isLong = lineAt(start) < lineAt(end);
      const line = lineAt(isLong ? start + (findSubject(text.slice(start, end), subject) ?? 0) : start);
      manifest.uses.push({ subject, value, evidence, writer, object, file, line });
    }
  }

  function usesIn(resource: Resource): RawUse[] {
    const found = rawUsesIn(resource);
    if (!isFromServer(resource)) return found;
    const written = writtenVersions(resource);
    if (!written) manifest.unseen = [NO_WRITERS];
    return written ? [...written, ...found.filter(({ subject }) => subject.type !== "api")] : found;
  }

  function readUnit({ source, start }: Piece) {
    const uses = readUnitFile(new Node(source), file);
    if (uses) add(uses, () => ({ start, end: start + source.length }));
    else if (!mayBeOther && /[\s"'=]--\w/.test(source))
      manifest.problems.push({ line: lineAt(start), message: NO_PROGRAM });
  }

  function readYaml({ source, start }: Piece) {
    const refuse = (offset: number, message: string) => {
      if (role === "patch" && message === UNCLEAR) return;
      isOurs ??= looksLikeInput(text, file);
      if (manifest.problems.length >= MOST_PROBLEMS || !isOurs) return;
      if (message === TEMPLATE && manifest.problems.some((problem) => problem.message === TEMPLATE)) return;
      manifest.problems.push({ line: lineAt(start + offset), message });
    };
    try {
      const document = parseYaml(source);
      const spanOf = (node: Node) => {
        const span = document.spanOf(node);
        return { start: start + span.start, end: start + span.end };
      };
      visitObjects(
        document,
        (resource) => {
          if (resource.group === "kustomize.config.k8s.io") return;
          const uses = usesIn(resource);
          if (resource.kind && !resource.isConfig) {
            const key = `${resource.apiVersion} ${resource.kind}`;
            manifest.kinds.set(key, (manifest.kinds.get(key) ?? 0) + 1);
          }
          if (resource.kind || uses.length > 0 || queriesIn(resource).length > 0)
            add(uses, spanOf, resource.kind ? resource.object : undefined);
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

  for (const piece of piecesOf(text)) (piece.isUnit ? readUnit : readYaml)(piece);
  return manifest;
}

export const readManifestBytes = (bytes: Uint8Array, options: ReadOptions) =>
  readManifest(decodeText(bytes), options);
