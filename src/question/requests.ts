import { isPatch, isPrerelease } from "../model/versions.js";
import { PART_WORDS, partsIn } from "./programs.js";
import { unexplained, wordSet, wordsIn } from "./sentence.js";
import type { AskedVersion } from "./versions.js";

/** A question, as far as it has been read. */
export interface Clues {
  /** In lower case, without versions, providers and the name of a cluster. */
  text: string;
  versions: readonly AskedVersion[];
  namesCluster: boolean;
  namesProvider: boolean;
}

interface Request {
  intent: string;
  /** Whether the text asks for this at all. */
  asks(clues: Clues): boolean;
  /** The words that such a question is made of. */
  words: ReadonlySet<string>;
  /** A wording so plain that a few everyday words beside it make no other question of it. */
  plain?: RegExp;
}

const MOST_UNEXPLAINED = 4;

const OURS = /\b(?:we|us|our|my|i|clusters?|prod\w*|staging)\b/;
const MOVING = `upgrade upgrades upgraded move moving jump jumping bump bumping update updating migrate migrating migration
  hop skip skipping week month tomorrow soon next minor straight directly plan planning prod production staging dev`;

function asksSkew({ text, versions, namesCluster }: Clues): boolean {
  const parts = partsIn(text).length;
  if (/\bskew\b/.test(text)) return parts + versions.length > 0 || /\bversion skew|skew policy/.test(text);
  const isMove = versions.length === 2 && versions[0]?.role === "from" && parts < 2;
  if (parts === 0 || isMove) return false;
  if (versions.length + Number(namesCluster) >= 2) return true;
  const compares =
    /\b(?:behind|ahead|lag|trail|older|newer|oldest|newest|how old|compatible|against|talk|join|(?:which|what) \S+ versions?)\b/;
  return compares.test(text) && (versions.length > 0 || parts >= 2);
}

function asksOpenCves({ text, versions, namesCluster }: Clues): boolean {
  const isOfFlaws =
    /\b(?:cves?|vuln\w*|exposed|security (?:holes?|issues?|bugs?|problems?|flaws?|advisor\w+|risks?))\b/.test(
      text,
    ) ||
    /\b(?:need to|should \w+) patch\b/.test(text) ||
    (/\b(?:(?:in)?secure|safe to run)\b/.test(text) && versions.length > 0);
  // Those that a release fixed are a list.
  const isOfFixes =
    /\b(?:fix(?:es|ed)?|patch(?:es|ed)|address(?:es|ed)|resolved?|closed?)\b/.test(text) &&
    !/\b(?:not|missing|lack\w*|still|open|arent|isnt)\b/.test(text);
  const isPlaced = versions.length > 0 || namesCluster || OURS.test(text);
  return isOfFlaws && !isOfFixes && isPlaced && versions.every(({ role }) => role !== "from");
}

const END_OF_SUPPORT =
  /\b(?:eol|eos|end.of.(?:\w+ )?(?:life|support)|(?:un)?support(?:ed|ing)?|maint(?:enance|ained)|lts|patches|ends?|expir\w+|retire\w*|sunset|dead|stay|(?:what|which) patch|(?:next|latest)\b.{0,12}\bpatch|(?:forced?|auto).?upgrade\w*|how (?:long|much (?:longer|time))|drops?)\b/;

function asksSupport({ text, versions, namesCluster, namesProvider }: Clues): boolean {
  const isOfAll = /\b(?:versions|minors|releases|eol|life|our clusters?|are we)\b/.test(text);
  return END_OF_SUPPORT.test(text) && (versions.length > 0 || namesCluster || namesProvider || isOfAll);
}

function asksReadiness({ text, versions, namesCluster }: Clues): boolean {
  const isAimed = versions[0]?.role === "to" || /\b(?:for|upgrad\w+|next|block\w*)\b/.test(text);
  const asks =
    /\b(?:ready|readiness|prepared|block\w*|stopping|stops|holding|safe(?:ly)?|can (?:\w+ )?(?:go|move|upgrade|be upgraded))\b/;
  return versions.length <= 1 && (namesCluster || OURS.test(text)) && isAimed && asks.test(text);
}

const HARM =
  /\b(?:break(?:s|ing)?|bite|scary|nasty|gotchas?|watch out|look out|careful|risk\w*|worry|pitfalls?|(?:need to|should \w+) know|aware)\b/;

const API_ENDS = /^(?:which|what) api(?:s| versions) (?:\w+ ){0,2}(?:removed|dropped|away|served)\b/;

function asksUpgrade({ text, versions, namesCluster }: Clues): boolean {
  const isMove = /\b(?:upgrad|mov|jump|skip|bump|updat(?:e|ing)|migrat|go(?:ing)?\b|get (?:from|to))/.test(
    text,
  );
  if (versions.length === 2) return HARM.test(text) || isMove;
  // The runbook opens with every API that goes, where the notes name only a few.
  if (versions.length === 1 && API_ENDS.test(text)) return true;
  const isAimed = versions.length === 1 && (versions[0]?.role !== "at" || /\bupgrad/.test(text));
  const asksHow = isMove && /\b(?:what|anything|how|checklist)\b/.test(text);
  return (isAimed || namesCluster) && (HARM.test(text) || asksHow);
}

function asksHighlights({ text, versions: [asked, ...others] }: Clues): boolean {
  if (!asked) return /\b(?:what (?:is )?new|whats new|highlights)\b/.test(text);
  const asks =
    /\b(?:new|highlights?|summar\w+|overview|tl.?dr|headlines?|notable|big(?:gest)?|major|main|key|top|exciting|cool|interesting|rundown|brings?|nutshell)\b|^(?:what|which)\b.*\b(?:in|ga|stable|graduat\w+|default)\b/;
  return (
    others.length === 0 &&
    asked.role === "at" &&
    !isPatch(asked.version) &&
    !isPrerelease(asked.version) &&
    asks.test(text)
  );
}

/** What has one true answer and no subject. The first that fits is taken. */
const REQUESTS = [
  {
    intent: "skew",
    asks: asksSkew,
    words:
      wordSet(`${MOVING} skew policy supported support supports unsupported compatible compatibility incompatible
      allowed allow allows permitted legal valid safe safely against talk talks talking connect join joining manage
      behind ahead lag trail older newer old new oldest newest minimum maximum far many minors apart gap difference
      mismatch mix mixed stay stays staying leave left keep remain remains stuck sitting within range limit limits
      window problem issue one two three another other rest both together first laptop local ci combination combo
      under versus alright bounds only back`),
    plain: /\b(?:skew|ok|okay|fine|(?:un)?supported|allowed|compatible|safe|too (?:old|new|far))\b/,
  },
  {
    intent: "cves",
    asks: asksOpenCves,
    words:
      wordSet(`cve cves vuln vulns vulnerable vulnerability vulnerabilities exposed exposure security secure
      insecure hole holes issue issues bug bugs problem problems flaw flaws advisory advisories risk risks affect affects
      affected affecting apply applies impact impacts impacted hit hits open outstanding unfixed unpatched fixed fixes
      patched patch missing lack lacks remain remaining left list show give check critical high severe serious severity
      worry against many safe prod production staging stuck sitting carry present exist exists`),
    plain:
      /\b(?:cves|vulns|vulnerabilities)\b(?! (?:about|involving|related))|\b(?:are we|is it) (?:exposed|vulnerable)\b(?! to)/,
  },
  {
    intent: "support",
    asks: asksSupport,
    words:
      wordSet(`eol eos end ends ended ending life end-of-life end-of-support support supports supported supporting
      unsupported maintenance mode maintained security fixes updates patch patches patched next latest left many days
      months time expire expires expired expiry minor minors standard extended lts long-term term retire retires retired
      retirement sunset dead stay keep receive receives receiving lose loses drop drops dropped force forced force-upgrade
      auto auto-upgrade upgraded deadline last day window calendar schedule lifecycle past under stops start starts begin
      begins paying pay charging extra remaining prod production staging list show give official community enter cutoff`),
    plain: /\beol\b|\bend.of.(?:life|support)\b|\b(?:extended|standard|out of) support\b/,
  },
  {
    intent: "readiness",
    asks: asksReadiness,
    words:
      wordSet(`${MOVING} ready readiness prepared block blocks blocking blocker blockers stopping stops holding
      back safe safely`),
  },
  {
    intent: "upgrade",
    asks: asksUpgrade,
    words:
      wordSet(`${MOVING} break breaks breaking breakage bite scary nasty gotcha gotchas watch careful risk risks risky worry
      pitfall pitfalls change changes changed expect aware prepare checklist check steps guide path report runbook
      required action actions needed involved take takes mind attention impact affect affects give show list important
      safe first api apis removed dropped away served`),
    plain: HARM,
  },
  {
    intent: "highlights",
    asks: asksHighlights,
    words:
      wordSet(`new highlight highlights summary summarize summarise overview tldr tl dr headline headlines notable
      biggest big major main key top exciting interesting cool rundown bring brings nutshell short quick brief give show
      features changed changes things items important most ga stable graduated graduates graduating default newly`),
  },
] as const satisfies Request[];

export type RequestIntent = (typeof REQUESTS)[number]["intent"];

/** `isTechnical` tells the words that could be a subject of their own. */
export function requestIn(clues: Clues, isTechnical: (word: string) => boolean): RequestIntent | undefined {
  return REQUESTS.find(({ intent, asks, words, plain }: Request) => {
    if (!asks(clues)) return false;
    const others = unexplained(
      wordsIn(intent === "skew" ? clues.text.replace(PART_WORDS, " ") : clues.text),
      words,
    );
    if (others.length === 0) return true;
    const isPlain = (clues.versions.length > 0 || clues.namesCluster) && plain?.test(clues.text);
    return isPlain && others.length <= MOST_UNEXPLAINED && !others.some(isTechnical);
  })?.intent;
}

const USER = String.raw`(?:we|any(?:thing|one|body)|(?:any of )?(?:our|my) \w+|prod\w*|staging)`;
const ASKS_USAGE = new RegExp(
  [
    String.raw`^\W*(?:who(?: is)?|(?:what|which \w+)(?: is| are)?|(?:where )?(?:do|does|are|is)(?: ${USER})?)(?: (?:in|on)(?: \w+)?| here)? (?:still )?(?:us(?:es?|ing)|(?:rel(?:y|ies|ying)|depend(?:s|ing)?) on)\b`,
    String.raw`^\W*(?:where )?is .{1,60} (?:still )?(?:in use|used (?:anywhere|here|by us))\b`,
  ].join("|"),
);

/** "Who still uses cephfs?", "does prod use the Endpoints API?" */
export const asksUsage = (text: string) => ASKS_USAGE.test(text);
