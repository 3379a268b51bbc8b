import type { Cluster } from "../model/cluster.js";
import { askingIn, describing } from "./availability.js";
import { intentsOf } from "./intent.js";
import { takePlace } from "./place.js";
import { partsIn } from "./programs.js";
import type { Question } from "./question.js";
import { FILTERS, SIG_IN_WORDS } from "./scoping.js";
import { contentWords } from "./sentence.js";
import { VERSIONS } from "./versions.js";

const CONTINUES = /^(?:(?:and|but|ok|so),? )?(?:what|how) about\b|^(?:and|also|only|just|same for)\b/i;
const REFERS_BACK = /\b(?:it|that|this|they|them|those)\b/i;
const NARROWS = /^(?:in|on|for|with|without|when|if|since|before|after)\b/i;
const ASKS_HOW_TO_ENABLE = /\b(?:default|enable\w*|turn\w*|gate)\b/i;
const PREPOSITION = /^(?:in|on|for|since|after|before|to|from|with|between)$/i;
const MOST_WORDS = 3;

/** Drops versions together with their prepositions. */
const withoutVersions = (text: string) =>
  text.replace(VERSIONS, (_, before = "") => (PREPOSITION.test(before) ? "" : before));
const tidy = (text: string) => text.replace(/\s+/g, " ").trim();

/**
 * The whole question that a message asks after `previous`. A follow-up ("and in 1.30?", "is it GA?") adds to
 * that question and replaces the parts that it gives anew; any other message stands alone.
 */
export function withSubject(message: string, previous: Question, clusters: readonly Cluster[] = []): string {
  const addition = message.replace(CONTINUES, "").trim();
  const { text, cluster, provider } = takePlace(addition, clusters);
  const unscoped = withoutVersions(text.replace(FILTERS, " ").replace(SIG_IN_WORDS, " "));
  const plain = unscoped.toLowerCase().replaceAll("'", "");
  const subjectWords = describing(plain).filter((word) => intentsOf(word).length === 0);
  const isScoped = unscoped !== addition;
  const asksOfIt = REFERS_BACK.test(message)
    ? isScoped || contentWords(plain).length > 0
    : /^(?:in|since|for|on|before) /i.test(message) ||
      (previous.intent === "availability" && ASKS_HOW_TO_ENABLE.test(message));
  const follows =
    addition !== message ? subjectWords.length <= MOST_WORDS : subjectWords.length === 0 && asksOfIt;
  if (!follows) return message;

  const versions = [...addition.matchAll(VERSIONS)];
  const givesVersion = versions.length > 0 || /\bv(?:ersion)?:/i.test(addition);
  const changedSide =
    versions.length === 1 && withOneVersionChanged(previous, addition, versions[0]?.[4] ?? "");
  if (changedSide) return changedSide;

  // "What about sidecars?" changes the subject, while "and on Windows?" narrows it.
  if (subjectWords.length > 0 && !NARROWS.test(addition) && !REFERS_BACK.test(addition)) {
    const limits = (previous.text.match(VERSIONS) ?? []).filter((words) => withoutVersions(words) === "");
    const opening = previous.intent === "availability" ? "can we use" : "";
    return tidy([opening, addition.replace(/\?+$/, ""), ...(givesVersion ? [] : limits)].join(" "));
  }

  let subject = previous.text;
  // What was asked of the feature before must not mix with what is asked now.
  const asksAnew = askingIn(plain).stage || ASKS_HOW_TO_ENABLE.test(addition);
  if (previous.intent === "availability" && asksAnew && subjectWords.length === 0)
    subject = featureAndPlace(previous);
  // "Is it GA?" asks about the subject, whatever version was asked about before. "Is it on by default?" does not.
  const leavesVersion = REFERS_BACK.test(addition) && !ASKS_HOW_TO_ENABLE.test(addition) && !provider;
  if (givesVersion || cluster || leavesVersion) {
    subject = withoutVersions(subject).replace(/\bv(?:ersion)?:\S*/gi, "");
  }
  if (cluster || provider) subject = takePlace(subject, cluster ? clusters : []).text;
  if (/\bsig[ :-]/i.test(addition)) subject = subject.replace(SIG_IN_WORDS, "").replace(/\bsig:\S+/gi, "");
  if (/\bkind:/i.test(addition)) subject = subject.replace(/\bkind:\S+/gi, "");
  return tidy(`${subject.replace(/(?: (?:on|in))?[?\s]*$/, "")} ${addition}`);
}

function featureAndPlace({ feature, subjects, versions, cluster, provider }: Question): string {
  const names = feature.length > 0 ? feature : subjects.map(({ name }) => name);
  const places = [...versions.map(({ version }) => version), cluster?.name, provider].filter(Boolean);
  return `${[names.join(" "), ...places].join(" on ")}:`;
}

/** An upgrade and a skew have two sides. A new version is for the side that is named, or else the last. */
function withOneVersionChanged({ intent, text, versions }: Question, addition: string, version: string) {
  if ((intent !== "skew" && intent !== "upgrade") || versions.length !== 2) return undefined;
  const [part] = partsIn(addition.toLowerCase());
  const role = /\bfrom\b/i.test(addition) ? "from" : part?.name;
  const side = versions.find((asked) => asked.role === role);
  const controlPlane = versions.find((asked) => asked.role === "control-plane");
  if (part && !side && controlPlane) return `${part.name} ${version} against ${controlPlane.version}`;
  const old = (side ?? versions[1])?.version ?? "";
  return text.replace(new RegExp(`v?${old.replaceAll(".", "\\.")}(?!\\.?\\d)`), version);
}
