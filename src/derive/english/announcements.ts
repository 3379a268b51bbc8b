import { sentencesOf } from "../../base/sentences.js";
import { anyOf } from "../../base/text.js";

/** One sentence of a note that announces a deprecation or a removal. */
export interface Announcement {
  sentence: string;
  type: "deprecation" | "removal";
  /** Of a removal, the minor that the sentence gives for it. */
  version?: string;
}

const { raw } = String;

/** Most notes hold none of these words and need no closer look. */
export const CUE =
  /deprecat|remov|renam|now (?:called|named)|drop|delet|no longer|any ?more|unsupported|not support|obsolete|retire|disallow|replace|supersed|stop|discontinu|no-?op|(?:disabled?|off)(?: \S+){0,5} by default/i;

/** Whatever else a sentence says, the loss of one of these breaks someone's setup. */
const SURE_INTERFACE = anyOf(
  raw`\b(?:(?:feature)?gates?|flags?|metrics?|support|deprecated)\b`,
  raw`(?<![\w-])--[a-z]`,
);

/** What users configure, call or watch, and so miss when it goes. */
const INTERFACE = anyOf(
  SURE_INTERFACE.source,
  raw`\b(?:apis?|fields?|resource|kinds?|enum|endpoints?|annotations?|labels?|taints?|conditions?|v\d(?:alpha|beta)\d)\b`,
  raw`\b(?:options?|parameters?|arguments?|settings?|variables?|component ?config|policy|modes?|formats?)\b`,
  raw`\b(?:plugins?|drivers?|providers?|add-?ons?|backends?|controllers?|generators?|components?|in-tree)\b`,
  raw`\b(?:(?:sub-?)?commands?|phases?|alias(?:es)?|scripts?|binar(?:y|ies))\b`,
  raw`\b(?:types?|methods?|functions?|packages?|interfaces?)\b`,
  raw`\b(?:ability|features?|functionality|legacy|obsolete)\b`,
  raw`\b[a-z\d]+_[a-z\d]+_\w+`,
);

/** What an operator sets or calls, as opposed to the parts of a program's code. */
export const OPERATED = anyOf(
  raw`\b(?:(?:feature)?gates?|flags?|metrics?|support|options?|settings?|config\w*|param\w*|fields?|annotations?|labels?)\b`,
  raw`\b(?:apis?|endpoints?|crds?|(?:sub-?)?commands?|plugins?|providers?|drivers?|backends?|instead|v\d(?:alpha|beta)\d)\b|(?<![\w-])--[a-z]|\b[a-z\d]+_[a-z\d]+_\w+`,
);

/** An object that is nothing but a name: `PodHasNetwork`, `spec.selfLink`, `kubernetes.io/grpc`. */
const BARE_NAME = /^(?:the )?(?:\w+[./]\w[\w./-]*|[A-Za-z][a-z]+[A-Z]\w*)(?:\(\))?\.?$/;

/** What can be removed without anyone having to act. */
const HARMLESS = anyOf(
  raw`\b(?:warnings?|logs?|messages?|errors?|description|documentation|docs|comments?|mentions?|references?)\b`,
  raw`\b(?:checks?|validations?|limitations?|limits?|restrictions?|requirements?|need|dependenc(?:y|ies))\b`,
  raw`\b(?:usages?|uses? of|calls?|cleanup of|delay|race|permissions?|rules?|finalizers?|tests?|fixtures?)\b`,
  raw`\b(?:duplicated?|redundant|unnecessary|unneeded|superfluous|dead|extra|spurious|stale|leftover|incorrect|misleading|hard-?coded)\b`,
);

/** What only a project's own developers would miss. */
const INTERNAL =
  /^.{0,80}? from (?:the )?(?:\S+ ){0,2}?(?:docs?|documentation|readme|examples?|tests?|e2e|ci|makefile|\.\w+rc|\w+\.(?:go|cc|py|rs|ts))\b|^(?:\w+ ){1,2}code\b(?! [a-z]+s\b)|^unused (?:\S+ )?(?:func\w*|variables?|imports?|files?)\b/i;

/** A sentence about a repair mentions removals and deprecated things in passing. */
const REPAIR =
  /^(?:[\w/ -]{1,30}: )?(?:bug ?fix|fix|resolve|correct|prevent|avoid|ensure|revert|restore|re-?add|re-?introduc|reinstat|(?:add(?:s|ed)?|brings?|puts?) back|revoke|defer)/i;

/** A condition tells what happens at run time, not what the release does. */
const CONDITION =
  /\b(?:when|whenever|if|once|until|unless|while|whether|so that|in preparation for)\b[^,;]*/gi;
/** A condition within the reason for a change does not make the change conditional. */
const REASON = /(?<=\w) because [^,;]*/gi;
/** "Objects that have been removed" picks some things out, and announces nothing of them. */
const RESTRICTION =
  /\bthat (?:is |are |was |were |ha(?:s|ve) been |should be )(?:removed|deprecated)\b|\bremoved (?:accidentally|by mistake)\b/gi;
/** What is deprecated and replaced, or still being replaced, is there for now. */
const REPLACED_FOR_NOW =
  /\bbeing replaced\b|\breplaced\b(?<=\b(?:is|are) (?:now |marked as )*deprecated\b.{0,88})/i;
/** After a renaming or a replacement, the old one goes on working. */
const OLD_IS_KEPT =
  /\bdeprecated alias|^deprecate .*, rename|\b(?:old|previous|existing|former)\b[^.]{0,60}? (?:still works?|will (?:exist|remain)|continues? to work|(?:is|are) (?:still|(?:currently )?(?:kept|maintained)))\b/i;

const PROGRAM = raw`(?:kube(?:let|adm|ctl|rnetes|-[a-z-]+)|api ?server)`;
const CLAUSE_START = raw`(?:^|^${PROGRAM} |[:;,] |\b(?:and|also|we|have|has|now|finally|fully|officially|completely|permanently|this(?: pr| change| release)?) )`;
const ADVERBS = raw`(?:(?:now|also|all|both|being|been|going|hereby|considered|marked(?: as)?|\w+ly) ){0,3}`;
const BE = raw`\b(?:is|are|was|were|been|being|got) ${ADVERBS}`;

const REMOVES = new RegExp(
  `${CLAUSE_START}(?:remov(?:e[ds]?|ing|al of)|drop(?:ped|s)?|(?<!kubectl )delete|delete[ds]|rename[ds]?|retire[ds]?|discontinue[ds]?) (?=(.{1,200}))`,
  "gi",
);
const OBJECT_END =
  / (?:from|that|which|in|on|to|by|as|since|because|during|with|after|before) |;|\((?!\))|, (?=[a-z]+ )/i;

const IS_REMOVED = anyOf(
  raw`${BE}(?:removed|renamed|retired|discontinued|replaced (?:by|with))\b|\b(?:is|are) now (?:called|named)\b`,
  raw`\b(?:been|was|were|now) ${ADVERBS}dropped\b|\b(?:is|are) dropped (?:from|and|in)\b`,
  raw`\b(?:and|now) ${ADVERBS}removed(?= in | from |[,;] (?:please )?use |\W*$)`,
  raw`(?<=\b(?:flag|gate|metric|option|field|api|plugin)s? )(?:removed|renamed|no longer exists?)\b`,
);

/** Whatever it was, a program that loses it is changed for its users. */
const LEAVES_PROGRAM = new RegExp(raw`${BE}removed from (?:the )?${PROGRAM}(?=[,.;]|$| (?:in|and|as) )`, "i");

const IS_GONE = anyOf(
  raw`(?:${BE}no longer|\bno longer be) (?:served|supported|available|exposed|exported|accepted|recogni[sz]ed|published|shipped|bundled|built|functional)\b`,
  raw`\bno longer (?:supports?|serves?|publish(?:es)?|ships?|ha(?:s|ve) support)\b`,
  raw`\b(?:removes|drops) (?:the deprecated|support for) `,
  raw`\bno longer accepts? (?:the )?(?:deprecated )?(?:flag )?--[a-z]`,
  raw`\bgates?\b.*\bcan no longer be specified\b`,
  raw`\bno longer (?:have|has|uses?|sets?|adds?)\b.{0,120}\b(?:labels?|annotations?)\b`,
  raw`\b(?:label|annotation|taint) \S+ (?:is|will) no longer (?:be )?(?:added|applied|set)\b`,
  raw`(?:\bnot|n't) (?:be )?(?:supported|served|available) any ?more\b|\bnot (?:bundled|shipped)\b.{0,80}\bany ?more\b`,
  raw`^support for .{1,80} is dropped\b|^drop(?:ped|s)? (?:Kubernetes|k8s) v?\d`,
  raw`^remove[ds]? \S+ as an? (?:valid|supported)\b`,
  raw`\b(?:is|are) now (?:unsupported|disallowed|a no-?op)\b`,
  raw`\b(?:stop(?:ped|s)?|will not) (?:serv(?:e|ing)|support(?:ing)?|accepting|publishing)\b`,
  raw`^replaced?\b(?! (?:\w+ )?us(?:es?|ages?) of).* (?:with|by) .*\b(?:metric|flag|gate)s?\W*$`,
);

const IS_DEPRECATED = anyOf(
  raw`${BE}(?:deprecated|obsolete|superseded)\b`,
  raw`\b(?:and|now|as|be|becomes?|(?:flag|gate|metric|option|field|api|plugin)s?) ${ADVERBS}deprecated\b`,
  raw`\bdeprecat(?:e|es|ing)\b`,
  raw`${CLAUSE_START}deprecated\b(?! (?:since|in v?\d))`,
  raw`\bdeprecated in favou?r\b|: deprecated since\b`,
  raw`\bdeprecation (?:of|for|notice)\b|^deprecation\b`,
  raw`\b(?:add\w*|emits?|prints?|show\w*|logs?)\b.{0,30}\bdeprecat(?:ion|ed) (?:warning|message)`,
);
/** What was there is now off, and can be turned on again for a while. A new thing that starts off is no loss. */
const SWITCHABLE = "(?:plugins?|providers?|drivers?|modes?|support|controllers?|endpoints?)";
export const IS_TURNED_OFF = anyOf(
  raw`\b${SWITCHABLE} (?:(?:is|are) now|ha(?:s|ve) been|was|were) (?:disabled|(?:switched|turned) off) by default\b`,
  raw`^(?:[\w -]{1,30}: )?(?:disable[ds]?|(?:switched|turned) off) (?:\S+ ){1,4}${SWITCHABLE} by default\b`,
);
/** What is off for good is as good as removed. */
export const HAS_NO_WAY_BACK =
  /\b(?:no (?:option|way) to|can(?:not| no longer) be) (?:(?:turn|switch)\w* (?:it |them )?(?:back )?on|(?:re-?)?enabled?)\b/i;
const NOT_DEPRECATED =
  /(?:\bno longer|\bnot|\bnever|n't) (?:be |been |considered |marked (?:as )?)?deprecated?\b|\bun-?deprecat/i;
const WAS_DEPRECATED = /\b(?:was|were) (?:\w+ )?deprecated\b|\bdeprecated (?:since|in v?\d|for)/i;

const LATER = raw`.{0,50}?\b(?:v?\d+\.\d+|releases?|versions?|future|later|soon)\b`;
const WILL_GO = anyOf(
  raw`(?:\b(?:will|would|may|might|to)|'ll) (?:\w+ )?be (?:\w+ly |\w+ and )?(?:removed|dropped|retired)\b${LATER}`,
  raw`\bwill be (?:removed|dropped)\b(?<=^in (?:an?|the) (?:future|next|upcoming|later) .{0,150})`,
  raw`\bwill be (?:removed|dropped):|\bon track to be (?:removed|dropped|unserved)\b|\bremoval of .{1,80} (?:will|is planned|is scheduled)\b`,
  raw`\b(?:scheduled|planned|slated|targeted|marked) for removal\b`,
  raw`\bwill (?:no longer be|stop being) (?:served|supported|accepted) (?:\S+ ){0,4}?(?:in|from|as of|starting)\b${LATER}`,
);

/** Longer than any sentence of prose; the patterns are not tried on the rest of pasted output. */
const LONGEST_SENTENCE = 1500;

/** Without markup, and without lead-ins such as "ACTION REQUIRED:" or "[alpha]". */
export function plainWords(sentence: string): string {
  return sentence
    .slice(0, LONGEST_SENTENCE)
    .replace(/\]\([^()\s]*\)/g, "]")
    .replaceAll("’", "'")
    .replace(
      /^\W*(?:action.required|breaking changes?(?=\*\*))(?:(?!--[a-z])\W)*|^(?:\**\[[\w ,/-]{1,40}\]\**:? ?){1,3}(?<= )/i,
      "",
    )
    .replace(/[`*"“”‘[\]]|(?<![a-z])'|'(?![a-z])/gi, "");
}

/** Whether a noun phrase is about an interface: "the flag for the check" is, "the check for the field" is not. */
function isInterface(phrase: string, nouns: RegExp): boolean {
  const noun = phrase.search(nouns);
  const harmless = phrase.search(HARMLESS);
  if (noun < 0) return false;
  if (harmless < 0) return true;
  const between = phrase.slice(Math.min(noun, harmless), Math.max(noun, harmless));
  // In a compound the last noun decides ("error metric"); across a preposition the first does.
  return / (?:for|of|that|about|on) /.test(between) ? noun < harmless : SURE_INTERFACE.test(phrase);
}

function announcesRemoval(words: string, isConditional: boolean, isMarkedBreaking: boolean): boolean {
  const nouns = isConditional ? SURE_INTERFACE : INTERFACE;
  const isMissed = (phrase: string) =>
    isInterface(phrase, nouns) ||
    (isMarkedBreaking && !isConditional && phrase !== "" && !HARMLESS.test(phrase));
  for (const [verb, rest = ""] of words.matchAll(REMOVES)) {
    const object = rest.split(OBJECT_END, 1)[0] ?? "";
    if (INTERNAL.test(rest)) continue;
    // "Delete the old objects" is advice to the reader.
    if (/delet/i.test(verb) ? isInterface(object, nouns) : isMissed(object)) return true;
    if (!isConditional && BARE_NAME.test(object) && !rest.startsWith(`${object} from`)) return true;
  }
  const subject = words.slice(0, Math.max(0, words.search(IS_REMOVED))).trim();
  if (LEAVES_PROGRAM.test(words) && !HARMLESS.test(subject)) return true;
  return isMissed(subject) || BARE_NAME.test(subject) || IS_GONE.test(words);
}

/** The minor in which a sentence says that something will go. */
export function forecastIn(sentence: string): string | undefined {
  const plain = plainWords(sentence);
  const forecast = plain.search(WILL_GO);
  return forecast < 0 ? undefined : /^[^,;(]{0,90}?\bv?(\d+\.\d+)/.exec(plain.slice(forecast))?.[1];
}

const DATED_REMOVAL =
  /\b(?:removed|dropped|no longer (?:be )?(?:served|supported|available|accepted))(?: \w+ly)?(?: from (?:the )?[\w-]+)? (?:in|from|as of|starting(?: in| with| from)?) (?:Kubernetes |k8s |release |version )?v?(\d+\.\d+)|^(?:in|from|as of|starting(?: in| with| from)?) (?:Kubernetes |k8s |release |version )?v?(\d+\.\d+)[.\d]*,/i;

function removalDateIn(sentence: string): string | undefined {
  const [, after, before] = DATED_REMOVAL.exec(plainWords(sentence).replace(WILL_GO, "")) ?? [];
  return after ?? before;
}

function typeOf(
  sentence: string,
  isMarkedBreaking: boolean,
  isKept: boolean,
): Announcement["type"] | undefined {
  const plain = plainWords(sentence);
  if (REPAIR.test(plain)) return undefined;
  const claim = plain.replace(REASON, "").replace(RESTRICTION, "").replace(REPLACED_FOR_NOW, "superseded");
  const unconditional = claim.replace(CONDITION, "");
  if (isKept && /\b(?:renam|replaced\b)/i.test(unconditional) && !/\bremoved?\b/i.test(plain))
    return "deprecation";
  const hasSuccessor = /^remove.{1,80}[,;] use .{1,80} instead\b/i.test(plain);
  if (
    announcesRemoval(
      unconditional.replace(WILL_GO, ""),
      unconditional !== claim,
      isMarkedBreaking || hasSuccessor,
    )
  )
    return "removal";
  if (IS_DEPRECATED.test(unconditional) && !NOT_DEPRECATED.test(plain)) return "deprecation";
  if (IS_TURNED_OFF.test(unconditional)) return HAS_NO_WAY_BACK.test(plain) ? "removal" : "deprecation";
  const isMissed =
    INTERFACE.test(plain) || ((isMarkedBreaking || /^(?:it|they|in) /i.test(plain)) && !HARMLESS.test(plain));
  return WILL_GO.test(plain) && isMissed ? "deprecation" : undefined;
}

/** `isMarkedBreaking`: the note is marked as one that can break something, so whatever it removes is missed. */
export function announcementsIn(markdown: string, isMarkedBreaking = false): Announcement[] {
  if (!CUE.test(markdown)) return [];
  const announcements = sentencesOf(markdown).flatMap((sentence, place, all) => {
    if (!CUE.test(sentence)) return [];
    const type = typeOf(sentence, isMarkedBreaking, OLD_IS_KEPT.test(`${sentence} ${all[place + 1] ?? ""}`));
    return type
      ? [{ sentence, type, version: type === "removal" ? removalDateIn(sentence) : undefined }]
      : [];
  });
  // "It was deprecated in 1.20" is the history of a removal, and no new deprecation.
  const removes = announcements.some(({ type }) => type === "removal");
  return announcements.filter(
    ({ sentence, type }) => !(removes && type === "deprecation" && WAS_DEPRECATED.test(sentence)),
  );
}
