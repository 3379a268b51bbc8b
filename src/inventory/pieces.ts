/** Text that can be read alone, and where in the whole it begins. */
export interface Piece {
  source: string;
  start: number;
  /** An env file, a systemd unit or a command line, as opposed to YAML. */
  isUnit?: boolean;
}

const UNIT_LINE = String.raw`\[(?:Unit|Service|Install)\]|(?:export[ \t]+)?\w+[ \t]*=|(?:[\w/.-]*/)?kube[\w-]+[ \t]+[-\\]`;
/** YAML allows this marker nowhere inside a value. */
const DOCUMENT_START = String.raw`(?:%.*\n){0,9}---(?=\s|$)`;
/** kubectl takes one JSON object after another, as jq prints them. */
const NEXT_JSON = String.raw`\{(?<=\}\n{1,3}\{)\s*"`;
const STARTS_AS_UNIT = new RegExp(String.raw`^[ \t]*(?:${UNIT_LINE})`, "i");
const FIRST_LINE = /^[ \t]*[^\s#;].*/m;
/** People paste one kind of file after the other, so each ends at the first line that only the other can have. */
const YAML_END = new RegExp(`^(?:${DOCUMENT_START}|${NEXT_JSON}|(${UNIT_LINE}))`, "gim");
const UNIT_END = new RegExp(String.raw`^(?:${DOCUMENT_START}|["']?[\w.-]+["']?:(?:\s|$)|- |\{\s*")`, "gm");
const ITEMS = /^items:\n(?= *- )/m;
const PIECE_LENGTH = 30_000;

/** A long List as `kubectl get -o yaml` prints it, as several short ones. An alias could reach across them. */
function* shortLists({ source, start }: Piece): Generator<Piece> {
  const items = source.length > PIECE_LENGTH && !/[\s[{,]\*\w/.test(source) && ITEMS.exec(source);
  if (!items) return yield { source, start };
  const first = items.index + items[0].length;
  const end = first + `${source.slice(first)}\nend`.search(/\n[^\s#-]/) + 1;
  const rest = source.slice(0, items.index).replace(/^---/m, "") + source.slice(end);
  if (rest.length > 1000 || !/^kind: \w*List$/m.test(rest)) return yield { source, start };
  const nextItem = `\n${source.slice(first, source.indexOf("-", first))}- `;
  for (let from = first; from < end; ) {
    const to = Math.min(source.indexOf(nextItem, from + PIECE_LENGTH) + 1 || end, end);
    yield { source: `${items[0]}${source.slice(from, to)}\n${rest}`, start: start + from - items[0].length };
    from = to;
  }
}

/** PlanSnapshot by its text, since a paste has no name. */
export const isUnitFile = (text: string) => STARTS_AS_UNIT.test(FIRST_LINE.exec(text)?.[0] ?? "");

/** Short pieces parse in less time and memory than the whole, and a broken one does not hide the next. */
export function* piecesOf(text: string): Generator<Piece> {
  let isUnit = isUnitFile(text);
  for (let start = 0, from = 0; start < text.length; ) {
    const end: RegExp = isUnit ? UNIT_END : YAML_END;
    end.lastIndex = from;
    const next = end.exec(text);
    const piece = { source: text.slice(start, next?.index), start, isUnit };
    start = next?.index ?? text.length;
    from = end.lastIndex;
    yield* isUnit ? [piece] : shortLists(piece);
    isUnit = next?.[1] !== undefined;
  }
}
