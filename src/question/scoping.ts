import { type Catalog, minorsOf } from "../model/catalog.js";
import { KIND_NAMES, resolveKind } from "../model/kinds.js";
import { nearestSigs, resolveSig } from "../model/sigs.js";
import { minorOf, readVersion } from "../model/versions.js";
import { ofType, type Token, type TokenOf } from "./lexer.js";
import { newestStable, type Scope } from "./scope.js";
import { rangeBetween } from "./versions.js";

const FILTERS = /(?<!\S)(sig|area|kind|v|version)[:/]([\w.,+-]+)/gi;
/** Takes out `sig:node`, `kind:bug` and `v:1.30`. */
export function takeFilters(catalog: Catalog, text: string) {
  const scope: Scope = { sigs: [], kinds: [], ranges: [] };
  const problems: string[] = [];
  const add = (name: string, value: string) => {
    if (name === "kind") {
      const kind = value === "action-required" ? value : resolveKind(value);
      if (kind) scope.kinds.push(kind);
      else problems.push(`There is no kind \`${value}\`. Use one of ${KIND_NAMES.join(", ")}.`);
    } else if (name.startsWith("v")) {
      const [from, to = from] = value.split("..").map(readVersion);
      if (from && to) scope.ranges.push(value.endsWith("+") ? { from } : rangeBetween(from, to));
      else problems.push(`\`${value}\` is not a version. Write \`v:1.30\`, \`v:1.30.2\` or \`v:1.28+\`.`);
    } else {
      const sig = resolveSig(catalog, value);
      if (sig) scope.sigs.push(sig);
      else {
        const nearest = nearestSigs(catalog, value).join(", ") || "none";
        problems.push(
          `There is no ${catalog.project.groupNoun} \`${value}\`. The nearest: ${nearest}. \`sigs\` lists them all.`,
        );
      }
    }
  };
  const unfiltered = text.replace(FILTERS, (filter, name: string, values: string) => {
    // Pasted manifests and errors say `kind:Pod` and `version:v1` too.
    if (name !== "v" && text.includes("apiversion")) return filter;
    for (const value of values.split(",").filter(Boolean)) add(name, value.slice(0, 60));
    return " ";
  });
  return { scope, rest: unfiltered, hasFilters: unfiltered !== text, problem: problems[0] };
}

/** Words that ask for a sort of note, with its kind. */
const KIND_WORDS: [RegExp, string][] = [
  [
    /\b(?:breaking|breaks?|action[ -]required|urgent|critical|scary|upgrade notes|must.read|worry|(?:needs?|requires?|requiring|needing|take) (?:\w+ )?(?:action|attention)|act on|actionable)\b/,
    "action-required",
  ],
  [/\bdeprecat\w+/, "deprecation"],
  [
    /\b(?:removed|removals?|axed?|cut|killed|retired|sunset|ripped out|no longer|drop(?:s|ped)?|gone|go(?:es|ing) away|(?:did|does|will) (?:\S+ ){1,3}(?:remove|kill|delete))\b/,
    "removal",
  ],
  [/(?<!sig )\b(?:security(?: fix(?:es)?)?|cves?|vulnerabilit\w+)\b/, "security"],
  [/\bknown (?:issues?|problems?|bugs?)\b/, "known-issue"],
  [/\bapi changes?\b/, "api-change"],
  [/\bregress\w+|\b(?:broke|broken|bugs .{0,20}introduced)\b/, "regression"],
  [
    /\b(?:ga|stable|stabili[sz]\w+|(?:left|out of) beta|graduat\w+|promot\w+|general(?:ly)? availab\w+)\b(?! (?:to|into) beta)/,
    "stable",
  ],
  [/(?<!left |out of )\bbetas?\b|\b(?:left|out of) alpha/, "beta"],
  [/(?<!left |out of )\b(?:alphas?|experimental)\b/, "alpha"],
  [/\bby default\b|\b(?:turned|switched|flipped(?: to)?) on\b/, "default"],
];
/** These only repeat another kind, as in "features that went stable" and "which CVEs were fixed". */
const BROAD_KIND_WORDS: [RegExp, string][] = [
  [/\b(?:bug ?fix(?:es)?|bugs?|fix(?:es|ed)?)\b/, "bug"],
  [/\b(?:features?|added|enhancements?)\b(?! gate)/, "feature"],
];

/** The kinds of note that a request for a list names. */
export function kindsIn(text: string): string[] {
  const [narrow = [], broad = []] = [KIND_WORDS, BROAD_KIND_WORDS].map((table) =>
    table.flatMap(([pattern, kind]) => (pattern.test(text) ? kind : [])),
  );
  return narrow.length > 0 ? narrow : broad;
}

/** SIGs whose names are everyday words of such a message. They count only after or before "SIG". */
const EVERYDAY_SIGS = /^(?:release|api|cloud|app|tests?|pm|docs|security)$/;

/** `isSure` leaves out every name that does not come with the word "SIG". */
export function sigTokensIn(tokens: readonly Token[], isSure = false): TokenOf<"sig">[] {
  return ofType(tokens, "sig").filter((token) => {
    const isMarked =
      /^sigs?\W/.test(token.word) || /^sigs?$/.test(tokens[tokens.indexOf(token) + 1]?.word ?? "");
    return isMarked || (!isSure && !EVERYDAY_SIGS.test(token.word));
  });
}

/** Why a scope cannot be listed, if it names a version that has no notes. */
export function unknownVersion(catalog: Catalog, { ranges }: Scope): string | undefined {
  const isKnown = (version: string) => minorsOf(catalog).has(version) || catalog.releases.has(version);
  const unknown = ranges.find(({ from, to }) => from && from === to && !isKnown(from))?.from;
  if (!unknown) return undefined;
  const versions = [...catalog.releases.keys()];
  const newest = newestStable(versions.filter((version) => minorOf(version) === minorOf(unknown)));
  const nearest = newest ? `The newest of that minor is ${newest}` : `The newest is ${versions[0]}`;
  return `I have no release notes for ${catalog.project.title} ${unknown}. ${nearest}.`;
}
