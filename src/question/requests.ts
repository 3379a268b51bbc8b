import { PART_WORDS, partsIn } from "./programs.js";
import { strays, wordSet, wordsIn } from "./sentence.js";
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
  /** A wording so plain that a few other words do not make it a different question. */
  unmistakable?: RegExp;
}

const MOST_STRAYS = 3;

const isPlaced = ({ versions, namesCluster, text }: Clues) =>
  versions.length > 0 || namesCluster || /\b(?:we|us|our|my|i|clusters?|prod\w*|staging)\b/.test(text);

const MOVING = `upgrade upgrades upgraded move moving jump jumping bump bumping update updating migrate migrating migration
  hop next minor straight directly plan planning prod production staging dev`;

/** What has one true answer and no subject. The first that fits is taken. */
const REQUESTS = [
  {
    intent: "skew",
    asks({ text, versions, namesCluster }) {
      const parts = partsIn(text).length;
      if (/\bskew\b/.test(text))
        return parts + versions.length > 0 || /\bversion skew|skew policy/.test(text);
      const isMove = versions.length === 2 && versions[0]?.role === "from" && parts < 2;
      if (parts === 0 || isMove) return false;
      const compares =
        /\b(?:behind|ahead|lag|trail|older|newer|old|oldest|newest|compatible|against|talk|join)\b/.test(
          text,
        );
      const isAgainstOne = versions.length > 0 && (compares || /\b(?:which|what) \S+ versions?\b/.test(text));
      return versions.length + Number(namesCluster) >= 2 || isAgainstOne || (compares && parts >= 2);
    },
    words:
      wordSet(`${MOVING} skew policy supported support supports unsupported compatible compatibility incompatible
      allowed allow allows permitted legal valid safe safely against talk talks talking connect join joining manage behind ahead
      lag trail older newer old new oldest newest minimum maximum far many minors apart gap difference mismatch mix mixed stay stays
      staying leave left keep remain remains stuck sitting within range limit limits window problem issue one two three another other
      rest both together first laptop local ci combination combo officially versus alright bounds only back`),
    unmistakable:
      /\bversion skew|skew policy|\bskew\b.{0,20}\b(?:ok|supported|allowed)|\b(?:is (?:that|this|it)|are we) (?:still )?(?:ok|okay|fine|supported|allowed|compatible)\b/,
  },
  {
    intent: "cves",
    asks: (clues) =>
      /\b(?:cves?|vuln\w*|exposed|security (?:holes?|issues?|bugs?|problems?|flaws?|advisor\w+|risks?)|(?:in)?secure)\b/.test(
        clues.text,
      ) &&
      // Those that a release fixed are a list.
      (!/\b(?:fix(?:es|ed)?|patch(?:es|ed)|address(?:es|ed)|resolved?|closed?)\b/.test(clues.text) ||
        /\b(?:not|missing|lack\w*|still|open)\b/.test(clues.text)) &&
      clues.versions.every(({ role }) => role !== "from") &&
      isPlaced(clues),
    words:
      wordSet(`cve cves vuln vulns vulnerable vulnerability vulnerabilities exposed exposure security secure insecure hole holes
      issue issues bug bugs problem problems flaw flaws advisory advisories risk risks affect affects affected affecting apply applies
      impact impacts impacted hit hits open outstanding unfixed unpatched fixed fixes patched patch missing lack lacks remain remaining
      left list show give check critical high severe serious severity worry against many safe prod production staging stuck sitting
      carry present exist exists`),
    unmistakable: /\b(?:which|what|any|open|known) (?:cves|vulnerabilities) (?:\w+ )?(?:affect|apply|open)\b/,
  },
  {
    intent: "support",
    asks: ({ text, versions, namesCluster, namesProvider }) =>
      /\b(?:eol|eos|end.of.(?:\w+ )?(?:life|support)|(?:un)?support(?:ed)?|maint(?:enance|ained)|lts|patches|ends?|expir\w+|retire\w*|sunset|stay|(?:next|latest)\b.{0,12}\bpatch|(?:forced?|auto).?upgrade\w*|how (?:long|much (?:longer|time))|drops?)\b/.test(
        text,
      ) &&
      (versions.length > 0 ||
        namesCluster ||
        namesProvider ||
        /\b(?:versions|minors|releases|eol|life|our clusters?|are we)\b/.test(text)),
    words:
      wordSet(`eol eos end ends ended ending life end-of-life end-of-support support supports supported supporting unsupported
      maintenance mode maintained security fixes updates patch patches patched next latest left many days months time expire expires
      expired expiry minor minors standard extended lts long-term term retire retires retired retirement sunset stay keep receive
      receives receiving lose loses drop drops dropped force forced force-upgrade auto auto-upgrade upgraded deadline last day window
      calendar schedule lifecycle past under stops start starts begin begins paying pay charging extra remaining prod production
      staging list show give official community enter cut cutoff`),
    unmistakable:
      /\beol\b(?! of)|\bend.of.(?:standard |extended )?(?:life|support)\b|\b(?:extended|standard) support\b/,
  },
  {
    intent: "readiness",
    asks: ({ text, versions, namesCluster }) =>
      versions.length <= 1 &&
      (namesCluster || /\b(?:we|us|our|my|i|prod\w*|staging)\b/.test(text)) &&
      /\b(?:ready|readiness|prepared|block\w*|stopping|stops|holding|safe(?:ly)?|can (?:\w+ )?(?:go|move|upgrade|be upgraded))\b/.test(
        text,
      ) &&
      (versions.some(({ role }) => role === "to") || /\b(?:for|upgrad\w+|next|block\w*)\b/.test(text)),
    words: wordSet(
      `${MOVING} ready readiness prepared block blocks blocking blocker blockers stopping stops holding back safe safely`,
    ),
  },
  {
    intent: "upgrade",
    asks({ text, versions, namesCluster }) {
      const isMove = /\b(?:upgrad|mov|jump|bump|updat(?:e|ing)|migrat|go(?:ing)?\b)/.test(text);
      const asksHarm = /\b(?:break\w*|bite|gotchas?|watch|careful|risk\w*|worry|pitfalls?)\b/.test(text);
      if (versions.length === 2) return asksHarm || isMove;
      const isAimed = versions.length === 1 && (versions[0]?.role !== "at" || /\bupgrad/.test(text));
      return (
        (isAimed || namesCluster) &&
        (asksHarm || (isMove && /\b(?:what|anything|how|checklist)\b/.test(text)))
      );
    },
    words:
      wordSet(`${MOVING} break breaks breaking breakage bite gotcha gotchas watch careful risk risks risky worry pitfall pitfalls
      change changes changed expect aware prepare checklist check steps guide path report runbook required action actions needed
      involved take takes mind attention impact affect affects give show list important safe first`),
    unmistakable: /\bwhat (?:\w+ )?breaks?\b.{0,30}\b(?:going|if|when|from)\b(?!.*\b(?:for|in|with)\b)/,
  },
  {
    intent: "highlights",
    asks: ({ text, versions }) =>
      versions.length <= 1 &&
      /\b(?:new|highlights?|summar\w+|overview|tl.?dr|headlines?|notable|biggest|big|major|main|key|top|exciting|interesting|rundown|brings?|nutshell)\b/.test(
        text,
      ) &&
      (versions.length === 1 || /\b(?:what (?:is )?new|whats new|highlights)\b/.test(text)),
    words:
      wordSet(`new highlight highlights summary summarize summarise overview tldr tl dr headline headlines notable biggest big
      major main key top exciting interesting cool rundown bring brings nutshell short quick brief give show features changes things
      items important most`),
  },
] as const satisfies Request[];

export type RequestIntent = (typeof REQUESTS)[number]["intent"];

export function requestIn(clues: Clues): RequestIntent | undefined {
  return REQUESTS.find((request: Request) => {
    if (!request.asks(clues)) return false;
    const text = request.intent === "skew" ? clues.text.replace(PART_WORDS, " ") : clues.text;
    const others = strays(wordsIn(text), request.words);
    return others.length <= (request.unmistakable?.test(clues.text) ? MOST_STRAYS : 0);
  })?.intent;
}

/** "Who still uses cephfs?", "does prod use the Endpoints API?" */
export function asksUsage({ text, namesCluster }: Clues): boolean {
  const users = namesCluster
    ? "(?:we|anything|anyone|\\s)"
    : "(?:we|anything|anyone|anybody|any of (?:our|my) \\w+|our \\w+|prod\\w*|staging)";
  return new RegExp(
    `^\\W*(?:who(?: is)?|(?:what|which \\w+)(?: is| are)?(?: (?:in|on) \\w*)?|(?:where )?(?:do|does|are|is) ${users}(?: (?:in|on) \\w*| here)?) +(?:still +)?(?:us(?:es?|ing)|rel(?:y|ies|ying) on|depend(?:s|ing)? on)\\b|^\\W*(?:where )?is .{1,60} (?:still )?(?:in use|used (?:anywhere|here|by us))\\b`,
  ).test(text);
}

/** Whether a feature can be had, as opposed to how it behaves. */
export const ASKS_AVAILABILITY =
  /\b(?:(?:can|could|may) (?:we|i|you|one)\b|able to|possible|available|availability|usable|ga\b|stable|beta|alpha|graduat|by default|out of the box|(?:feature.?)?(?:gates?|flags?) (?:for|do|to|is|needed|enables?|controls?)|(?:need|which|what|behind|without) (?:an? |any )?(?:feature.?)?(?:gate|flag)|(?:do|to|must|should) (?:i |we )?(?:enable|turn on|switch on)|prod(?:uction)?.ready|ready for prod|what stage|(?:is|are)\b.{1,80}\b(?:supported|enabled)|does\b.{0,30}\b(?:support|have)|(?:which|what|minimum) version|since when)/;
