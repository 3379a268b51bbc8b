/** The kinds that people filter by, in the order in which a digest lists them. */
const KINDS = [
  { kind: "security", title: "Security", words: [] },
  { kind: "known-issue", title: "Known issues", words: [] },
  { kind: "removal", title: "Removals", words: [] },
  { kind: "deprecation", title: "Deprecations", words: [] },
  { kind: "api-change", title: "API changes", words: [] },
  { kind: "theme", title: "Major themes", words: [] },
  { kind: "feature", title: "Features", words: ["enhancement"] },
  { kind: "regression", title: "Regression fixes", words: [] },
  { kind: "bug", title: "Bug fixes", words: ["fix", "fixes", "bugfix", "bugfixes", "bug-fix", "bug-fixes"] },
  { kind: "documentation", title: "Documentation", words: [] },
  { kind: "dependency", title: "Dependencies", words: ["dependencies"] },
  { kind: "cleanup", title: "Cleanups", words: [] },
  { kind: "failing-test", title: "Test fixes", words: [] },
  { kind: "flake", title: "Flakes", words: [] },
];

export const KIND_NAMES = KINDS.map(({ kind }) => kind);

/** `bugs`, `Bug fixes` and `bug` all give `bug`. */
export function resolveKind(typed: string): string | undefined {
  const word = typed
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, "-");
  return KINDS.find(({ kind, words }) =>
    [kind, ...words].some((name) => word === name || word === `${name}s`),
  )?.kind;
}

/** The position of the first-listed of these kinds; unknown kinds come last. */
export function kindRank(kinds: readonly string[]): number {
  const rank = KINDS.findIndex(({ kind }) => kinds.includes(kind));
  return rank < 0 ? KINDS.length : rank;
}

/** The heading under which a note of these kinds is listed. */
export function kindTitle(kinds: readonly string[]): string {
  return KINDS[kindRank(kinds)]?.title ?? "Other changes";
}
