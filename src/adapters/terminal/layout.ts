import picocolors from "picocolors";
import { unique } from "../../base/collections.js";
import { printable } from "../../reply/printable.js";
import type { Action, Block, Reply, Rich, Span } from "../../reply/reply.js";

export interface Style {
  colour?: boolean;
  /** Breaks text into lines that leave room for an indent. */
  wrap?(text: string, indent: number): string;
}

/** What to type in place of pressing a button. */
export const typedFor = ({ command, confirms }: Action) =>
  confirms ? "yes" : command.startsWith("more ") ? "more" : command;

/** Apart from `renderText`, because the library that wraps lines takes longer to load than a check takes to run. */
export function layOut(reply: Reply, { colour = false, wrap }: Style = {}): string {
  const paint = picocolors.createColors(colour);

  function span({ text, bold, italic, code, href }: Span): string {
    let shown = printable(text);
    if (code === "inline") shown = colour ? paint.cyan(shown) : `\`${shown}\``;
    if (code === "block") shown = paint.cyan(shown.replace(/^/gm, "    "));
    if (italic) shown = paint.italic(shown);
    if (bold) shown = paint.bold(shown);
    return href && colour
      ? `\u001B]8;;${printable(href)}\u0007${paint.underline(shown)}\u001B]8;;\u0007`
      : shown;
  }

  const line = (text: Rich) => text.map(span).join("");

  function hanging(first: string, text: string): string {
    const wrapped = wrap?.(text, first.length) ?? text;
    return first + wrapped.replaceAll("\n", `\n${" ".repeat(first.length)}`);
  }

  /** Without colour there are no hyperlinks, so an entry spells out its first and last address. */
  function addresses(details: Rich): string[] {
    const all = colour ? [] : details.flatMap(({ href }) => href ?? []);
    const pull = all.findLast((href) => href.includes("/pull/")) ?? all.at(-1);
    return unique([pull, all[0]]).flatMap((href) => (href ? `  ${printable(href)}` : []));
  }

  function block(item: Block): string {
    switch (item.type) {
      case "heading":
        return hanging("", paint.bold(paint.yellow(printable(item.text))));
      case "text":
        return hanging("", line(item.text));
      case "aside":
        return hanging("", paint.dim(line(item.text)));
      case "list":
        return item.items.map((text) => hanging("• ", line(text))).join("\n");
      case "entry":
        return [
          hanging("• ", line(item.text)),
          hanging("  ", paint.dim(line(item.details))),
          ...addresses(item.details),
        ].join("\n");
      case "actions":
        return item.actions
          .map((action) =>
            hanging(
              "",
              paint.dim(
                printable(`${action.confirms ? "To confirm, type" : action.label}: ${typedFor(action)}`),
              ),
            ),
          )
          .join("\n");
    }
  }

  return [...reply.blocks, ...(reply.thread ?? [])].map(block).join("\n\n");
}
