import { announcementsIn, forecastIn, plainWords, sentencesOf } from "../notes/alerts-wording.js";
import type { Change } from "../notes/model.js";
import { gatesIn, namesIn, SAYS_GATE } from "./names.js";

export type Stage = "added" | "alpha" | "beta" | "GA" | "deprecated" | "removed";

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

const VERBS = {
  removal: /\b(?:remov|drop|renam|delet|replac|retir)\w*|\bno longer\b|\bunsupported\b/i,
  deprecation: /\b(?:deprecat|remov)\w*/i,
};
const PASSIVE = /\b(?:is|are|was|were|be|been|being|as|can|will)(?: \w+){0,2} $/i;
/** From here on a sentence names the replacement, the place or the reason. */
const END_OF_OBJECT =
  /\b(?:use|using|instead|favou?r|please|migrate|replace\w*|from|since|because|which|that|when|if|to|with|by|in|and add\w*)\b(?!-)|[;(]/i;
/** The name stays, and only something about it goes. */
const PART_OF_NAME =
  /\b(?:values?|usage|use of|cleanup of|labels?|dimensions?|defaults?|shorthand|manifests?|warnings?)\b(?!-)/i;

/** The names that a deprecation or removal is about, as opposed to their replacements. */
function affectedNames(plain: string, type: keyof typeof VERBS): string[] {
  // Names are masked so that the `remove` in `--remove-taints` is not taken for a verb.
  const masked = namesIn(plain).reduce((text, name) => text.replace(name, "X".repeat(name.length)), plain);
  const verb = VERBS[type].exec(masked);
  if (!verb) return [];
  const start = verb.index + verb[0].length;
  const length = masked.slice(start).search(END_OF_OBJECT);
  const object = [start, length < 0 ? undefined : start + length];
  const isPassive = PASSIVE.test(masked.slice(0, verb.index)) && !/^(?::| XX)/.test(masked.slice(start));
  const span = !isPassive && masked.slice(...object).includes("XXX") ? object : [0, verb.index];
  return PART_OF_NAME.test(masked.slice(...span)) ? [] : namesIn(plain.slice(...span));
}

const STAGE = String.raw`(GA|stable|general(?:ly)? availab\w+|beta|alpha)\b(?![./-]\w)(?: (?:in|since|as of) (?:Kubernetes )?v?(\d+\.\d+))?`;
const PROMOTION = new RegExp(
  String.raw`(?:\b(?:graduat|promot|mov|bump|upgrad|updat|advanc)\w*\b.{0,200}?\bto|\b(?:graduated|reached|is|are|now)(?: now)?(?: in)?) ${STAGE}`,
  "i",
);
const HYPOTHETICAL = /\b(?:will|would|once|until|when|if|before|not)\b/i;
const INTRODUCTION =
  /^(?:[\w -]{1,30}: )?(?:add|introduc|implement|(?:an? )?new\b)|\b(?:is|are|was|were|been) (?:added|introduced)\b/i;
const DEFAULT =
  /\b(?:(enabled?|on|true)|disabled?|off|false)\b(?: (?!and\b)\S+){0,6}? by default\b|\bdefault(?:s|ed)?(?: value)?[ -](?:to )?(?:(true|on|enabled)|false|off|disabled)\b/i;

function progressIn(plain: string): Pick<Statement, "stage" | "since"> {
  const promotion = PROMOTION.exec(plain);
  const [, word, since] = promotion ?? [];
  if (promotion && word && !HYPOTHETICAL.test(plain.slice(0, promotion.index + promotion[0].length))) {
    return { stage: /^alpha/i.test(word) ? "alpha" : /^beta/i.test(word) ? "beta" : "GA", since };
  }
  if (!INTRODUCTION.test(plain)) return {};
  return { stage: /\balpha\b(?![./-]\w)/i.test(plain) ? "alpha" : "added" };
}

function defaultIn(plain: string): boolean | undefined {
  const match = DEFAULT.exec(plain);
  if (!match || HYPOTHETICAL.test(plain.slice(0, match.index).replace(/\bwill (?:now )?(?:be )?$/, "")))
    return undefined;
  return Boolean(match[1] ?? match[2]);
}

/** "Adds `--b` for those who set `--a`" introduces the first name alone. */
const introducedNames = (plain: string) =>
  namesIn(plain.split(/ (?:for|to|that|which|when|if|with|in|by|from) /, 1)[0] ?? "");

function read(text: string): Statement[] {
  const types = new Map(announcementsIn(text).map(({ sentence, type }) => [sentence, type]));
  const gates = [...new Set(gatesIn(text))];
  const sentences = sentencesOf(text);
  return sentences.flatMap((sentence, position): Statement[] => {
    const plain = plainWords(sentence);
    // "The feature gate will be removed" means the note's only gate, and "the following flags:" the items below.
    const below = plain.endsWith(":") ? listBelow(sentences, position) : [];
    const implied = gates.length === 1 && /\b(?:the|this) (?:feature|gate)\b|^it\b/i.test(plain) ? gates : [];
    const orImplied = (names: string[]) => (names.length > 0 ? names : below.length > 0 ? below : implied);

    const statements: Statement[] = [];
    const type = types.get(sentence);
    const { stage, since } = progressIn(plain);
    const onByDefault = type === "removal" ? undefined : defaultIn(plain);
    const isNew = stage === "added" || stage === "alpha";
    if ((stage && (!type || since || !isNew)) || onByDefault !== undefined) {
      const named = gatesIn(plain);
      const names = named.length > 0 ? named : isNew ? introducedNames(plain) : namesIn(plain);
      // A removal that recalls a promotion without dating it says nothing of when that was.
      if (type !== "removal" || since)
        statements.push({ names: orImplied(names), stage, since, onByDefault, sentence });
    }
    if (type) {
      const affected = affectedNames(plain, type);
      const names = SAYS_GATE.test(plain) && affected.length === 0 ? gatesIn(plain) : affected;
      const stage = type === "removal" ? "removed" : /deprecat/i.test(plain) ? "deprecated" : undefined;
      statements.push({ names: orImplied(names), stage, forecast: forecastIn(sentence), sentence });
    }
    return statements;
  });
}

/** The first name of each item that follows a sentence, as long as items start with one. */
function listBelow(sentences: string[], position: number): string[] {
  const names: string[] = [];
  for (const item of sentences.slice(position + 1).map(plainWords)) {
    const [name] = namesIn(item);
    if (!name || !item.startsWith(name)) break;
    names.push(name);
  }
  return names;
}

const statementsByChange = new WeakMap<Change, Statement[]>();

export function statementsOf(change: Change): Statement[] {
  const statements = statementsByChange.get(change) ?? read(change.text);
  statementsByChange.set(change, statements);
  return statements;
}
