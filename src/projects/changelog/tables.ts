import { type Block, blocksOf } from "../../derive/markdown/blocks.js";
import { plainText, withSubject } from "../../derive/markdown/inline.js";
import type { Line } from "../../derive/markdown/lines.js";
import { newestFirst } from "../../model/versions.js";
import { meaningOf } from "./vocabulary.js";

export interface Row {
  /** The description, then the row's other facts and its credits in brackets. */
  text: string;
  /** `fix`, `feat` and their like. */
  type?: string;
  area?: string;
}

export interface ChangeTable {
  type: "table";
  rows: Row[];
}

const COLUMNS = {
  change: /^(?:changes?|commit message)$/,
  description: /^(?:description|summary|message|subject|title|notes?|details)$/,
  type: /^(?:type|kind|category)$/,
  area: /^(?:area|component|scope|package|module)$/,
  commit: /^(?:commits?|sha|hash)$/,
  credit: /^(?:prs?|pull requests?|issues?|authors?)$/,
};
const STATUS = /^(?:deprecated|removed)\b/i;
const CONVENTIONAL_TYPE = /^([a-z]{2,12})(?:\([^()]{1,30}\))?!?: /;

const isRow = (line: Line | undefined): line is Line => line?.code === false && line.text.includes("|");

function cellsOf({ text }: Line): string[] {
  return text
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.replaceAll("\\|", "|").trim());
}

const isDivider = (line: Line | undefined) =>
  isRow(line) && cellsOf(line).every((cell) => /^:?-+:?$/.test(cell));

function namesKind(label: string): boolean {
  const { kinds, actionRequired, others } = meaningOf(label);
  return others.length === 0 && (kinds.length > 0 || actionRequired);
}

/** Undefined for a table of anything else, such as options or supported versions. */
function changesIn(header: Line, body: readonly Line[]): Row[] | undefined {
  const titles = cellsOf(header).map((cell) => plainText(cell).toLowerCase());
  const column = (name: keyof typeof COLUMNS) => titles.findIndex((title) => COLUMNS[name].test(title));
  const [type, area, commit] = [column("type"), column("area"), column("commit")];
  const description = column("description") < 0 ? column("change") : column("description");
  const rows = body.map(cellsOf);
  const listsChanges =
    commit >= 0 ||
    column("credit") >= 0 ||
    description === column("change") ||
    rows.filter((cells) => namesKind(cells[type] ?? "")).length * 2 > rows.length;
  if (description < 0 || !listsChanges) return undefined;

  const isCredit = titles.map((title) => COLUMNS.credit.test(title));
  return rows.map((cells) => {
    const written = cells[description] ?? "";
    const label = cells[type] || CONVENTIONAL_TYPE.exec(written)?.[1] || "";
    const isKind = namesKind(label);
    const taken = [description, area, commit, isKind ? type : -1];
    const asides = (credits: boolean) =>
      cells
        .filter((cell, place) => /[^\s-]/.test(cell) && isCredit[place] === credits && !taken.includes(place))
        .map((cell) => `(${cell})`);
    return {
      text: [written, ...asides(false), ...asides(true)].join(" "),
      type: isKind ? label : undefined,
      area: cells[area] || undefined,
    };
  });
}

/** A table with a column for each version announces only what the newest column changes. */
function statusChangesIn(header: Line, body: readonly Line[]): Row[] | undefined {
  const [, ...versions] = cellsOf(header).map(plainText);
  if (versions.length < 2 || !versions.every((title) => /^v?\d+\.[\d.x]+$/.test(title))) return undefined;
  const [newest = 0, previous = 0] = [...versions.keys()].sort((a, b) =>
    newestFirst(versions[a] ?? "", versions[b] ?? ""),
  );
  return body.map(cellsOf).flatMap(([name, ...cells]) => {
    const [now, before] = [newest, previous].map((place) =>
      STATUS.exec(plainText(cells[place] ?? ""))?.[0].toLowerCase(),
    );
    return now && now !== before ? { text: `${name} is ${now}.`, type: now } : [];
  });
}

/** Under "Removed flags" each row is one, whatever the columns are called. */
function thingsIn(header: Line, body: readonly Line[], heading: string): Row[] {
  const [, ...titles] = cellsOf(header);
  return body.map(cellsOf).map(([name = "", ...cells]) => {
    const facts = cells.flatMap((cell, place) =>
      /[^\s-]/.test(cell) ? `${titles[place] ?? ""}: ${cell}` : [],
    );
    const text = facts.length > 0 ? `${name} (${facts.join("; ")})` : name;
    // Under "Deprecated and removed features", the row's own status says which it is.
    const type = cells.map((cell) => STATUS.exec(plainText(cell))?.[0]).find(Boolean);
    return { text: withSubject(type ?? heading, text), type };
  });
}

/** A section's blocks, with each table of changes cut out as its rows. `warning` is the heading, if it warns. */
export function blocksAndTablesOf(lines: readonly Line[], warning?: string): (Block | ChangeTable)[] {
  const parts: (Block | ChangeTable)[][] = [];
  let from = 0;
  for (let start = 0; start < lines.length; start++) {
    const header = lines[start];
    // An indented table belongs to the bullet above it.
    if (!isRow(header) || header.text.startsWith("  ") || !isDivider(lines[start + 1])) continue;
    let end = start + 2;
    while (isRow(lines[end])) end++;
    const body = lines.slice(start + 2, end);
    const rows =
      changesIn(header, body) ??
      (warning && (statusChangesIn(header, body) ?? thingsIn(header, body, warning)));
    if (rows) {
      parts.push(blocksOf(lines.slice(from, start)), [{ type: "table", rows }]);
      from = end;
    }
    start = end - 1;
  }
  return [...parts.flat(), ...blocksOf(lines.slice(from))];
}
