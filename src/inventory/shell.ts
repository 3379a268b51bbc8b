import { withStraightQuotes } from "./typography.js";

/** A comment, a continued line, the end of a command, or a word. */
const TOKEN =
  /#[^\n]*|\\\n|([\n;|&()])|((?:"(?:\\.|[^"\\])*"|'[^']*'|\\[^\n]|\$\([^()\n]*\)|[^\s;|&()\\])+)/gs;
/** Quotes around a whole word, or around the value after its `=`. */
const QUOTED = /^([^="']*=)?(["'])(.*)\2$/s;
const ASSIGNMENT = /^(\w+)(\+?)=(.*)$/s;
/** As a shell or systemd writes it, and as Kubernetes does in a container's arguments. */
const REFERENCE = /\$(?:(\w+)|\{(\w+)(?::?-[^{}]*)?\}|\((\w+)\))/g;
/** Variables that name each other can double a text at every line. */
const MOST_EXPANDED = 1_000_000;

const unquoted = (word: string) =>
  word.replace(QUOTED, (_, name = "", _quote, value) => name + value.replaceAll('\\"', '"'));

/** The words of each command in a script, without their quotes. */
export function commandsIn(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const [, end, word] of withStraightQuotes(script).matchAll(TOKEN)) {
    if (end) commands.push([]);
    if (word) commands.at(-1)?.push(unquoted(word));
  }
  return commands.filter((words) => words.length > 0);
}

/** The variables that a script, a unit or a container sets for itself. */
export class Variables {
  readonly values = new Map<string, string>();
  private expanded = 0;

  /** systemd lets a value run on without quotes, so it takes the flags that follow it. Returns what was set. */
  assign(command: readonly string[]): { name: string; value: string }[] {
    const assigned: { name: string; value: string }[] = [];
    for (const word of command) {
      const [, name, append, value = ""] = ASSIGNMENT.exec(word) ?? [];
      const last = assigned.at(-1);
      if (name) assigned.push({ name, value: append ? `$${name} ${value}` : value });
      else if (last) last.value += ` ${/\s/.test(word) ? JSON.stringify(word) : word}`;
    }
    for (const { name, value } of assigned) this.values.set(name, this.expand(value));
    return assigned;
  }

  /** A variable that is set elsewhere stays as it is written. */
  expand(text: string): string {
    return text.replace(REFERENCE, (written, bare, braced, inParentheses) => {
      const value = this.values.get(bare ?? braced ?? inParentheses);
      this.expanded += value?.length ?? 0;
      return value === undefined || this.expanded > MOST_EXPANDED ? written : value;
    });
  }
}
