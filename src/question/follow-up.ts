import { intentsOf } from "./intent.js";
import { FILTERS, SIG_IN_WORDS } from "./scoping.js";
import { contentWords } from "./sentence.js";
import { VERSIONS } from "./versions.js";

const CONTINUES = /^(?:(?:and|but|ok|so),? )?(?:what|how) about\b|^(?:and|also|only|just|same for)\b/i;
const REFERS_BACK = /\b(?:it|that|this|they|them|those)\b/i;
const MOST_WORDS = 3;

/**
 * The whole question that a message asks after `previous`. A follow-up ("and in 1.30?", "is it GA?") adds to
 * that question and replaces the parts that it gives anew; any other message stands alone.
 */
export function withSubject(message: string, previous: string | undefined): string {
  if (!previous) return message;
  const addition = message.replace(CONTINUES, "").trim();
  const unscoped = addition.replace(FILTERS, " ").replace(SIG_IN_WORDS, " ").replace(VERSIONS, keepOwner);
  const words = contentWords(unscoped.toLowerCase().replaceAll("'", ""));
  const subjectWords = words.filter((word) => intentsOf(word).length === 0 && word !== "default");
  const isScoped = unscoped !== addition;
  const follows =
    addition !== message
      ? subjectWords.length <= MOST_WORDS
      : subjectWords.length === 0 &&
        (REFERS_BACK.test(message)
          ? isScoped || words.length > 0
          : /^(?:in|since|for|on|before) /i.test(message));
  if (!follows) return message;

  // "What about sidecars?" changes the subject, while "and on Windows?" narrows it.
  const isNarrowing =
    /^(?:in|on|for|with|without|when|if|since)\b/i.test(addition) || REFERS_BACK.test(addition);
  const gives = (pattern: RegExp) => addition.search(pattern) >= 0;
  const givesVersion = gives(VERSIONS) || gives(/\bv(?:ersion)?:/i);
  if (subjectWords.length > 0 && !isNarrowing) {
    const versions = givesVersion
      ? []
      : (previous.match(VERSIONS) ?? []).filter((words) => keepOwner("", words.split(" ")[0]) === "");
    return [addition.replace(/\?+$/, ""), ...versions].join(" ");
  }

  let subject = previous;
  // "Is it GA?" asks about the subject, whatever version was asked about before.
  if (givesVersion || REFERS_BACK.test(addition)) {
    subject = subject.replace(VERSIONS, keepOwner).replace(/\bv(?:ersion)?:\S*/gi, "");
  }
  if (gives(/\bsig[ :-]/i)) subject = subject.replace(SIG_IN_WORDS, "").replace(/\bsig:\S+/gi, "");
  if (gives(/\bkind:/i)) subject = subject.replace(/\bkind:\S+/gi, "");
  return `${subject.replace(/[?\s]+$/, "")} ${addition}`.replace(/\s+/g, " ").trim();
}

/** Drops a version together with its preposition. */
function keepOwner(_all: string, before = ""): string {
  return /^(?:in|on|for|since|after|before|to|from|with|between)$/i.test(before) ? "" : before;
}
