import { type Catalog, minorsOf } from "../model/catalog.js";
import { KIND_NAMES, resolveKind } from "../model/kinds.js";
import { nearestSigs, resolveSig } from "../model/sigs.js";
import { minorOf, readVersion } from "../model/versions.js";
import { newestStable, type Scope } from "./scope.js";
import { contentWords } from "./sentence.js";
import { rangeBetween } from "./versions.js";

export const FILTERS = /(?<!\S)(sig|area|kind|v|version)[:/]([\w.,+-]+)/gi;
export const SIG_IN_WORDS = /\bsig[ -]([a-z]+)(?:[ -](machinery|provider|lifecycle|experience|infra))?\b/gi;

/** Words that ask for a list, with the kind that they ask for. */
const LIST_WORDS: [RegExp, string?][] = [
  [/\b(?:breaking|breaks?|action[ -]required|urgent)\b/g, "action-required"],
  [/\bdeprecat\w+/g, "deprecation"],
  [/\b(?:removed|removals?|dropped|go(?:es|ing) away)\b/g, "removal"],
  [/\b(?:security(?: fix(?:es)?)?|cves?|vulnerabilit\w+)\b/g, "security"],
  [/\bknown issues?\b/g, "known-issue"],
  [/\bapi changes?\b/g, "api-change"],
  [/\bregressions?\b/g, "regression"],
  [/\b(?:bug ?fix(?:es)?|bugs?|fix(?:es|ed)?)\b/g, "bug"],
  [/\b(?:features?|added)\b(?! gate)/g, "feature"],
  [
    /\b(?:new|changed?|changes|notes|highlights|summary|updates|happened|released|list|show|all|everything|important|major)\b/g,
  ],
];
/** "Thanks, that fixed it" has a list's word and asks for none. */
const REMARK = /\b(?:it|that|this|i|my|you|thanks|thx)\b/;
const MOST_WORDS_OF_A_SIG = 4;

/** Takes out `sig:node`, `kind:bug`, `v:1.30` and "sig node". */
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
  const rest = unfiltered.replace(SIG_IN_WORDS, (words) => {
    const sig = resolveSig(catalog, words);
    if (sig) scope.sigs.push(sig);
    return sig ? " " : words;
  });
  return { scope, rest, hasFilters: unfiltered !== text, problem: problems[0] };
}

/** The SIGs and kinds of "what was deprecated for storage", if the text asks for a list and holds nothing else. */
export function listingIn(
  catalog: Catalog,
  text: string,
  { hasVersion, isScoped }: { hasVersion: boolean; isScoped: boolean },
): Omit<Scope, "ranges"> | undefined {
  // `--show-all` is made of a list's words, and `--cloud-provider` of a SIG's.
  if (/(?<![\w-])--[a-z]/.test(text)) return undefined;
  const kinds: string[] = [];
  let rest = text;
  for (const [pattern, kind] of LIST_WORDS) {
    const without = rest.replace(pattern, " ");
    if (kind && without !== rest) kinds.push(kind);
    rest = without;
  }
  const words = contentWords(rest);
  const asksForList = rest !== text;
  const mayBeSig = words.length > 0 && words.length <= MOST_WORDS_OF_A_SIG && (asksForList || hasVersion);
  const sig = mayBeSig ? resolveSig(catalog, words.join(" ")) : undefined;
  if (words.length > 0 && !sig) return undefined;
  return isScoped || (asksForList && !REMARK.test(text)) ? { sigs: sig ? [sig] : [], kinds } : undefined;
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
