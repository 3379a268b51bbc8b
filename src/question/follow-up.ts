import type { Cluster } from "../model/cluster.js";
import { describing } from "./availability.js";
import { intentsOf } from "./intent.js";
import { takePlace } from "./place.js";
import type { Question } from "./question.js";
import { isUnlimited } from "./scope.js";
import { FILTERS, SIG_IN_WORDS } from "./scoping.js";
import { contentWords } from "./sentence.js";
import { type AskedVersion, VERSIONS } from "./versions.js";

const CONTINUES = /^(?:(?:and|but|ok|so),? )?(?:what|how) about\b|^(?:and|also|only|just|same for)\b/i;
const REFERS_BACK = /\b(?:it|that|this|they|them|those)\b/i;
const NARROWS = /^(?:in|on|for|with|without|when|if|since|before|after)\b/i;
const ASKS_HOW_TO_ENABLE = /\b(?:default|enable\w*|turn\w*|gate)\b/i;
const MOST_WORDS = 3;

const newer = <Item>(given: Item[], earlier: Item[]) => (given.length > 0 ? given : earlier);

/**
 * The whole question that a message asks after `previous`. A follow-up ("and in 1.30?", "is it GA?") replaces
 * the parts that it gives anew and keeps the rest; any other message stands alone.
 */
export function followUp(
  message: string,
  asked: Question,
  previous: Question,
  clusters: readonly Cluster[] = [],
): Question {
  const addition = message.replace(CONTINUES, "").trim();
  const unscoped = takePlace(addition, clusters)
    .text.replace(FILTERS, " ")
    .replace(SIG_IN_WORDS, " ")
    .replace(VERSIONS, "$1");
  const plain = unscoped.toLowerCase().replaceAll("'", "");
  const words = describing(plain).filter((word) => intentsOf(word).length === 0);
  const asksHowToEnable = ASKS_HOW_TO_ENABLE.test(addition);
  const asksOfIt = REFERS_BACK.test(message)
    ? unscoped !== addition || contentWords(plain).length > 0
    : /^(?:in|since|for|on|before) /i.test(message) ||
      (previous.intent === "availability" && asksHowToEnable);
  if (addition !== message ? words.length > MOST_WORDS : words.length > 0 || !asksOfIt) return asked;

  const ranges = [...asked.scope.ranges, ...asked.hints];
  // "Is it GA?" asks about the subject, whatever version was asked about before. "Is it on by default?" does not.
  const leavesVersion = asked.cluster || (REFERS_BACK.test(addition) && !asksHowToEnable && !asked.provider);
  const kept = leavesVersion ? { versions: [], hints: [], scope: { ranges: [] } } : previous;
  const isLimit = !isUnlimited(previous.scope) || asked.scope.ranges.length > 0;
  const asksAnew = asked.asking.stage || asksHowToEnable;
  const isOfSides = previous.intent === "skew";
  // "What about sidecars?" changes the subject, while "and on Windows?" narrows it.
  const isNewSubject =
    words.length > 0 && !isOfSides && !NARROWS.test(addition) && !REFERS_BACK.test(addition);
  const isOfSubject = previous.intent === "search" || previous.intent === "timeline";
  return {
    ...previous,
    ...(isNewSubject
      ? { subjects: asked.subjects, feature: words, topic: words.join(" "), prs: [], cves: [], keps: [] }
      : { topic: [previous.topic, ...words].join(" ").trim() }),
    intent: isOfSubject && asksAnew ? "availability" : previous.intent,
    asking: asksAnew ? asked.asking : previous.asking,
    intents: newer(asked.intents, previous.intents),
    versions: withOneSideChanged(previous, asked) ?? newer(asked.versions, kept.versions),
    cluster: asked.cluster ?? (asked.versions.length > 0 ? undefined : previous.cluster),
    provider: asked.provider ?? (asked.cluster ? undefined : previous.provider),
    hasFilters: previous.hasFilters || asked.hasFilters,
    hints: ranges.length > 0 ? (isLimit ? [] : ranges) : kept.hints,
    scope: {
      sigs: newer(asked.scope.sigs, previous.scope.sigs),
      kinds: newer(asked.scope.kinds, previous.scope.kinds),
      ranges: ranges.length > 0 ? (isLimit ? ranges : []) : kept.scope.ranges,
    },
    problem: asked.problem,
  };
}

/** An upgrade and a skew have two sides. A new version is for the side that is named, or else the last. */
function withOneSideChanged({ intent, versions }: Question, asked: Question): AskedVersion[] | undefined {
  const [given, other] = asked.versions;
  if ((intent !== "skew" && intent !== "upgrade") || versions.length !== 2 || !given || other)
    return undefined;
  const program = asked.programs.find((name) => name !== "kubeadm");
  const role = given.role === "from" ? "from" : program;
  const side = versions.find((one) => one.role === role);
  const controlPlane = versions.find((one) => one.role === "control-plane");
  if (program && !side && controlPlane) return [{ version: given.version, role: program }, controlPlane];
  return versions.map((one) =>
    one === (side ?? versions[1]) ? { version: given.version, role: one.role } : one,
  );
}
