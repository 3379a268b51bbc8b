import { type Catalog, minorsOf } from "../model/catalog.js";
import type { SkewedProgram } from "../model/skew.js";
import { compareVersions, readVersion } from "../model/versions.js";
import { glossary } from "./glossary.js";
import { newestStable, type VersionRange } from "./scope.js";
import { termOf, wholeOf } from "./words.js";

/** `from` and `to` are the ends of a move. Programs and the control plane are roles in a question of skew only. */
export type Role = "at" | "from" | "to" | "control-plane" | SkewedProgram;

export interface AskedVersion {
  /** A minor or a release. */
  version: string;
  /** What a vendor added to it: `-eks-a737599`, `+k3s1`. */
  suffix?: string;
  role: Role;
}

/** One place where a text names a version or a range. */
export interface Mention {
  versions: (AskedVersion & { position: number })[];
  ranges: VersionRange[];
  /** Worded as a limit, as "in 1.29" is and "moved to 1.29" is not. */
  isLimit: boolean;
}

const VERSION = String.raw`v?\d{1,4}\.\d{1,4}(?:\.(?:x|\d{1,4}))?(?:[-+](?!v?\d+\.\d)[a-z\d][\w.+-]{0,30}(?<!\.))?`;

/** What the words before a version, or after it, make of it. */
const BOUNDS: [RegExp, (version: string) => VersionRange][] = [
  [/^(?:before|prior to|(?:older|earlier) than|below|pre|<)$/, (to) => ({ to, exclusive: true })],
  [/^(?:after|(?:newer|later) than|above|post|>)$/, (from) => ({ from, exclusive: true })],
  [/^(?:until|till|up to|through|<=|(?:and|or) (?:earlier|older|before|below))$/, (to) => ({ to })],
  [/^(?:since|>=|\+|onwards?|(?:and|or) (?:later|newer|up|above))$/, (from) => ({ from })],
];

/** A version or two, with the words before and after them. */
export const VERSIONS = new RegExp(
  String.raw`(?:\b(prior to|up to|[a-z]{5,7} than|[a-z][a-z-]{0,20}) |\b(pre|post)-|(?<!\S)([<>]=?) ?|(?<![\w./=-]))(${VERSION})(\+| (?:and|or) (?:later|newer|up|above|earlier|older|before|below)\b| onwards?)?(?:( ?(?:-|–|\.\.|-?>|→) ?| (?:to|through|and) )(${VERSION}))?(?!\w|\.\d)`,
  "gi",
);
const NEWEST = /\b(?:latest|newest|last|current|most recent) +(?:release|version|minor)\b/;

export function rangeBetween(first: string, second: string): VersionRange {
  return compareVersions(first, second) <= 0 ? { from: first, to: second } : { from: second, to: first };
}

/** Takes out the project's own versions. `text` is in lower case. */
export function takeVersions(catalog: Catalog, text: string): { mentions: Mention[]; rest: string } {
  const { versioned, "other software": otherSoftware } = glossary(catalog.project).lists;
  const majors = new Set([...minorsOf(catalog)].map((minor) => Number.parseInt(minor, 10)));
  const mentions: Mention[] = [];
  let rest = text.replace(VERSIONS, (all: string, word, prefix, sign, typed, after, joint, typedEnd, at) => {
    const before: string = word ?? prefix ?? sign ?? "";
    const [version, end] = [readVersion(typed), readVersion(typedEnd ?? "")];
    const owner = termOf(wholeOf(before));
    const isForeign = (versioned.has(owner) || otherSoftware.has(owner)) && !/^(?:eks|gke|aks)$/.test(before);
    if (!version || isForeign || !majors.has(Number.parseInt(version, 10))) return all;

    const asked = (spelt: string, role: Role) => ({
      version: readVersion(spelt) as string,
      suffix: /[-+](?!alpha|beta|rc).+/.exec(spelt)?.[0],
      role,
      position: at + all.indexOf(spelt),
    });
    const only = (one: string) => ({ from: one, to: one });
    const bound = BOUNDS.find(([words]) => words.test(after?.trim() ?? before))?.[1];
    const isLimit = !["on", "to", "with", "running", "run"].includes(before);
    if (!end) {
      const role = before === "from" || before === "to" ? before : "at";
      mentions.push({ versions: [asked(typed, role)], ranges: [(bound ?? only)(version)], isLimit });
    } else if (joint === " and " && before !== "between") {
      const versions = [asked(typed, "at"), asked(typedEnd, "at")];
      mentions.push({ versions, ranges: [only(version), only(end)], isLimit });
    } else {
      const versions = [asked(typed, "from"), asked(typedEnd, "to")];
      mentions.push({ versions, ranges: [rangeBetween(version, end)], isLimit });
    }
    return (bound && !after) || before === "between" ? " " : `${before} `;
  });
  const newest = newestStable(catalog.releases.keys());
  if (newest && NEWEST.test(rest)) {
    const versions = [{ version: newest, role: "at" as const, position: text.search(NEWEST) }];
    mentions.push({ versions, ranges: [{ from: newest, to: newest }], isLimit: false });
    rest = rest.replace(NEWEST, " ");
  }
  return { mentions, rest };
}
