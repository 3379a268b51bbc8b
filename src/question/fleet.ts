import type { Catalog } from "../model/catalog.js";
import { type Naming, UNOWNED } from "../model/share.js";
import { classifier } from "./classifier.js";
import { isEnglish } from "./dictionary.js";
import { type LearnedIntent, unknownTokens } from "./intents.js";
import { CLUSTER_LIKE, ofType, type Token, textOf } from "./lexer.js";
import type { Question } from "./question.js";
import { isTechnical, isWordOf } from "./subjects.js";

const NO_OWNER =
  /\b(?:un(?:owned|assigned|claimed)|orphan\w*|ownerless|no (?:owner|team)s?|no(?:body| one) (?:owns|has|is)|without (?:an? )?(?:owner|team)|(?:by|to) no(?:body| one| team)|(?:not|isnt|arent|doesnt|dont) (?:\w+ )?(?:owned|assigned|an owner|belong))\b/;
const TEAM = /^(?:teams?|squads?|folks|people|crew|devs|channel)$/;
const NAMESPACE = /^(?:namespaces?|ns)$/;
const BEFORE_NAME = /^(?:does|must|should|has|is|for|in|from|of|about|and|to|share|see)$/;

/** A word such as `staging` that is no cluster of the channel's, and would otherwise get an answer about the others. */
export function unknownClusterIn({ tokens, clusters }: Question): string | undefined {
  return clusters.length > 0
    ? undefined
    : ofType(tokens, "word").find(
        ({ word }) => /^[a-z-]+$/.test(word) && CLUSTER_LIKE.test(word) && !word.includes("-"),
      )?.word;
}

const isNoun = (token?: Token) => TEAM.test(token?.word ?? "") || NAMESPACE.test(token?.word ?? "");

/** "The payments team", "namespace payments" or "#payments". */
function isCalledAName({ word }: Token, before?: Token, after?: Token): boolean {
  return (
    word.startsWith("#") || isNoun(after) || (isNoun(before) && (after?.type !== "word" || !isEnglish(word)))
  );
}

/** The words of a question that may name a team or a namespace. Without any, those that the last question named. */
export function namingIn(catalog: Catalog, question: Question): Naming {
  const { tokens, intent, subjects, clusters } = question;
  if (NO_OWNER.test(textOf(tokens))) return { words: [UNOWNED], sure: [] };
  const unexplained = new Set(unknownTokens(classifier(), intent as LearnedIntent, tokens));
  const candidates = tokens.flatMap((token, at) => {
    const { type, word } = token;
    const before = tokens[at - 1];
    const isName = isCalledAName(token, before, tokens[at + 1]);
    const isOfCluster = clusters.some(({ name }) => name.includes(word.replace(/-$/, "")));
    if (isNoun(token) || subjects.some((subject) => isWordOf(subject, word)) || (isOfCluster && !isName))
      return [];
    // "Which team" names none, while "the platform team" may, though both words are in the examples.
    if (
      !unexplained.has(token) &&
      type !== "sig" &&
      !(type === "word" && /.-./.test(word) && CLUSTER_LIKE.test(word))
    )
      return isName && type === "word" ? { word, isSure: false } : [];
    const isPlaced =
      isName || /^(?:namespace|ns)$/.test(before?.word ?? "") || BEFORE_NAME.test(before?.word ?? "");
    const isUnusual = type === "word" && (!isEnglish(word) || isTechnical(catalog, word));
    if (intent !== "usage") return { word, isSure: isPlaced || isUnusual };
    // In "is my_metric used?" the unknown word is the subject.
    const isPlace = before?.word === "in" || (before?.word === "does" && subjects.length > 0);
    return isName || isPlace ? { word, isSure: true } : [];
  });
  if (candidates.length === 0) return { words: question.names, sure: question.names };
  const has = (noun: RegExp) => tokens.some(({ word }) => noun.test(word));
  return {
    words: candidates.map(({ word }) => word),
    sure: candidates.filter(({ isSure }) => isSure).map(({ word }) => word),
    noun: has(TEAM) || has(/^#/) ? "team" : has(NAMESPACE) ? "namespace" : undefined,
  };
}
