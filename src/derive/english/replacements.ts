import type { Subject, SubjectType } from "../../model/subject.js";

const { raw } = String;

const NAME = raw`(?:--)?[A-Za-z][\w./=-]*\w`;
const RENAME = new RegExp(
  raw`(?<![\w./-])(${NAME})(?: ?(?:-{1,2}>|=>|→) ?| (?:is|was|has been) renamed to )(${NAME})`,
  "g",
);
const REPLACED = new RegExp(
  raw`(?<![\w./-])(${NAME}) (?:(?:is|was|has been) )?replaced (?:by|with) (${NAME})(?![\w./=-]*\w|,| and| or)`,
  "g",
);
const NOUNS = raw`(?:(?:the|an?|new|flag|metric|label|annotation|field|option|\w+'s) )*`;
/** Where several names follow, the sentence does not say which of them replaces what. */
const SUCCESSOR = new RegExp(
  raw`(?:\bin favou?r of|\b(?:replaced|superseded)(?: it| them)? (?:by|with)|^Replace[ds]? \S+(?: \w+)? with|\b[Rr]enamed?\b.{0,160}? to|(?<!\b(?:not|n't|that|who|which|you|longer) )\b(?:[Uu]se|(?:[Mm]igrate|[Ss]witch) to)) ${NOUNS}(${NAME})(?![\w./=-]*\w|\S*(?: \w+)?(?:,| and| or) ${NOUNS}(?:--|\w+[_./]\w))`,
);

/** A replacement has the shape of what it replaces. Gates and APIs get theirs from tables. */
const SHAPES: Partial<Record<SubjectType, RegExp>> = {
  flag: /^--[a-z]/,
  metric: /^[a-z\d]+(?:_[a-z\d]+)+$/,
  label: /\.io\/|^spec\./,
  field: /^(?:spec|status)\./,
};

/** The old and new names in "old --> new" and "old was renamed to new". */
export const renamesIn = (plain: string) =>
  new Map([...plain.matchAll(RENAME)].map(([, from = "", to = ""]) => [from, to]));

/** What a sentence, or the one after it, says to use instead of one of the subjects that it ends. */
export function replacementOf(subject: Subject, ended: readonly Subject[], plain: string, next = "") {
  // Several metrics often become one with a label. Each of several flags has a successor of its own.
  const isShared =
    subject.type === "metric" && /\bmetrics (?:in favou?r of|(?:are|were) replaced)/.test(plain);
  const isAlone = isShared || ended.every(({ name }) => name === subject.name);
  const advice = /^(?:please |instead,? |you (?:can|should) )?use /i.test(next) ? `${plain} ${next}` : plain;
  const paired = [...plain.matchAll(REPLACED)].find(([, from]) => from === subject.name)?.[2];
  const name =
    renamesIn(plain).get(subject.name) ?? paired ?? (isAlone ? SUCCESSOR.exec(advice)?.[1] : undefined);
  return name && name !== subject.name && SHAPES[subject.type]?.test(name) ? name : undefined;
}
