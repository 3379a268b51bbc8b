import { unique } from "../../base/collections.js";
import type { Change } from "../../model/note.js";
import { affectedNames, introducedNames, isAboutAPart } from "./affected.js";
import { announcementsIn, forecastIn, plainWords, sentencesOf } from "./announcements.js";
import { gatesIn, namesIn } from "./names.js";

export type Stage = "added" | "alpha" | "beta" | "GA" | "deprecated" | "no longer deprecated" | "removed";

/** What one sentence of a note says happened to some flags, gates or metrics. */
export interface Statement {
  names: string[];
  stage?: Stage;
  onByDefault?: boolean;
  /** The minor that the sentence itself gives for the stage: "GA since v1.22". */
  since?: string;
  /** The minor in which the sentence says that they will go. */
  forecast?: string;
  /** In Markdown. */
  sentence: string;
}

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
/** What a revert quotes is undone, and "given that …" tells of another feature. */
const QUOTED = /^revert\w* (?:a change|the change|graduat|promot).*|, given that .*/i;
const UNCHANGED = /\b(?:still|remains?)\b/i;
const DEPRECATED_NOW = /(?<!\bwill (?:\w+ )?be )deprecat/i;
const UNDEPRECATED = /\bno longer (?:marked )?(?:as )?deprecated\b|\bun-?deprecat/i;

/** The names that a clause is about. Where it calls some of them gates, those. */
function subjectsOf(clause: string, names: string[]): string[] {
  const gates = gatesIn(clause);
  const ownGates = gates.filter((gate) => names.includes(gate));
  if (ownGates.length > 0) return ownGates;
  return gates.length > 0 && !/\b(?:replac|depend|requir|favou?r)/i.test(clause) ? gates : names;
}

/** A promotion, an introduction or a new default. */
function progressIn(clause: string): Omit<Statement, "sentence"> | undefined {
  const isFact = (match: RegExpExecArray | null): match is RegExpExecArray =>
    match !== null &&
    !HYPOTHETICAL.test(clause.slice(0, endOf(match)).replace(/\bwill (?:now )?be (?=\w+ by)/, ""));
  const [promotion, switched] = [PROMOTION.exec(clause), DEFAULT.exec(clause)];
  const onByDefault = isFact(switched) ? Boolean(switched[1] ?? switched[2] ?? switched[3]) : undefined;
  if (isFact(promotion)) {
    const [, word = "", since] = promotion;
    const stage = /^alpha/i.test(word) ? "alpha" : /^beta/i.test(word) ? "beta" : "GA";
    return { names: subjectsOf(clause, namesUpTo(promotion)), stage, since, onByDefault };
  }
  if (INTRODUCTION.test(clause)) {
    const stage = /(?<![./-])\b(alpha|beta)\b(?![./-]\w)/i.exec(clause)?.[1]?.toLowerCase();
    return {
      names: subjectsOf(clause, introducedNames(clause)),
      stage: stage === "alpha" || stage === "beta" ? stage : "added",
      onByDefault,
    };
  }
  if (UNDEPRECATED.test(clause)) return { names: namesIn(clause), stage: "no longer deprecated" };
  if (!isFact(switched) || UNCHANGED.test(clause)) return undefined;
  return { names: subjectsOf(clause, namesUpTo(switched)), onByDefault };
}

const endOf = (match: RegExpExecArray) => match.index + match[0].length;
/** What follows a match is context. */
const namesUpTo = (match: RegExpExecArray) => namesIn(match.input.slice(0, endOf(match)));

/** "Graduated A to GA, and B to beta" tells two stories; "Graduated A and B to GA" tells one. */
function clausesOf(plain: string): string[] {
  const [, first, verb, second] =
    /^((\w+ ).*?\bto (?:GA|stable|beta)),? and (.*?\bto (?:GA|stable|beta)\b.*)/i.exec(plain) ?? [];
  return first && second ? [first, `${verb}${second}`] : plain.split("; ");
}

function read(text: string): Statement[] {
  const types = new Map(announcementsIn(text).map(({ sentence, type }) => [sentence, type]));
  const gates = unique(gatesIn(text));
  const sentences = sentencesOf(text);
  const statements = sentences.flatMap((sentence, position): Statement[] => {
    const plain = plainWords(sentence);
    // "The following flags:" means the items below, and "the feature gate" the note's only gate.
    const below = plain.endsWith(":") && !isAboutAPart(plain) ? listBelow(sentences, position) : [];
    const isImplied =
      gates.length === 1 &&
      namesIn(plain).length === 0 &&
      /\b(?:feature|gate)\b|^(?:it|promoted|graduated)\b/i.test(plain);
    const orImplied = (names: string[]) => (names.length > 0 ? names : isImplied ? gates : below);

    const type = types.get(sentence);
    const progress = clausesOf(plain.replace(QUOTED, ""))
      .flatMap((clause) => progressIn(clause) ?? [])
      // A removal that recalls a promotion without dating it says nothing of when that was.
      .filter(({ since }) => type !== "removal" || since)
      .map((statement) => ({ ...statement, names: orImplied(statement.names), sentence }));
    if (!type) return progress;

    const stage = type === "removal" ? "removed" : DEPRECATED_NOW.test(plain) ? "deprecated" : undefined;
    const names = orImplied(affectedNames(plain, type));
    return [...progress, { names, stage, forecast: forecastIn(sentence), sentence }];
  });
  // After a rename that only deprecates the old name, it is still there.
  const kept = statements.flatMap(({ stage, names }) => (stage === "deprecated" ? names : []));
  const isKept = ({ stage, sentence, names }: Statement) =>
    stage === "removed" && /\brenam/i.test(sentence) && names.some((name) => kept.includes(name));
  return statements.filter((statement) => !isKept(statement));
}

/** The first name of each item that follows a sentence, as long as items start with a name or with code. */
function listBelow(sentences: string[], position: number): string[] {
  const names: string[] = [];
  for (const sentence of sentences.slice(position + 1)) {
    const item = plainWords(sentence);
    const [name] = namesIn(item);
    if (name && item.startsWith(name)) names.push(name);
    else if (!sentence.startsWith("`") && (name || names.length > 0 || !item.endsWith(":"))) break;
  }
  return names;
}

const statementsByChange = new WeakMap<Change, Statement[]>();

export function statementsOf(change: Change): Statement[] {
  const statements = statementsByChange.get(change) ?? read(change.text);
  statementsByChange.set(change, statements);
  return statements;
}
