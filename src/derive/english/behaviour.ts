import { anyOf } from "../../base/text.js";
import type { NoteAnalysis } from "../../model/reading.js";
import { plainWords } from "./announcements.js";
import { SAYS_GATE } from "./names.js";

const { raw } = String;

/** Most notes hold none of these words and need no closer look. */
export const MAY_CHANGE_BEHAVIOUR =
  /no longer|\bnow\b|\bwill\b|default|breaking|disallow|forbid|reject|tighten|dropped/i;

const OPENING = raw`^(?:[\w -]{1,30}: )?`;

/** What worked before the upgrade is refused after it. */
const REFUSES = anyOf(
  raw`\bnow (?:\w+ly )?(?:rejects?|fails?|refuses?|requires?|required setting|enforces?|forbids?|disallows?|denies|exits?|validates|returns? an error)\b`,
  raw`\bwill (?:now )?(?:fail|be (?:rejected|refused|denied)|refuse|reject|not (?:start|appear|serve|work|mount))\b`,
  raw`\bno longer (?:be )?(?:allow(?:s|ed)?|possible|permit(?:s|ted)?|accept(?:s|ed)?|mutable|able to)\b`,
  raw`\b(?:is|are|were) now (?:rejected|forbidden|required|an error|invalid|immutable|validated (?:more )?strictly)\b`,
  raw`${OPENING}(?:disallow|forbid|reject|tighten)(?:s|ed)?\b`,
  raw`\b(?:value|option|mode)s? (?:has|have) been dropped\b`,
);

/** Whoever has set nothing gets something else. */
const NEW_DEFAULT = anyOf(
  raw`\b(?:(?:is|are) now|ha(?:s|ve) been) (?:disabled|(?:switched|turned) off) by default\b`,
  raw`${OPENING}disabled? .{0,80} by default\b`,
  raw`\bdefault\b.{0,80}\b(?:(?:is|was|has been) (?:now|changed|increased|decreased|reduced|lowered|raised)|from \S+ to)\b`,
  raw`\b(?:chang|increas|decreas|reduc|lower|rais|switch)(?:e[sd]?|ed|s) the default\b`,
  raw`\b(?:becomes|is now) the (?:new )?default\b|\bnow defaults? to\b|\bis a breaking change\b`,
);

/** Something stops happening, which may or may not be missed. */
const STOPS =
  /\bno longer (?:\w+ly )?(?:attempts?|assigns?|sets?|populates?|includes?|creates?|adds?|mounts?|applies|honou?rs?|defaults?)\b/i;

/** A repair, a relief, a gate's own default, or something that only those who opt in will meet. */
const HARMLESS = anyOf(
  raw`${OPENING}(?:fix|resolve|revert|added|introduce)`,
  raw`\b(?:alpha|when(?:ever)? .{0,80}\benabled|if (?:\w+ ){0,3}enabled|stays|remains|no impact|tests?|log(?:s|ging)?|warnings?)\b`,
  SAYS_GATE.source,
);
const NEW_OR_FIXED = new RegExp(`${OPENING}(?:fix|added|introduce|an? new)`, "i");

/** "This field" is named in the sentence before. */
function inContext(matching: readonly string[], sentences: readonly string[]): string {
  const [first = ""] = matching;
  const refersBack = /^\W*(?:Setting )?(?:it|this|these|they)\b/i.test(first);
  return [refersBack && sentences[sentences.indexOf(first) - 1], ...matching].filter(Boolean).join(" ");
}

/** The sentence that tells of a change which an unchanged setup will notice. */
export function behaviourIn(sentences: readonly string[]): NoteAnalysis["behaviour"] {
  const opening = plainWords(sentences[0] ?? "");
  if (NEW_OR_FIXED.test(opening) || /\balpha\b/i.test(opening)) return undefined;
  const sentencesWith = (...patterns: RegExp[]) =>
    sentences.filter((sentence) => {
      const plain = plainWords(sentence);
      return patterns.some((pattern) => pattern.test(plain)) && !HARMLESS.test(plain);
    });
  const serious = sentencesWith(NEW_DEFAULT, REFUSES);
  const matching = serious.length > 0 ? serious : sentencesWith(STOPS);
  if (matching.length === 0) return undefined;
  const type = serious.length === 0 ? "stop" : sentencesWith(NEW_DEFAULT).length > 0 ? "default" : "refusal";
  return { sentence: inContext(matching, sentences), type };
}

const PLATFORM = raw`\b(?:kernel|containerd|cri-o|runc|etcd|glibc|systemd|nft|iptables|windows server|vsphere|CNI)\b`;
const FLOOR = raw`(?:\b(?:requires?|required|minim(?:um|al)|at least|older than|less than|below|prior to)\b.{0,60}?\bv?\d+\.\d|\d\.\d+\S* or (?:later|newer|higher|above)|< ?v?\d[\d.]+ is no longer supported)`;

const REQUIREMENT = anyOf(
  raw`${PLATFORM}.{0,80}${FLOOR}`,
  raw`\b(?:requires?|minim(?:um|al))\b.{0,60}${PLATFORM}.{0,40}\bv?\d+\.\d`,
  raw`\b(?:not start|fail|error|no longer support|unsupported|deprecated|maintenance)\b.{0,60}\bcgroups? ?v1\b`,
  raw`\bend of ${PLATFORM} v?\d\S* support\b`,
  raw`\bcgroups? ?v1\b.{0,40}\b(?:unsupported|deprecated|maintenance|no longer|removed)\b`,
  raw`\b(?:dropped|removed) support for .{0,40}\bCRI\b.{0,20}\bv\d`,
);
/** What a new option needs is no condition of the upgrade. */
const OFFER = /\ballow(?:s|ed)? .{0,20}\bto\b|\bcan also\b/i;
const MAY_REQUIRE = new RegExp(`${PLATFORM}|cgroup|\\bCRI\\b`, "i");

/** The sentence that raises what nodes or the control plane must run. */
export function requirementIn(sentences: readonly string[]): string | undefined {
  const sentence = sentences.find((candidate) => {
    const plain = MAY_REQUIRE.test(candidate) && plainWords(candidate);
    return plain && REQUIREMENT.test(plain) && !OFFER.test(plain);
  });
  return sentence && !NEW_OR_FIXED.test(plainWords(sentences[0] ?? ""))
    ? inContext([sentence], sentences)
    : undefined;
}
