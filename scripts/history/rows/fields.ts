import { groupBy, unique } from "../../../src/base/collections.js";
import type { Event } from "../../../src/model/event.js";
import { camelCaseIn } from "../../../src/model/subject.js";
import { stateAfter } from "../../../src/model/timeline.js";
import { bare, isConfigType, type Schemas } from "../types/schemas.js";
import {
  ANNOUNCED,
  CORRECTIONS,
  type Correction,
  EARLIER_FIELDS,
  STRICT_FROM,
  UNMARKED_ENUMS,
} from "./field-notes.js";

/** A type that was renamed or split off has the past of the one whose place it took. */
function withFormerNames(all: Schemas[]): void {
  for (let index = all.length - 2; index >= 0; index--) {
    const { types } = all[index];
    // A map also visits what is set while it is walked, so this reaches the types inside a renamed one.
    for (const [name, { members }] of types) {
      const later = all.slice(index + 1).findLast((schemas) => schemas.types.has(name));
      for (const [field, { type }] of members) {
        const newName = bare(later?.types.get(name)?.members.get(field)?.type);
        const old = types.get(bare(type));
        if (newName && old && !types.has(newName)) types.set(newName, old);
      }
    }
  }
}

/** `+1.25 -1.31` */
const stepsOf = (minors: string[], isThere: boolean[]) =>
  minors.flatMap((minor, index) =>
    index === 0 || isThere[index] === isThere[index - 1] ? [] : `${isThere[index] ? "+" : "-"}${minor}`,
  );

/** The gates that comments mark a member with, or call a feature: the newest comment's first. */
function gatesNamedIn(docs: string[]): string[] {
  return docs.toReversed().flatMap((doc) => {
    const marked = doc.match(/(?<=^\+(?:k8s:)?featureGate[=:] ?)\w+/m) ?? [];
    const sentences = doc.split(/\.\s/).filter((sentence) => /feature|\bgate|alpha|beta/i.test(sentence));
    return [...marked, ...sentences.flatMap(camelCaseIn)];
  });
}

const DEPRECATED = /(?:^|[.\n] ?)(?:Deprecated\b|DEPRECATED\b|This field is deprecated)/;
/** Their members are volume plugins, which the history table has. */
const VOLUMES = /^v1\.(?:Volume|PersistentVolumeSpec)$/;

/** The text of the field table, without its head. */
export function fieldTable(all: Schemas[], history: Event[]): string {
  withFormerNames(all);
  const gates = groupBy(
    history.filter(({ subject }) => subject.type === "gate"),
    ({ subject }) => subject.name,
  );
  const stateOf = (gate: string, minor: string) => stateAfter(gates.get(gate) ?? [], minor);
  const isEverOff = (gate: string) =>
    all.map(({ minor }) => stateOf(gate, minor)).some(({ exists, onByDefault }) => exists && !onByDefault);
  const unused = new Set(Object.keys(CORRECTIONS));

  function correctionOf(name: string, member: string): Correction {
    const keys = [name, name.replace(/\/v\w+\./, "/*.")].map((type) => `${type}.${member}`);
    const key = keys.find((each) => each in CORRECTIONS) ?? "";
    unused.delete(key);
    const unknown = CORRECTIONS[key]?.gates?.find((gate) => !gates.has(gate));
    if (unknown) throw new Error(`The correction of ${key} names ${unknown}, which is no gate.`);
    return CORRECTIONS[key] ?? {};
  }

  /** What the table says of a member, but for its name and type. Undefined for one that it leaves out. */
  function marksOf(name: string, member: string, having: Schemas[], isValue: boolean): string[] | undefined {
    const versions = having.map(({ types }) => types.get(name)?.members.get(member));
    const docs = versions.flatMap((version) => version?.doc ?? []);
    const { isDraft, harmless, ...correction } = correctionOf(name, member);
    if (isDraft) return undefined;
    const first = having[versions.findIndex(Boolean)].minor;
    // A gate that is younger than the field only changes what the field may hold.
    const named = gatesNamedIn(docs).find((gate) => gates.has(gate) && stateOf(gate, first).exists);
    const needed = (correction.gates ?? (named ? [named] : [])).filter(isEverOff);
    const isDeprecated = !isValue && !VOLUMES.test(name) && docs.some((doc) => DEPRECATED.test(doc));
    return [
      ...stepsOf(
        having.map(({ minor }) => minor),
        versions.map(Boolean),
      ),
      needed.length > 0 && `${correction.whileOff ?? (isValue ? "refused" : "dropped")}=${needed.join(",")}`,
      harmless && `harmless=${harmless}`,
      (isDeprecated || ANNOUNCED.includes(`${name}.${member}`)) && "deprecated",
    ].flatMap((mark) => mark || []);
  }

  function kindMarks(name: string, having: Schemas[]): string[] {
    const strictFrom = STRICT_FROM.find(([kinds]) => kinds.test(name))?.[1];
    const minors = `${having[0].minor}..${having[having.length - 1].minor}`;
    return isConfigType(name)
      ? ["config", minors, ...(strictFrom ? [`strict=${strictFrom}`] : [])]
      : ["kind", minors];
  }

  const blocks = new Map<string, string>();
  /** False for a list of values that is open, or the same in every minor. */
  function add(name: string): boolean {
    if (blocks.has(name)) return true;
    const having = all.filter(({ types }) => types.has(name));
    const versions = having.flatMap(({ types }) => types.get(name) ?? []);
    const { hasValues, isKind } = versions[versions.length - 1];
    if (hasValues && !versions.some(({ isEnum }) => isEnum) && !UNMARKED_ENUMS.includes(name)) return false;
    if (!hasValues) blocks.set(name, "");
    const members = unique(versions.flatMap((version) => [...version.members.keys()])).filter(Boolean);
    const lines = members.sort().flatMap((member) => {
      const marks = marksOf(name, member, having, hasValues);
      if (!marks || (hasValues && marks.length === 0)) return [];
      const type = versions.findLast((version) => version.members.has(member))?.members.get(member)?.type;
      const ownPackage = name.slice(0, name.lastIndexOf(".") + 1);
      const inner = type && add(bare(type)) ? type.replace(new RegExp(`(?<=^\\W*)${ownPackage}`), "") : "";
      return ["", member, ...(inner ? [`>${inner}`] : []), ...marks].join(" ");
    });
    if (hasValues && lines.length === 0) return false;
    const marks = hasValues ? ["values"] : isKind ? kindMarks(name, having) : [];
    blocks.set(name, [[name, ...marks].join(" "), ...lines, ...(EARLIER_FIELDS[name] ?? [])].join("\n"));
    return true;
  }
  for (const { types } of all) for (const [name, { isKind }] of types) if (isKind) add(name);
  if (unused.size > 0) throw new Error(`These corrections name no field: ${[...unused].join(", ")}.`);
  return [...blocks.keys()]
    .sort()
    .map((name) => `${blocks.get(name)}\n`)
    .join("");
}
