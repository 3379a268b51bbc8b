/** A comment, a continued line, the end of a command, or a word. */
const TOKEN =
  /#[^\n]*|\\\n|([\n;|&()])|((?:"(?:\\.|[^"\\])*"|'[^']*'|\\[^\n]|\$\([^()\n]*\)|[^\s;|&()\\])+)/gs;

/** The words of each command in a script, without their quotes. Nothing is expanded. */
export function commandsIn(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const [, end, word] of script.replace(/[“”]/g, '"').replace(/[‘’]/g, "'").matchAll(TOKEN)) {
    if (end) commands.push([]);
    if (word)
      commands.at(-1)?.push(word.replace(/^(["'])(.*)\1$/s, "$2").replace(/^([^=]*=)(["'])(.*)\2$/s, "$1$3"));
  }
  return commands.filter((words) => words.length > 0);
}
