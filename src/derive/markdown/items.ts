import type { RootContent } from "mdast";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { dedented, isBullet } from "./blocks.js";
import { plainText, wordCount } from "./inline.js";
import { type Line, textOf } from "./lines.js";

/** A list item. Its texts are Markdown at the left margin. */
export interface Item {
  text: string;
  /** The part of `text` before the first nested list. */
  head: string;
  children: Item[];
}

/**
 * Notes keep their inline Markdown as written, so only block structure is parsed: that is several times faster,
 * and the inline rules are the ones that take quadratic time. Authors indent sub-bullets by any amount, so
 * indentation does not make code.
 */
const UNUSED_SYNTAX = [
  "attention",
  "autolink",
  "blockQuote",
  "characterEscape",
  "characterReference",
  "codeIndented",
  "codeText",
  "definition",
  "hardBreakEscape",
  "htmlFlow",
  "htmlText",
  "labelEnd",
  "labelStartImage",
  "labelStartLink",
  "setextUnderline",
];
const parser = unified()
  .use(remarkParse)
  .data("micromarkExtensions", [{ disable: { null: UNUSED_SYNTAX } }])
  .freeze();

/** Past these a bullet is taken whole, because the parser's time grows faster than its input. */
const MOST_LINES = 1000;
const TOO_DEEP = /^ {60}|^ *(?:(?:[-*+]|\d+[.)])[ \t]+){3}/;

function itemsIn(nodes: readonly RootContent[], source: string): Item[] {
  const between = ({ position }: RootContent, end = position?.end.offset) =>
    dedented(" ".repeat((position?.start.column ?? 1) - 1) + source.slice(position?.start.offset, end));

  const items: Item[] = [];
  for (const node of nodes) {
    const last = items.at(-1);
    if (node.type === "list") {
      for (const listItem of node.children) {
        const firstList = listItem.children.findIndex(({ type }) => type === "list");
        const nested = firstList < 0 ? [] : listItem.children.slice(firstList);
        items.push({
          text: between(listItem),
          head: between(listItem, nested[0]?.position?.start.offset),
          children: itemsIn(nested, source),
        });
      }
    } else if (last) last.text += `\n\n${between(node)}`;
    else items.push(leaf(between(node)));
  }
  return items;
}

const leaf = (text: string): Item => ({ text, head: text, children: [] });

/** The structure of a bullet block. Most have no sub-bullets, and need no parser. */
export function itemsOf(lines: readonly Line[]): Item[] {
  const source = textOf(lines);
  const isFlat = !lines.slice(1).some(isBullet);
  if (isFlat || lines.length > MOST_LINES || lines.some(({ text }) => TOO_DEEP.test(text))) {
    return [leaf(dedented(source))];
  }
  return itemsIn(parser.parse(source).children, source);
}

const LONGEST_LABEL = 60;
const STATEMENT =
  /^(?:add|allow|bump|deprecate|drop|enable|fix|improve|introduce|make|move|promote|remove|rename|support|update|upgrade|use)(?:e?[sd])? |\b(?:is|are|now|has|have|to|for|the|including)\b|\d\.\d|#\d|[.!?]$/i;

/** The name in `kubelet:` or `**Bug fixes**`, where the text only names what follows and says nothing itself. */
export function labelOf(text: string): string | undefined {
  if (text.length > LONGEST_LABEL) return undefined;
  const label = text
    .replace(/\*\*|__|<\/?(?:summary|strong|b)>/g, "")
    .replace(/:\s*$/, "")
    .trim();
  const plain = plainText(label);
  return plain && wordCount(plain) <= 4 && !STATEMENT.test(plain) ? label : undefined;
}

/** The label of a bullet that only groups the notes below it. A list of bare names completes its bullet instead. */
export function groupLabelOf({ head, children }: Item): string | undefined {
  const saysSomething = ({ text }: Item) => wordCount(plainText(text).replace(/\([^()]*\)/g, "")) > 2;
  const label = labelOf(head);
  return label && children.some(saysSomething) ? label : undefined;
}
