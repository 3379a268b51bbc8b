import { withCommas } from "../base/text.js";
import { joined, type Rich, rich, type Span } from "./reply.js";

const more = (count: number) => `${withCommas(count)} more`;

/** `a, b and 3 more`. `total` also counts items that the caller does not hold. */
export function inlineList(
  items: readonly (string | Span | Rich)[],
  most: number,
  total = items.length,
): Rich {
  const shown = items.slice(0, most);
  return rich(joined(shown, ", "), total > shown.length && ` and ${more(total - shown.length)}`);
}

/** The first lines, then `3 more not shown.`, or another `ending`. */
export function firstLines(
  lines: readonly Rich[],
  most: number,
  ending = "not shown.",
  total = lines.length,
): Rich[] {
  const left = total - most;
  return left > 0 ? [...lines.slice(0, most), rich(`${more(left)} ${ending}`)] : [...lines];
}
