const MOST_COMMANDS = 30;
const MANIFEST_KEYS = ["apiVersion", "kind"].map(
  (key) => new RegExp(`(?:^|\`\`\`)[ \\t-]{0,40}"?${key}"?:`, "m"),
);

/** A pasted manifest is checked even without the command: as a question it would be remembered and quoted. */
export function holdsManifest(text: string): boolean {
  return MANIFEST_KEYS.every((key) => key.test(text));
}

/**
 * The first word of a text, which may be a command's, and the words after it. The command decides whether they fit:
 * `upgrade fails with an etcd error` is a question.
 */
function readCommand(typed: string): { verb: string; words: string } | undefined {
  const text = typed
    .trim()
    // People paste examples from the help with their quotes and the slash command.
    .replace(/^[`"“‘']([^`"“”\n]{1,500})[`"”’']$/, "$1")
    .replace(/^\/k8s\b\s*/i, "");
  const [start = "", first = ""] = /^([a-z]*)[:?!.]?(?:\s+|$|(?=```))/i.exec(text) ?? [];
  if (first === "" && start.length < text.length) return undefined;
  return { verb: first.toLowerCase() || "help", words: text.slice(start.length) };
}

/** Changes to subscriptions may stand on several lines, so that one button can confirm them all. */
export function readCommands(text: string): { verb: string; words: string }[] {
  const lines = text.trim().split(/\s*\n\s*/, MOST_COMMANDS + 1);
  const areSeveral =
    lines.length <= MOST_COMMANDS && lines.every((line) => /^(?:un)?subscribe \S/i.test(line));
  return (areSeveral ? lines : [text]).flatMap((line) => readCommand(line) ?? []);
}
