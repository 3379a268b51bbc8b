import { glossary } from "./glossary.js";
import { CLUSTER_LIKE } from "./lexer.js";
import type { Stage } from "./scope.js";
import { unexplained, wordSet, wordsIn } from "./sentence.js";

/**
 * What a question of yes or no supposes, each with the phrases that must all be there. A wrong direction is worse
 * than none, so these are spelt out and not learned. The first to match takes its words out of the text.
 */
const CLAIMS = {
  skips: [/\b(?:skip\w*|straight|directly|in (?:one|a single) (?:go|step|hop|jump|shot|upgrade)|jump)\b/g],
  stepwise: [
    /\b(?:have to|has to|need to|must|required)\b/g,
    /\b(?:(?:go|pass|step|upgrade|move) (?:through|via)|stop (?:at|on)|at a time|one by one|every minor|each minor|in between)\b/g,
  ],
  gated: [
    /\b(?:needs?|needed|have to|has to|must|requires?|required|necessary|behind|(?=opt.?in|gated))/g,
    /\b(?:(?:to )?(?:be )?(?:enabl\w+|activat\w+|(?:turn|switch|flip)\w*(?: (?:it|anything|something))?(?: on)?|opt(?:ed)?.?in(?:to)?)|gated|(?:set(?:ting)? )?(?:(?:an?|the|any) )?(?:feature.?(?:gate|flag)|gate)s?)\b/g,
  ],
  off: [
    /\b(?:(?:(?:turned|switched) )?off|disabled) by default\b|\bdefaults? (?:to )?(?:off|false)\b|(?<=^(?:is|are) .{1,60})\b(?:disabled|(?:turned|switched) off)\b/g,
  ],
  default: [
    /\b(?:(?:(?:turned|switched) )?on |enabled |active )?(?:by default|out of the box|without (?:\w+ing (?:on )?)?(?:(?:an?|any|the) )?(?:\w+ )?(?:gate|flag)s?|without (?:enabling|turning on|flipping|opting in)(?: anything)?)\b|\bdefaults? (?:to )?(?:on|true)\b|(?<=^(?:is|are|was) .{1,60})\b(?:enabled|(?:turned|switched) on)\b/g,
  ],
  stable: [
    /\b(?:(?:go(?:es|ne|ing)?|went|bec[oa]mes?|reach\w*|hit|(?:graduated?|promoted) to) )?(?:ga(?:d|ed)?|stable|general(?:ly)? availab\w+)\b|\b(?:graduat\w+(?! to beta)|out of beta|prod(?:uction)?.ready|ready for prod\w*)\b/g,
  ],
  beta: [/\b(?:(?:go(?:es|ne)?|went|bec[oa]mes?|reach\w*|hit|(?:graduated?|promoted) to) )?beta\b/g],
  alpha: [/(?<!out of )\balpha\b/g],
  ending: [
    /\b(?:go(?:es|ing)? away|on (?:its|the|their) way out|(?:being|getting|going to be|gonna be) (?:removed|dropped|retired|killed|sunset)|phas\w+ out|sunsetting)\b/g,
  ],
  deprecated: [/\b(?:marked (?:as )?)?deprecated?\b/g],
  gone: [
    /\b(?:removed|(?<=\b(?:did|does|will) (?!we|i\b|you).{0,40})(?:remove|drop|kill)(?: support)?|dropped|gone|dead|killed|retired|(?:ripped|taken) out|unsupported|eol|end.of.(?:life|support)|expired|lapsed|(?<=support .{0,20})(?:ended|over|run out)|deleted|disappeared|out of (?=(?:\w+ ){0,3}support)(?:(?:\w+ ){0,3}support)|too (?:old|new|far \w+)|no longer (?:\w+ )?(?:works?|served|supported|available|exists?|accepted)|stop(?:s|ped)? (?:working|being \w+))\b/g,
  ],
  fixed: [
    /\b(?:back.?ported|cherry.?picked|fixed|patched|(?<=\bfix .{0,60})included|(?<=^(?:is|does|do|did|has|was) (?!.*\b(?:there|a|any) fix).{0,60})fix)\b/g,
  ],
  works: [
    /\b(?:can|could|able to|possible|available|usable|works?|working|support(?:s|ed)?|served?|exists?|around|accepted|valid|allowed|maintained|compatible|ok|okay|fine|(?:is|are) there|still there|still a thing|(?<=\b(?:does|do|will) (?:\w+ )?(?:still )?)have|get(?:s|ting)? (?:\w+ )?(?:patches|updates|fixes))\b/g,
  ],
} satisfies Record<string, RegExp[]>;

export type Claim = keyof typeof CLAIMS;

export const CLAIM_NAMES = Object.keys(CLAIMS) as Claim[];

/** What a question wants to know of its subject. */
export interface Asking {
  /** Set only for a question of yes or no whose direction is clear. */
  claim?: Claim;
  stage?: Stage;
  /** The version in which it got there. */
  when?: boolean;
  /** Whether the step was taken in the very version that is named, and not how things are there. */
  isOfStep?: boolean;
  /** It is about the gate and not its feature. */
  isOfGate?: boolean;
  /** It says "we" or "our", so the channel's clusters stand for the version. */
  isOurs?: boolean;
  /** It has a verb of its own, as "is it there in 1.30?" has and "and in 1.30?" has not. */
  isExplicit?: boolean;
  /** "Is it still beta?" has a no where "is it beta?" has none. */
  isStill?: boolean;
  /** It asks what was fixed. */
  isOfFixes?: boolean;
  replacement?: boolean;
}

const OPENING = "(?:^|[,.:;?-] |^(?:(?:on|in|with|for|so|hey|hi|and|but|ok|btw) )+)";
const AUXILIARY = new RegExp(
  String.raw`${OPENING}(?:is|are|was|were|do|does|did|has|have|will|would|can|could|am|must)\b|\b(?:know|wondering|check|confirm|tell me) (?:if|whether)\b`,
);
const ASKS_IF_USABLE = /\b(?:can|could|able|available|usable|works?|and)\b/;
const OPEN_QUESTION = /\b(?:what|whats|which|when|where|why|how|who)\b/;
/** These turn a question round, offer a choice or ask for advice. */
const UNCLEAR =
  /(?<![\w-])(?:not|no|never|nor|or|(?:is|are|was|were|do|does|did|has|have|wo|ca|would|could|should)nt|cannot|should|only|unless|until|need|needs|sure)(?![\w-])/;
const PASTED_ERROR =
  /\b(?:error|err|errors|fail\w*|fatal|panic|warning|unknown|unrecogni[sz]ed|invalid|forbidden|unable|crash\w*)\b/;
const WHEN =
  /\b(?:when (?:did|does|do|will|was|were|is|are|can)|since when|(?:which|what|minimum) (?:version|release)|since which)\b/;
const REPLACEMENT =
  /\b(?:replac\w+|alternatives?|successor|instead|in (?:its|their) place|(?:migrate|move|switch) to|substitute|new name|renamed)\b/;

/** The ways of saying "use", and other words of a question of yes or no that do not change what it asks. */
const HARMLESS =
  wordSet(`use uses used using run runs running ship ships shipped accept accepts include includes included
  serve serves mount pass passing set take takes apply create deploy specify keep call configure define rely honor honors
  honour respect recognize recognise understand expose exposes emit emits export scrape provide provides offer offers
  submit put reach reached remain remains present upgrade upgrading upgraded move go after once cluster clusters nodes
  anymore right correct true officially natively native kube current longer as well quick stuff all completely fully
  entirely totally altogether formally outright good confirm check wondering been latest newest day days already builtin
  built-in safe safely chance enable turn future eventually soon manifests yaml objects resources argument arg`);
/** These are harmless too, but tell what type of thing is meant. */
const TYPES = wordSet("api apis feature field flag flags gate gates feature-gate");
/** "…, don't they?" makes a question of a statement, and denies nothing. */
const TAG = / (?:, )?(?:is|are|was|do|does|did|has|have|wo|ca)nt (?:it|they|we|i)(?: \?)?$/;

/** `text` is in lower case and without versions. `claimWords` are those that the subject must explain for a yes or no. */
export function askingIn(typed: string): { asking: Asking; rest: string; claimWords: string[] } {
  const text = typed.replace(TAG, " ?");
  let rest = text;
  const claims = CLAIM_NAMES.filter((name) => {
    const patterns = CLAIMS[name];
    if (!patterns.every((pattern) => rest.search(pattern) >= 0)) return false;
    rest = patterns.reduce((left, pattern) => left.replace(pattern, " "), rest);
    return true;
  });
  // "Can we use it without a gate?" and "is swap support stable?" ask one thing.
  const isAbsorbed = (name: Claim) =>
    name === "works" &&
    claims.some(
      (other) =>
        ["default", "gated", "skips", "stepwise", "fixed"].includes(other) ||
        (other !== name && !ASKS_IF_USABLE.test(text)),
    );
  const [only, second] = claims.filter((name) => !isAbsorbed(name));
  const isClosed = AUXILIARY.test(text) || /\?|\bright$/.test(text);
  const isClear =
    isClosed && !second && !OPEN_QUESTION.test(text) && !UNCLEAR.test(rest) && !PASTED_ERROR.test(text);
  const stages = claims
    .flatMap((name) => (name === "off" || name === "gated" ? "default" : name))
    .filter(isStage);
  const asking = {
    // "Is swap in 1.30?" has no word for what it asks. Any that it does have is left unexplained.
    claim: isClear ? (only ?? "works") : undefined,
    // "Is it alpha or beta?" asks for neither.
    stage: stages.length === 1 ? stages[0] : undefined,
    when: WHEN.test(text),
    isOfStep: /\b(?:did|was|were)\b/.test(text) && only !== "works",
    isOfGate: /\b(?:feature.?(?:gate|flag)|gate)s?\b/.test(rest),
    isOurs: /\b(?:we|us|our|ours|i|my|me)\b/.test(text),
    isExplicit: claims.length > 0 || WHEN.test(text) || REPLACEMENT.test(text),
    isStill: /\b(?:still|only|just)\b/.test(text),
    isOfFixes: /\b(?:fix|resolv|address)/.test(text) && !/\b(?:not|later|since)\b/.test(text),
    replacement: REPLACEMENT.test(text),
  };
  const claimWords = wordsIn(rest).filter(
    (word) =>
      !HARMLESS.has(word) &&
      !TYPES.has(word) &&
      !CLUSTER_LIKE.test(word) &&
      !glossary().lists.filler.has(word),
  );
  return { asking, rest, claimWords };
}

export const isOfEnd = ({ claim }: Asking) =>
  claim === "gone" || claim === "deprecated" || claim === "ending";

const isStage = (name: string): name is Stage => ["default", "stable", "beta", "alpha"].includes(name);

/** The words that ask for a feature, as opposed to those that describe it. */
const ASKING =
  wordSet(`ga stable beta alpha graduate graduated graduates generally default box production prod staging ready
  production-ready stage gate feature-gate feature-gates flags enable enabling turn turns switch availability usable support
  supports supported natively native built built-in builtin safe allowed needed required require requires behind let
  lets allow allows option ability functionality new doable mature maturity offer offers thinking opt opt-in gated
  gone dead deprecated around`);

/** The rest of a question of yes or no, for finding its subject. */
export const withoutHarmless = (rest: string) =>
  rest
    .split(" ")
    .filter((word) => !HARMLESS.has(word))
    .join(" ");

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
    ...wordSet("api cluster metric resource running stop kube"),
  ]);
  return words.filter((word) => kept.has(word));
}
