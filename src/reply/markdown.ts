import type { List, Nodes, Parents } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { type Rich, type Span, sentence } from "./reply.js";

type Style = Omit<Span, "text">;

const parser = unified().use(remarkParse).freeze();

/** Parsing is slow and, on hostile text, worse than linear. No real note comes near this length. */
const LONGEST_PARSED = 20_000;
const DEEPEST_NESTING = 40;

/** One paragraph of words and simple code spans. Most notes are no more, and need no parser. */
const SIMPLE_LINE = /^(?=[A-Za-z])(?:[^\n\r\t\0\\*_[<&`]|`[^\s`\0]+`(?!`))*$/;

const BLOCK_PARENTS = new Set(["root", "blockquote", "listItem"]);

export function markdownToRich(markdown: string): Rich {
  if (markdown.length <= LONGEST_PARSED && SIMPLE_LINE.test(markdown)) return sentence(markdown.trimEnd());
  const spans = spansOf(parser.parse(markdown.slice(0, LONGEST_PARSED)), {}, []);
  if (markdown.length > LONGEST_PARSED) spans.push({ text: "…" });
  return spans.filter((span) => span.text !== "");
}

function spansOf(node: Nodes, style: Style, ancestors: Parents[]): Rich {
  const inside = (parent: Parents, added: Style = {}): Rich =>
    ancestors.length > DEEPEST_NESTING
      ? [{ text: "…" }]
      : parent.children.flatMap((child, position) => [
          ...(position > 0 && BLOCK_PARENTS.has(parent.type) ? [{ text: "\n" }] : []),
          ...spansOf(child, { ...style, ...added }, [...ancestors, parent]),
        ]);

  switch (node.type) {
    case "text":
      return [{ ...style, text: node.value.replace(/\r?\n/g, " ") }];
    case "html":
      // In release notes this is nearly always a placeholder such as <name>, so it stays as text.
      return [
        { ...style, text: node.value.replace(/<!--[\s\S]*?(?:-->|$)/g, "").replace(/<br ?\/?>/gi, "\n") },
      ];
    case "inlineCode":
      return [{ ...style, text: node.value.replace(/\r?\n/g, " "), code: "inline" }];
    case "code":
      return [{ text: node.value, code: "block" }];
    case "break":
      return [{ text: "\n" }];
    case "heading":
    case "strong":
      return inside(node, { bold: true });
    case "emphasis":
      return inside(node, { italic: true });
    case "link":
      return inside(node, /^https?:\/\//i.test(node.url) ? { href: node.url } : {});
    case "list":
      return listSpans(node, style, ancestors);
    default:
      return "children" in node ? inside(node) : [{ ...style, text: textOf(node) }];
  }
}

function listSpans(list: List, style: Style, ancestors: Parents[]): Rich {
  const indent = "  ".repeat(ancestors.filter(({ type }) => type === "list").length);
  return list.children.flatMap((item, position) => {
    const marker = list.ordered ? `${(list.start ?? 1) + position}.` : "◦";
    return [
      { text: `${position > 0 ? "\n" : ""}${indent}${marker} ` },
      ...spansOf(item, style, [...ancestors, list]),
    ];
  });
}
