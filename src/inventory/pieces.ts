/** YAML that parses alone, and where in the whole text it begins. */
export interface Piece {
  source: string;
  start: number;
}

/** YAML allows this marker nowhere inside a value. */
const DOCUMENT_START = /(?:^%.*\n){0,9}^---(?=\s|$)/gm;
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

/** Short pieces parse in less time and memory than the whole, and a broken one does not hide the next. */
export function* piecesOf(text: string): Generator<Piece> {
  let start = 0;
  for (const { index } of text.matchAll(DOCUMENT_START)) {
    yield* shortLists({ source: text.slice(start, index), start });
    start = index;
  }
  yield* shortLists({ source: text.slice(start), start });
}
