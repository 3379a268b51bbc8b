const VERBS = {
  subscribe: ["subscribe"],
  unsubscribe: ["unsubscribe"],
  subscriptions: ["subscriptions", "subscription"],
  digest: ["digest"],
  deprecations: ["deprecations"],
  upgrade: ["upgrade"],
  check: ["check"],
  cluster: ["cluster", "clusters"],
  sigs: ["sigs", "areas"],
  status: ["status"],
  help: ["help", ""],
  more: ["more"],
} as const;

export type Verb = keyof typeof VERBS;

const VERB_OF = new Map<string, Verb>(
  Object.entries(VERBS).flatMap(([verb, words]) => words.map((word) => [word, verb as Verb])),
);

const MANIFEST_KEYS = ["apiVersion", "kind"].map(
  (key) => new RegExp(`(?:^|\`\`\`)[ \\t-]{0,40}"?${key}"?:`, "m"),
);

/** A pasted manifest is checked even without the command: as a question it would be remembered and quoted. */
export function holdsManifest(text: string): boolean {
  return MANIFEST_KEYS.every((key) => key.test(text));
}

/**
 * The command that the text starts like, and the words after it. Its handler decides whether the words fit:
 * `upgrade fails with an etcd error` is a question.
 */
export function readCommand(typed: string): { verb: Verb; words: string } | undefined {
  const text = typed
    .trim()
    // People paste examples from the help with their quotes and the slash command.
    .replace(/^[`"“‘']([^`"“”\n]{1,500})[`"”’']$/, "$1")
    .replace(/^\/k8s\b\s*/i, "");
  const [start = "", first = ""] = /^([a-z]*)[:?!.]?(?:\s+|$|(?=```))/i.exec(text) ?? [];
  const verb = VERB_OF.get(first.toLowerCase());
  if (!verb || (first === "" && start.length < text.length)) return undefined;
  return { verb, words: text.slice(start.length) };
}
