import { type Catalog, minorsOf } from "../model/catalog.js";
import type { SkewedProgram } from "../model/skew.js";
import { compareVersions } from "../model/versions.js";
import { glossary } from "./glossary.js";
import { type Token, type TokenOf, textOf } from "./lexer.js";
import type { VersionRange } from "./scope.js";
import { termOf, wholeOf } from "./words.js";

/** `from` and `to` are the ends of a move. Programs and the control plane are roles in a question of skew only. */
export type Role = "at" | "from" | "to" | "skipped" | "control-plane" | SkewedProgram;

export interface AskedVersion {
  /** A minor or a release. */
  version: string;
  role: Role;
}

/** One place where a text names a version or a range. */
export interface Mention {
  versions: (AskedVersion & { token: Token })[];
  range: VersionRange;
  /** Worded as a limit, as "in 1.29" is and "moved to 1.29" is not. */
  isLimit: boolean;
  /** The versions and the words that bound or join them. */
  tokens: Token[];
}

/** What the words before a version, or after it, make of it. */
const BOUNDS: [before: RegExp, after: RegExp | undefined, (version: string) => VersionRange][] = [
  [/^(?:before|prior to|(?:older|earlier) than|below|pre-|<)$/, undefined, (to) => ({ to, exclusive: true })],
  [/^(?:after|(?:newer|later) than|above|post-|>)$/, undefined, (from) => ({ from, exclusive: true })],
  [/^(?:until|till|up to|through|<=)$/, /^(?:and|or) (?:earlier|older|before|below)$/, (to) => ({ to })],
  [/^(?:since|>=)$/, /^(?:onwards?|(?:and|or) (?:later|newer|up|above))$/, (from) => ({ from })],
];
export const NEWEST = /\b(?:latest|newest|last|current|most recent) +(?:release|version|minor)\b/;
const IN_PASSING = ["on", "to", "with", "running", "run"];

export function rangeBetween(first: string, second: string): VersionRange {
  return compareVersions(first, second) <= 0 ? { from: first, to: second } : { from: second, to: first };
}

export function mentionsIn(tokens: readonly Token[]): Mention[] {
  const mentions: Mention[] = [];
  for (const [at, token] of tokens.entries()) {
    if (token.type !== "version" || mentions.at(-1)?.tokens.includes(token)) continue;
    const [before = "", joint, end] = [tokens[at - 1]?.word, tokens[at + 1], tokens[at + 2]];
    const asked = (token: TokenOf<"version">, role: Role) => ({ version: token.value, role, token });
    const isLimit = before === "and" ? (mentions.at(-1)?.isLimit ?? true) : !IN_PASSING.includes(before);
    const isRange =
      /^(?:to|through)$/.test(joint?.word ?? "") || (joint?.word === "and" && before === "between");
    if (isRange && end?.type === "version" && !/^(?:skip|through)/.test(before)) {
      const versions = [asked(token, "from"), asked(end, "to")];
      const start = before === "between" ? at - 1 : at;
      mentions.push({
        versions,
        range: rangeBetween(token.value, end.value),
        isLimit,
        tokens: tokens.slice(start, at + 3),
      });
      continue;
    }
    const [bound] = [2, 1].flatMap((length) => {
      const [lead, tail] = [
        tokens.slice(Math.max(0, at - length), at),
        tokens.slice(at + 1, at + 1 + length),
      ];
      return BOUNDS.flatMap(([leading, trailing, rangeOf]) => {
        const words = leading.test(textOf(lead)) ? lead : trailing?.test(textOf(tail)) && tail;
        return words ? { words, range: rangeOf(token.value) } : [];
      });
    });
    const isSkipped =
      /^(?:skip|skipping|over|via)$/.test(before) ||
      /\b(?:(?:go|pass|step|upgrade|move) through|stop\w* at)$/.test(
        textOf(tokens.slice(Math.max(0, at - 2), at)),
      );
    const role = isSkipped ? "skipped" : !bound && (before === "from" || before === "to") ? before : "at";
    mentions.push({
      versions: [asked(token, role)],
      range: (isSkipped ? undefined : bound?.range) ?? {
        from: token.value,
        to: token.isOnward ? undefined : token.value,
      },
      isLimit: isLimit || bound !== undefined,
      tokens: [token, ...((!isSkipped && bound?.words) || [])],
    });
  }
  return mentions;
}

/** In a sentence, "go 1.21" and "etcd 3.5" are words and no versions of the project. */
export function withOwnVersionsOnly(catalog: Catalog, tokens: readonly Token[]): Token[] {
  const { versioned, "other software": otherSoftware } = glossary(catalog.project).lists;
  const majors = new Set([...minorsOf(catalog)].map((minor) => Number.parseInt(minor, 10)));
  return tokens.map((token, at) => {
    if (token.type !== "version") return token;
    const before = tokens[at - 1];
    const owner = before?.type === "word" || before?.type === "sig" ? termOf(wholeOf(before.word)) : "";
    const isForeign =
      versioned.has(owner) ||
      otherSoftware.has(owner) ||
      (before?.word === "=" && /^-|[._]|version|tag/.test(tokens[at - 2]?.word ?? ""));
    return isForeign || !majors.has(Number.parseInt(token.value, 10)) ? { ...token, type: "word" } : token;
  });
}
