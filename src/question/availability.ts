import { unexplained, wordSet, wordsIn } from "./sentence.js";

/** Wordings that ask how far a feature has come, whether or not they name a version. */
const ASKS_STAGE =
  /\b(?:ga|stable|beta|alpha|graduat\w+|generally available|by default|out of the box|prod(?:uction)?.ready|ready for prod\w*|(?:what|which) sta[gt]e|(?:the )?(?:stage|status|state) of|how mature|feature.?(?:gates?|flags?)|(?:which|what|a) gate|what (?:do|must|should) (?:i|we) (?:need to |have to )?(?:enable|turn on|switch on))\b/;
const ASKS_IF_POSSIBLE =
  /(?:^|[,.:;?-] |^(?:on|in|with|so|hey|hi) |\b(?:if|whether) \w+ |\b(?:when|version) )(?:can|could) (?!not\b)\w|\b(?:able to|possible|doable|available|availability|usable|supports?|supported|way to|how (?:do|can) (?:i|we) (?:enable|turn)|(?:which|what|minimum) version|since when)/;
/** Beside a version, any question that is not after a cause or a list may be about a feature. */
const YES_OR_NO = /\?|(?:^|[,.:;] |^(?:on|in|with) )(?:is|are|do|does|will|would|has|have)\b/;
const ASKS_IF_THERE = /\b(?:is there|ha(?:s|ve)|works?|exists?|lets?|allows?|ready|enabled?|gates?)\b/;
/** Whoever says this has the feature and trouble with it, or wants its notes. */
const OTHER_MATTER =
  /^after\b|\bhow (?:does|is|are)\b|\bwhat happens\b|\b(?:safe to (?:go|move|upgrade)|didnt work|unrecogni[sz]ed|why|bugs?|regress\w+|broken?|fix(?:e[sd])?|stuck|errors?:|since we|after (?:we|upgrading|the upgrade|going|moving)|suddenly|anyone (?:else|seen?)|known issue|expected|(?:what|anything) (?:\w+ )?(?:changed?|new|happened))\b/;

/** The words that ask, as opposed to those that describe. */
const ASKING =
  wordSet(`ga stable beta alpha graduate graduated graduates generally default box production prod staging ready
  production-ready stage gate feature-gate feature-gates flags enable enabling turn turns switch availability usable support
  supports supported natively native built built-in builtin safe allowed needed required require requires behind let
  lets allow allows option ability functionality new doable mature maturity offer offers thinking`);

/** The words that describe a feature, if a text asks whether one can be had. `isPlaced` says that it names where. */
export function featureAskedFor(text: string, isPlaced: boolean): string[] | undefined {
  const asks = ASKS_STAGE.test(text) || ASKS_IF_POSSIBLE.test(text) || (isPlaced && YES_OR_NO.test(text));
  return asks && (/^(?:can|could) /.test(text) || !OTHER_MATTER.test(text)) ? describing(text) : undefined;
}

/** What a question wants to know of a feature, where that is more than whether it can be used. */
export interface Asking {
  stage?: "stable" | "default" | "beta" | "alpha";
  /** The version in which it got there. */
  when?: boolean;
  /** It may ask what the feature does, which a "yes" to its being there would seem to answer. */
  behaviour?: boolean;
}

const STAGES = {
  default: /\bby default|out of the box|without (?:an?|any) (?:feature )?(?:gate|flag)/,
  stable:
    /\b(?:ga|stable|graduat\w+(?! to beta)|general(?:ly)? availab\w+|prod(?:uction)?.ready|ready for prod\w*)\b/,
  beta: /\bbeta\b/,
  alpha: /\balpha\b/,
};

export function askingIn(text: string): Asking {
  const [stage, other] = (Object.keys(STAGES) as (keyof typeof STAGES)[]).filter((name) =>
    STAGES[name].test(text),
  );
  const when =
    /\b(?:when (?:did|does|do|will|was|were|is|are|can)|since when|(?:which|what|minimum) (?:version|release))\b/.test(
      text,
    );
  const behaviour = !stage && !ASKS_IF_POSSIBLE.test(text) && !ASKS_IF_THERE.test(text);
  // "Is it alpha or beta?" is no question of yes or no.
  return { stage: other ? undefined : stage, when, behaviour };
}

export function describing(text: string): string[] {
  // "Run" and "API" are no topic alone, but tell features apart.
  const words = wordsIn(
    text.replace(
      /\bout of the box|\b(?:feature|which|what|any) gates|\b(?:the|what|which) (?:status|state)\b|\b(?:our|my|the) +cluster\b|without (?:an?|any) (?:feature )?(?:gate|flag)s?/g,
      " ",
    ),
  );
  const kept = new Set([
    ...unexplained(words, ASKING),
    "api",
    "cluster",
    "metric",
    "resource",
    "running",
    "stop",
    "kube",
  ]);
  return words.filter((word) => kept.has(word));
}
