import { capitalised } from "../base/text.js";

interface Kind {
  kind: string;
  one: string;
  many: string;
  /** What else people call it. */
  words?: string[];
}

/** The kinds that people filter by, in the order in which a digest lists them. */
const KINDS: Kind[] = [
  { kind: "security", one: "security fix", many: "security fixes" },
  { kind: "known-issue", one: "known issue", many: "known issues" },
  { kind: "removal", one: "removal", many: "removals" },
  { kind: "deprecation", one: "deprecation", many: "deprecations" },
  { kind: "api-change", one: "API change", many: "API changes" },
  {
    kind: "change",
    one: "behaviour change",
    many: "behaviour changes",
    words: ["changed", "behavior change"],
  },
  { kind: "theme", one: "major theme", many: "major themes" },
  { kind: "feature", one: "feature", many: "features", words: ["enhancement"] },
  { kind: "regression", one: "regression fix", many: "regression fixes" },
  { kind: "bug", one: "bug fix", many: "bug fixes", words: ["fix", "fixes", "bugfix", "bugfixes"] },
  { kind: "performance", one: "performance change", many: "performance changes", words: ["perf"] },
  { kind: "revert", one: "revert", many: "reverts" },
  { kind: "design", one: "design change", many: "design changes" },
  { kind: "documentation", one: "documentation change", many: "documentation changes" },
  { kind: "dependency", one: "dependency update", many: "dependency updates", words: ["dependencies"] },
  { kind: "cleanup", one: "cleanup", many: "cleanups" },
  { kind: "build", one: "build change", many: "build changes" },
  { kind: "test", one: "test change", many: "test changes" },
  { kind: "failing-test", one: "test fix", many: "test fixes" },
  { kind: "flake", one: "flake fix", many: "flake fixes" },
];

const OTHER = { one: "other change", many: "other changes" };

export const KIND_NAMES = KINDS.map(({ kind }) => kind);

const hyphenated = (name: string) =>
  name
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, "-");

const KIND_BY_WORD = new Map(
  KINDS.flatMap(({ kind, one, many, words = [] }) =>
    [kind, one, many, ...words].flatMap((name) =>
      [name, `${name}s`].map((form) => [hyphenated(form), kind] as const),
    ),
  ),
);

/** `bugs`, `Bug fixes` and `bug` all give `bug`. */
export function resolveKind(typed: string): string | undefined {
  return KIND_BY_WORD.get(hyphenated(typed));
}

/** The position of the first-listed of these kinds; unknown kinds come last. */
export function kindRank(kinds: readonly string[]): number {
  const rank = KINDS.findIndex(({ kind }) => kinds.includes(kind));
  return rank < 0 ? KINDS.length : rank;
}

/** What notes of these kinds are called. */
export function kindNoun(kinds: readonly string[]): { one: string; many: string } {
  return KINDS[kindRank(kinds)] ?? OTHER;
}

/** The heading under which a note of these kinds is listed. */
export function kindTitle(kinds: readonly string[]): string {
  return capitalised(kindNoun(kinds).many);
}
