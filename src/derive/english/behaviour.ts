import { unique } from "../../base/collections.js";
import { anyOf } from "../../base/text.js";
import { BEHAVIOUR_TYPES, type BehaviourType, type NoteAnalysis } from "../../model/reading.js";
import { plainWords } from "./announcements.js";
import { SAYS_GATE } from "./names.js";

const { raw } = String;

const OPENING = raw`^(?:[\w -]{1,30}: )?`;
const COMPONENT = "(?:kubelets?|kube-proxy|kube-scheduler|kube-controller-manager)";

/** The kinds of change that have broken upgrades, each with its wording. A note is of the first kind that fits. */
const KINDS: Record<BehaviourType, RegExp> = {
  /** A request needs a permission that it did not need. */
  permission: anyOf(raw`\b(?:requires?|needs?|must have) (?:\S+ ){0,4}(?:permissions?|verb)\b`),

  /** A program refuses settings with which it used to start. */
  startup: anyOf(
    raw`\b(?:now|will)\b.{0,30}\b(?:fails? (?:on|at|during) start-?up|(?:fails?|refuses?) to start|not start)\b`,
    raw`\bnow .{0,30}\bstrict (?:de\w+|parsing)\b`,
  ),

  /** A level of the Pod Security Standards admits less. */
  policy: anyOf(
    raw`\bpod ?security\b.{0,60}\b(?:block|forb[ia]d|disallow|reject|no longer (?:allow|permit))`,
  ),

  /** Something that was on is off unless it is asked for. */
  disabled: anyOf(
    raw`\b(?:is|are|was|were|ha(?:s|ve) been) (?:now )?(?:disabled|(?:switched|turned) off) by default\b`,
    raw`${OPENING}disabled? .{0,80} by default\b`,
  ),

  /** Whoever has set nothing gets something else. */
  default: anyOf(
    raw`\bdefault\b.{0,80}\b(?:(?:is|was|has been) (?:now|changed|increased|decreased|reduced|lowered|raised)|from \S+ to)\b`,
    raw`\b(?:chang|increas|decreas|reduc|lower|rais|switch|bump)(?:e[sd]?|ed|s)? (?:the )?(?:\S+ ){0,3}default\b`,
    raw`\b(?:becomes|is now) the (?:new )?default\b|\bnow defaults? to\b`,
    raw`${OPENING}add(?:ed|s)? \S+ to (?:the )?default\b`,
  ),

  /** What worked before the upgrade is refused after it. */
  refusal: anyOf(
    raw`\bnow (?:\w+ly |hard |\w+ and )?(?:rejects?|fails?|refuses?|requires?|required setting|enforces?|forbids?|disallows?|denies|exits?|validates|(?:returns?|throws?) an error)\b`,
    raw`\bwould fail (?:if|with)\b|\bwill (?:now )?(?:fail|be (?:rejected|refused|denied)|refuse|reject|(?:throw|return) an error|not (?:start|appear|serve|work|mount))\b`,
    raw`\bno longer (?:be )?(?:allow(?:s|ed)?|possible|permit(?:s|ted)?|accept(?:s|ed)?|mutable|able to)\b`,
    raw`\b(?:is|are|was|were) now (?:\w+ly )?(?:rejected|forbidden|disallowed|required|an error|invalid|immutable|validated|verified)\b`,
    raw`\b(?:is|are|was|were) (?:not allowed to|prohibited from)\b|\b(?:blocks|blocked|forbids|forbade) (?:setting|using|the use)\b`,
    raw`${OPENING}(?:disallow|forbid|reject|tighten|validate)(?:s|e?d)?\b`,
    raw`${OPENING}(?:add|implement|enforc|introduc)(?:e?[sd]|e)? (?:an? )?(?:\S+ )?(?:validation|preflight check) (?:for|of|to|that|on)\b`,
    raw`\b(?:value|option|mode)s? (?:has|have) been dropped\b|\bstricter validation\b`,
  ),

  /** Running containers are killed, limited or confined in another way, or nodes join in another way. */
  node: anyOf(
    raw`\b(?:OOM.kill\w*|cfs quota|cpu\.weight|ulimit|rlimit)\b.{0,60}\b(?:will|now|enabled|enforced)\b`,
    raw`\b(?:will|now|no longer)\b.{0,80}\b(?:OOM.kill\w*|cfs quota|be (?:killed|evicted|restarted))\b`,
    raw`${OPENING}mask(?:s|ed)?\b.{0,100}/(?:proc|sys)\b`,
    raw`\bnow (?:initializes?|registers?|taints?|waits? for)\b.{0,80}\b(?:node (?:address|ready)|providerID)`,
  ),

  /** A component needs something new of the API server, and fails against one that is not upgraded yet. */
  skew: anyOf(
    raw`\b${COMPONENT} (?:now )?(?:uses|relies on|depends on) (?:this|these|the new) (?:\S+ )?(?:selectors?|fields?|APIs?|endpoints?)\b`,
  ),

  /** What clients and scripts parse has another shape. */
  output: anyOf(
    raw`${OPENING}(?:chang|updat|modifi)(?:e[sd]?|ed) (?:the |an? )?(?:/\w+\S* (?:response|endpoint|output)|(?:\S+ ){0,2}(?:response|output) format|(?:\S+ )?(?:annotation|label) key)\b`,
  ),

  /** The note itself warns of it, or sets the new way against the old. */
  other: anyOf(
    raw`\bbreaking change\b|\b(?:may|might|could|can|will) break\b|\bbackwards?.incompatible\b|\bbefore upgrading\b.{0,40}\b(?:make sure|ensure)\b`,
    raw`\b(?:long-(?:standing|established)|(?:restore|revert to|preserve|keep|retain|get back) the (?:previous|old|prior|legacy|original)) behaviou?r\b`,
    raw`\b(?:behaviou?r(?:al)? change|change (?:in|of) behaviou?r)\b|\b(?:previous|old) behaviou?r can be\b|\bif this (?:presents|causes) (?:a problem|issues)\b`,
    raw`${OPENING}changed? \S+ (?:behaviou?r )?to (?:treat|default|ignore|require)\b`,
    raw`\bif you (?:were|have been|previously|rely|relied|depend)\b`,
  ),

  /** Something stops happening, which may or may not be missed. */
  stop: anyOf(
    raw`\bno longer (?:\w+ly )?(?:attempt|assign|set|populate|include|create|add|mount|applie|honou?r|default|clear|cop(?:y|ie))(?:s|e?d)?\b`,
    raw`\bnow excludes?\b`,
  ),
};

/** A relief, a gate's own default, or something that only those who opt in will meet. */
const HARMLESS = anyOf(
  raw`${OPENING}(?:fix|resolve|revert|previously)`,
  raw`\b(?:alpha|when(?:ever)? .{0,80}\benabled|if (?:\w+ ){0,3}enabled|stays|remains|no impact|tests?|log(?:s|ging)?|(?<!instead of (?:showing )?an? )warnings?|only validates|description|documentation|comments?)\b`,
);
const NEW_OR_FIXED = new RegExp(`${OPENING}(?:fix|added|introduce|an? new)`, "i");
const OPT_IN = /\balpha\b|^when .{0,60}\bgate is enabled/i;

/** "This field" is named in the sentence before. */
function inContext(sentence: string, sentences: readonly string[]): string {
  const refersBack = /^\W*(?:Setting )?(?:it|they)\b|\b(?:this|these)\b(?! (?:release|version))/i.test(
    sentence,
  );
  return [refersBack && sentences[sentences.indexOf(sentence) - 1], sentence].filter(Boolean).join(" ");
}

/** The sentences that tell of a change which an unchanged setup will notice. */
export function behaviourIn(sentences: readonly string[]): NoteAnalysis["behaviour"] {
  const plain = sentences.map(plainWords);
  if (OPT_IN.test(plain[0] ?? "")) return undefined;
  // What is said further down of a fix or a new feature describes it, and changes nothing that worked.
  const isNewOrFixed = NEW_OR_FIXED.test(plain[0] ?? "");
  const typeAt = (words: string, position: number) =>
    BEHAVIOUR_TYPES.find((type) => {
      if (!KINDS[type].test(words)) return false;
      if (type === "other") return !OPT_IN.test(words);
      if ((type === "default" || type === "disabled") && SAYS_GATE.test(words)) return false;
      return !HARMLESS.test(words) && !(isNewOrFixed && position > 0);
    });
  const types = plain.map(typeAt);
  const type = BEHAVIOUR_TYPES.find((it) => types.includes(it));
  if (!type) return undefined;
  const [first = "", ...others] = sentences.filter(
    (_, at) => types[at] && (types[at] !== "other" || type === "other"),
  );
  // A warning says that something changes, and the opening says what.
  const opening = type === "other" ? unique([sentences[0], first]) : [inContext(first, sentences)];
  return { type, sentence: [...opening, ...others].join(" ") };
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
/** What a new option needs, or what is merely logged, is no condition of the upgrade. */
const OFFER =
  /\ballow(?:s|ed)? .{0,20}\bto\b|\bcan also\b|\balpha\b|\badd(?:s|ed)? (?:an? )?(?:log|event|warning)/i;
const MAY_REQUIRE = new RegExp(`${PLATFORM}|cgroup|\\bCRI\\b`, "i");

/** The sentence that raises what nodes or the control plane must run. */
export function requirementIn(sentences: readonly string[]): string | undefined {
  const sentence = sentences.find((candidate) => {
    const plain = MAY_REQUIRE.test(candidate) && plainWords(candidate);
    return plain && REQUIREMENT.test(plain) && !OFFER.test(plain);
  });
  return sentence && !NEW_OR_FIXED.test(plainWords(sentences[0] ?? ""))
    ? inContext(sentence, sentences)
    : undefined;
}
