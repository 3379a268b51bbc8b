import { groupBy } from "../../base/collections.js";
import { type Subject, subjectKey } from "../subject.js";
import { CEL_ROWS } from "./cel.js";
import { CONFIG_ROWS } from "./configs.js";
import { CONTROL_PLANE_ROWS } from "./control-plane.js";
import { FORMAT_ROWS } from "./formats.js";
import { NODE_ROWS } from "./nodes.js";
import { OBJECT_ROWS } from "./objects.js";
import { POD_ROWS } from "./pods.js";
import type { Row } from "./row.js";
import { RUNTIME_CONFIG_ROWS } from "./runtime-config.js";
import { STATEFUL_SET_ROWS } from "./stateful-sets.js";

/** The table of values. */
export const ROWS: readonly Row[] = [
  ...POD_ROWS,
  ...FORMAT_ROWS,
  ...OBJECT_ROWS,
  ...STATEFUL_SET_ROWS,
  ...CEL_ROWS,
  ...NODE_ROWS,
  ...CONTROL_PLANE_ROWS,
  ...RUNTIME_CONFIG_ROWS,
  ...CONFIG_ROWS,
];

/** A row at one of its paths. */
export interface Entry {
  row: Row;
  owner: string;
  path: string;
}

export const entriesOf = (row: Row, owners = Object.keys(row.at)): Entry[] =>
  owners.flatMap((owner) => [row.at[owner] ?? []].flat().map((path) => ({ row, owner, path })));

/** An entry's name, with its code in backticks. Every word of it comes from the table, and none from the input. */
export function labelOf({ row, path }: Entry, value?: string): string {
  const place = path.replace(/^.*\*\*\.|\.\*$/, "");
  if (row.what) return `\`${place}\` ${row.what.replace("%s", value ?? "")}`;
  return `\`${place}${value === undefined ? "" : `=${value}`}\``;
}

export const subjectOf = (entry: Entry, value?: string): Subject => ({
  type: "value",
  name: labelOf(entry, value).replace(/`|,$/g, ""),
  owner: entry.owner,
});

export interface KnownValue extends Entry {
  subject: Subject;
  label: string;
}

export const valuesOf = (row: Row): KnownValue[] =>
  entriesOf(row).flatMap((entry) =>
    (row.values ?? [undefined]).map((value) => ({
      ...entry,
      subject: subjectOf(entry, value),
      label: labelOf(entry, value),
    })),
  );

let bySubject: Map<string, KnownValue[]> | undefined;

/** What the table has on a subject. */
export function knownValues(subject: Subject): readonly KnownValue[] {
  bySubject ??= groupBy(ROWS.flatMap(valuesOf), (known) => subjectKey(known.subject));
  return bySubject.get(subjectKey(subject)) ?? [];
}

export const POD_SECURITY_LABEL = "pod-security.kubernetes.io/enforce";

export const POD_SECURITY_LEVELS = ["privileged", "baseline", "restricted"];

/** A namespace's level. The use's value is the minor to which it is pinned, if any. */
export const podSecurityLevel = (level: string): Subject => ({
  type: "value",
  name: `${POD_SECURITY_LABEL}=${level}`,
  owner: "Namespace",
});
