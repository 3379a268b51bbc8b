import { readFileSync } from "node:fs";
import type { Use } from "./use.js";

/** `npm run history:types` writes it, and its head explains its form. */
export const FIELDS_FILE = new URL("../../assets/fields.txt", import.meta.url);

/** A field of a type, or a value of a closed list. */
export interface Member {
  name: string;
  /** The full name of its type, or of the type of its items or values. */
  typeName?: string;
  /** Read it through `typeOf`. */
  type: FieldType | undefined;
  isList: boolean;
  /** Its keys are the user's own. */
  isMap: boolean;
  /** The minors in which it came and went, oldest first. Without any, every minor has it. */
  steps: { minor: string; isThere: boolean }[];
  /** It needs each of these that a minor has. */
  gates: string[];
  whileOff?: "dropped" | "refused";
  /** The value that needs no gate. */
  harmless?: string;
  isDeprecated: boolean;
  /** Minors differ in what they make of it. */
  varies: boolean;
}

export interface FieldType {
  name: string;
  members: Map<string, Member>;
  /** Its members are values, and not fields. */
  hasValues: boolean;
}

/** A type that a document's `apiVersion` and `kind` can name. */
export interface Kind extends FieldType {
  apiVersion: string;
  kind: string;
  first: string;
  last: string;
  /** A file that a program reads, as opposed to an object that the server keeps. */
  isConfig: boolean;
  /** Of a config, the minor from which its program refuses a field that it does not know. */
  strictFrom?: string;
}

interface Table {
  text: string;
  /** By lower-case name, where each type begins. */
  starts: Map<string, number>;
  types: Map<string, FieldType | Kind>;
}

let table: Table | undefined;

/** `check` starts anew for each file in a hook, so a type is parsed only when it is met. */
function loaded(): Table {
  if (table) return table;
  const text = readFileSync(FIELDS_FILE, "latin1");
  const starts = new Map<string, number>();
  for (const { 0: name, index } of text.matchAll(/^[a-z]\S+/gm)) starts.set(name.toLowerCase(), index);
  table = { text, starts, types: new Map() };
  return table;
}

const markIn = (words: string[], prefix: string) =>
  words.find((word) => word.startsWith(prefix))?.slice(prefix.length);

function readMember([name = "", ...words]: string[], ownPackage: string): Member {
  const written = markIn(words, ">");
  const type = written?.replace(/^\W+/, "");
  const whileOff = (["dropped", "refused"] as const).find((effect) => markIn(words, `${effect}=`));
  return {
    name,
    typeName: type && (type.includes(".") ? type : `${ownPackage}.${type}`),
    type: undefined,
    isList: written?.[0] === "[",
    isMap: written?.[0] === "{",
    steps: words
      .filter((word) => /^[+-]/.test(word))
      .map((word) => ({ minor: word.slice(1), isThere: word[0] === "+" })),
    gates: markIn(words, `${whileOff}=`)?.split(",") ?? [],
    whileOff,
    harmless: markIn(words, "harmless="),
    isDeprecated: words.includes("deprecated"),
    varies: words.length > (written ? 1 : 0),
  };
}

const BLOCK = /.+(?:\r?\n .+)*/y;

function readType(text: string, start: number): FieldType | Kind {
  BLOCK.lastIndex = start;
  const [[name = "", ...marks] = [], ...lines] = (BLOCK.exec(text)?.[0] ?? "")
    .split("\n")
    .map((line) => line.trim().split(" "));
  const apiVersion = name.slice(0, name.lastIndexOf("."));
  const members = new Map(lines.map((words) => [words[0] ?? "", readMember(words, apiVersion)]));
  const type = { name, members, hasValues: marks[0] === "values" };
  if (marks[0] !== "kind" && marks[0] !== "config") return type;
  const [first = "", last = ""] = marks[1]?.split("..") ?? [];
  return {
    ...type,
    apiVersion,
    kind: name.slice(apiVersion.length + 1),
    first,
    last,
    isConfig: marks[0] === "config",
    strictFrom: markIn(marks, "strict="),
  };
}

/** By a name such as `v1.PodSpec`, in any letter case. */
export function typeNamed(name?: string): FieldType | Kind | undefined {
  if (!name) return undefined;
  const { text, starts, types } = loaded();
  const known = types.get(name);
  if (known) return known;
  const start = starts.get(name.toLowerCase());
  if (start === undefined) return undefined;
  const type = readType(text, start);
  if (!types.has(type.name)) types.set(type.name, type);
  return types.get(type.name);
}

/** Kept on the member, since a walk asks for each field of each object. */
export function typeOf(member: Member): FieldType | undefined {
  member.type ??= typeNamed(member.typeName);
  return member.type;
}

const asKind = (type?: FieldType | Kind) => (type && "kind" in type ? type : undefined);

/** Undefined for a custom resource, and for a version that no minor has. */
export const kindNamed = (apiVersion: string, kind: string): Kind | undefined =>
  // The API server's configs go by two group names.
  asKind(typeNamed(`${apiVersion.replace(/^apiserver\.k8s\.io\//, "apiserver.config.k8s.io/")}.${kind}`));

export const allKinds = (): Kind[] =>
  (loaded().text.match(/^\S+(?= (?:kind|config) )/gm) ?? []).flatMap((name) => asKind(typeNamed(name)) ?? []);

const minorsOfTable = () => /^# Minors: ([\d.]+?)\.\.([\d.]+)/m.exec(loaded().text) ?? [];

export const firstMinorOfFields = () => minorsOfTable()[1] ?? "";

export const lastMinorOfFields = () => minorsOfTable()[2] ?? "";

/** Whether any type has a field of this name, which is then Kubernetes' word and not the user's. */
export const isFieldName = (name: string) =>
  /^[\w-]+$/.test(name) && new RegExp(String.raw`^ ${name}\s`, "m").test(loaded().text);

/** A field's path in a kind, as far as the table knows it. */
export interface FieldPath {
  /** From the outermost field on. A value comes after its field. */
  members: Member[];
  /** Where the path ends in a field that its type never had. */
  unknown?: { name: string; type: FieldType };
}

/** Follows a name such as `spec.volumes.image` or `spec.accessModes=ReadWriteOncePod`. It has no keys of maps. */
export function followPath(kind: Kind, name: string): FieldPath | undefined {
  const members: Member[] = [];
  const words = name.split(/[.=]/);
  let type: FieldType | undefined = kind;
  for (const word of words) {
    const member: Member | undefined = type?.members.get(word);
    if (!member) {
      const isField = type && !type.hasValues && members.length === words.length - 1;
      return type && isField ? { members, unknown: { name: word, type } } : undefined;
    }
    members.push(member);
    type = typeNamed(member.typeName);
  }
  return { members };
}

/** Stands for a key that may be the user's own. */
export const HIDDEN_KEY = "*";

/** For an inventory. A key in the wrong place may be a label or a secret's name, unless it is Kubernetes' word. */
export function withoutOwnKey(use: Use): Use {
  if (use.evidence !== "unknown field") return use;
  const name = use.subject.name.replace(/[^.]+$/, (key) => (isFieldName(key) ? key : HIDDEN_KEY));
  return { ...use, subject: { ...use.subject, name } };
}
