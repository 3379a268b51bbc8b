import type { Statement } from "../../model/reading.js";
import { distinctSubjects } from "../../model/subject.js";
import { affectedPhrase, introducedNames, isAboutAPart } from "./affected.js";
import { type Announcement, forecastIn, plainWords } from "./announcements.js";
import { gatesIn, namesIn, SAYS_GATE } from "./names.js";
import { renamesIn, replacementOf } from "./replacements.js";
import { contextOf, type SentenceContext, subjectsIn, typedNames } from "./subjects.js";

type Progress = Pick<Statement, "step" | "version" | "onByDefault" | "locked"> & { names: string[] };

const STAGE = String.raw`(GA|stable|general(?:ly)? availab\w+|beta|alpha)\b(?![./-]\w)(?: (?:in|since|as of) (?:Kubernetes )?v?(\d+\.\d+))?`;
const PROMOTION = new RegExp(
  String.raw`(?:\b(?:graduat|promot|mov|bump|upgrad|updat|advanc)\w*\b.{0,200}?\bto|\b(?:graduated|reached|is|are|now)(?: now)?(?: in)?) ${STAGE}`,
  "i",
);
const HYPOTHETICAL = /\b(?:will|would|once|until|when|if|before|not)\b/i;
const INTRODUCTION =
  /^(?:[\w -]{1,30}: |(?:additionally|also), )?(?:add(?:s|ed|ing)?\b|introduc|implement|(?:an? |the )?new\b)|\b(?:is|are|was|were|been) (?:added|introduced)\b/i;
const DEFAULT =
  /\b(?:(enabl(?:e[ds]?|ing)|on|true)|disabl(?:e[ds]?|ing)|off|false)\b(?: (?!and\b)\S+){0,6}? by default\b|\bdefault(?:s|ed)?(?: value)?[ -](?:to )?(?:(true|on|enabled)|false|off|disabled)\b|\b(?:flipped|switched)\b.{0,80} to (?:(true)|false)\b|^disabled? (?:the )?\w+ feature.gate\b/i;
/** What a revert quotes is undone, and "given that …" is about another feature. */
const QUOTED = /^revert\w* (?:a change|the change|graduat|promot).*|, given that .*/i;
const LOCKED =
  /^(?:[\w -]{1,30}: )?locked\b.*\bgates?\b|\bgates?\b.{0,60}\b(?:is|are|was|were|been|and)(?: now)? locked\b/i;
const UNCHANGED = /\b(?:still|remains?)\b/i;
const DEPRECATED_NOW = /(?<!\bwill (?:\w+ )?be )deprecat/i;
const UNDEPRECATED = /\bno longer (?:marked )?(?:as )?deprecated\b|\bun-?deprecat/i;
const RESTORATION =
  /\b(?:been|was|were|is|are) (?:\w+ly )?(?:restored|reinstated|re-?added|re-?introduced|(?:added|brought|put) back)\b|^(?:[\w -]{1,30}: )?(?:restor(?:e[ds]?)|reinstate[ds]?|re-?add(?:ed|s)?|re-?introduce[ds]?|revert(?:ed|s)? (?:the )?removal of) /i;

/** The names that a clause is about. Where it calls some of them gates, those. */
function ownNames(clause: string, names: string[]): string[] {
  const gates = gatesIn(clause);
  const ownGates = gates.filter((gate) => names.includes(gate));
  if (ownGates.length > 0) return ownGates;
  return gates.length > 0 && !/\b(?:replac|depend|requir|favou?r)/i.test(clause) ? gates : names;
}

/** A promotion, an introduction or a new default. */
function progressIn(clause: string): Progress | undefined {
  const isFact = (match: RegExpExecArray | null): match is RegExpExecArray =>
    match !== null &&
    !HYPOTHETICAL.test(clause.slice(0, endOf(match)).replace(/\bwill (?:now )?be (?=\w+ by)/, ""));
  const [promotion, switched] = [PROMOTION.exec(clause), DEFAULT.exec(clause)];
  const onByDefault = isFact(switched) ? Boolean(switched[1] ?? switched[2] ?? switched[3]) : undefined;
  const locked = isFact(LOCKED.exec(clause)) || undefined;
  if (isFact(promotion)) {
    const [, word = "", version] = promotion;
    const step = /^alpha/i.test(word) ? "alpha" : /^beta/i.test(word) ? "beta" : "stable";
    return { names: ownNames(clause, namesUpTo(promotion)), step, version, onByDefault, locked };
  }
  if (INTRODUCTION.test(clause)) {
    const stage = /(?<![./-])\b(alpha|beta)\b(?![./-]\w)/i.exec(clause)?.[1]?.toLowerCase();
    return {
      names: ownNames(clause, introducedNames(clause)),
      step: stage === "alpha" || stage === "beta" ? stage : "added",
      onByDefault,
    };
  }
  if (UNDEPRECATED.test(clause)) return { names: namesIn(clause), step: "undeprecated" };
  if (locked) return { names: gatesIn(clause), step: "default", onByDefault, locked };
  if (!isFact(switched) || UNCHANGED.test(clause)) return undefined;
  return { names: ownNames(clause, namesUpTo(switched)), step: "default", onByDefault };
}

const endOf = (match: RegExpExecArray) => match.index + match[0].length;
/** What follows a match is context. */
const namesUpTo = (match: RegExpExecArray) => namesIn(match.input.slice(0, endOf(match)));

/** "Graduated A to GA, and B to beta" is two statements; "Graduated A and B to GA" is one. */
function clausesOf(plain: string): string[] {
  const [, first, verb, second] =
    /^((\w+ ).*?\bto (?:GA|stable|beta)),? and (.*?\bto (?:GA|stable|beta)\b.*)/i.exec(plain) ?? [];
  return first && second ? [first, `${verb}${second}`] : plain.split("; ");
}

/** `implied` are the names that the sentence means where it has none, and `items` the list below it. */
function statementsOf(
  context: SentenceContext,
  announced: Announcement | undefined,
  implied: string[],
  items: string[],
): Statement[] {
  const { sentence, plain } = context;
  const affected = (verb: Parameters<typeof affectedPhrase>[1]) => {
    const subjects = subjectsIn(affectedPhrase(plain, verb), context);
    return subjects.length > 0 ? subjects : typedNames(implied, context);
  };
  if (RESTORATION.test(plain)) return [{ subjects: affected("restoration"), step: "restored", sentence }];

  const statements: Statement[] = clausesOf(plain.replace(QUOTED, ""))
    .flatMap((clause) => progressIn(clause) ?? [])
    // A removal that recalls a promotion without dating it says nothing of when that was.
    .filter(({ version }) => announced?.type !== "removal" || version)
    .map(({ names, ...progress }) => ({
      subjects: typedNames(names.length > 0 ? names : implied, context),
      ...progress,
      sentence,
    }));
  if (!announced) return statements;

  const renames = renamesIn(plain);
  const newNames = [...renames.values()];
  const subjects = distinctSubjects([
    ...affected(announced.type),
    ...typedNames(namesIn([...renames.keys()].join(" ")), context),
  ]).filter(({ name }) => renames.has(name) || !newNames.includes(name));
  const pairs = subjects.flatMap((subject) => {
    const item = items.find((each) => each.startsWith(`${subject.name} `));
    const replacement =
      (item && replacementOf(subject, [subject], item)) ??
      replacementOf(subject, subjects, plain, context.next);
    return replacement ? [[subject.name, replacement]] : [];
  });
  const ending = {
    subjects,
    sentence,
    replacements: pairs.length > 0 ? Object.fromEntries(pairs) : undefined,
  };
  const mentionsGate = SAYS_GATE.test(plain) || /\bgates?\b/i.test(plain) || undefined;
  const planned = forecastIn(sentence);
  if (announced.type === "removal" && /\bnow a no-?op\b/i.test(plain))
    statements.push({ ...ending, step: "ineffective" });
  else if (announced.type === "removal" && !/\bpartial/i.test(plain))
    statements.push({ ...ending, step: "removed", version: announced.version, mentionsGate });
  else if (DEPRECATED_NOW.test(plain)) statements.push({ ...ending, step: "deprecated" });
  if (planned) statements.push({ ...ending, step: "removed", version: planned, isPlan: true });
  return statements;
}

export function statementsIn(
  text: string,
  sentences: string[],
  announcements: readonly Announcement[],
): Statement[] {
  const note = contextOf(text);
  const gates = [...note.gates];
  const announcing = new Map(announcements.map((announcement) => [announcement.sentence, announcement]));
  const statements = sentences.flatMap((sentence, position) => {
    const plain = plainWords(sentence);
    // "The following flags:" means the items below, and "the feature gate" the note's only gate.
    const below = plain.endsWith(":") && !isAboutAPart(plain) ? listBelow(sentences, position) : [];
    const meansGate =
      gates.length === 1 &&
      namesIn(plain).length === 0 &&
      /\b(?:feature|gate)\b|^(?:it|promoted|graduated)\b/i.test(plain);
    const next = announcing.has(sentence) ? plainWords(sentences[position + 1] ?? "") : "";
    const items = below.length > 0 ? sentences.slice(position + 1).map(plainWords) : [];
    return statementsOf(
      { sentence, plain, next, note },
      announcing.get(sentence),
      meansGate ? gates : below,
      items,
    );
  });
  // After a rename that only deprecates the old name, it is still there.
  const kept = new Set(
    statements.flatMap(({ step, subjects }) =>
      step === "deprecated" ? subjects.map(({ name }) => name) : [],
    ),
  );
  const isKept = ({ step, sentence, subjects }: Statement) =>
    step === "removed" && /\brenam/i.test(sentence) && subjects.some(({ name }) => kept.has(name));
  // A removal's date is worth keeping even where its subject has no name.
  return statements.filter(
    (statement) =>
      !isKept(statement) &&
      (statement.subjects.length > 0 || (statement.step === "removed" && statement.version)),
  );
}

/** The first name of each item that follows a sentence, as long as items start with a name or with code. */
function listBelow(sentences: string[], position: number): string[] {
  const names: string[] = [];
  for (const [index, sentence] of sentences.slice(position + 1).entries()) {
    const item = plainWords(sentence);
    const [name] = namesIn(item);
    if (name && item.startsWith(name)) names.push(name);
    // A heading after the first item opens another list, such as that of the new names.
    else if (!sentence.startsWith("`") && (name || index > 0 || !item.endsWith(":"))) break;
  }
  return names;
}
