import { sentencesOf } from "../../base/sentences.js";
import { anyOf } from "../../base/text.js";
import { plainWords } from "./announcements.js";

const { raw } = String;

/** A sign that authors put on what can hurt. */
export const WARNING_SIGN = /[⚠🛑🚨⛔💥]\uFE0F?|:(?:warning|stop_sign|rotating_light|no_entry|boom):/u;

/** `[!WARNING]`, and what site generators have for it. */
const CALLOUT = /(?:\[!|^:::|^!!! |\{\{[<%] ?)(?:warning|caution|important|danger)\b/im;
const SHOUTED = /(?<!\b(?:NO|NON|NOT)[- ])\b(?:BREAKING|ACTION REQUIRED)\b/;
const LABEL = new RegExp(
  [
    raw`(?:^|[*_[(]|[.:] )(?:potentially )?(?:breaking(?: changes?)?|action required)(?:[:!\])*_]| [-–—:]|$)`,
    raw`^[> *_]{0,6}(?:warning|important|caution|attention|(?:upgrade|update|migration) note)(?: notes?| notice)?(?: \d+)?(?:[:!]|\*\*)`,
  ].join("|"),
  "im",
);

const UPGRADE = raw`(?:before|prior to) (?:you )?(?:upgrad|updating to)`;
const NEWER = raw`(?:Kubernetes|k8s) (?:version |at least |>= ?|≥ ?)?v?\d+\.\d`;
const DEMANDS = anyOf(
  raw`(?:^|\b(?:is|are|be|ha(?:s|ve)|undergone|contains?|includes?|introduces?|brings?|makes?) )(?:an?|some|several|a few|a number of|two) (?:\w+ |backwards?-)?(?:breaking|incompatible) changes?\b(?<!\b(?:not|no|would|if)\b.{0,60})`,
  raw`\b(?:may|might|can|will) break existing\b`,
  raw`^${UPGRADE}|\b(?:back ?up|make sure|ensure|please|must|should|need to|have to)\b.{0,200}\b${UPGRADE}`,
  raw`\b(?:you|users|operators) (?:will |now )?(?:must|need to|have to) (?:\w+ly |first |now )?(?:update|upgrade|migrate|re-?create|re-?apply|switch|rename)\b`,
  raw`(?:^|, )(?:first )?(?:set|run|delete|apply|update|migrate|remove|disable) .{0,200}\b${UPGRADE}`,
  raw`^after (?:you )?upgrad\w+[^,]{0,40}, (?:please |run |delete |restart |(?:you|users) (?:must|should|need))`,
  raw`\b(?:recommend skipping|please skip) this (?:\w+ )?(?:release|version)\b`,
  raw`\b(?:do not|don't) (?:upgrade to|use this (?:release|version))\b`,
  raw`\bminimum (?:\w+ ){0,2}(?:Kubernetes|k8s) (?:\w+ )?version\b|\b(?:supports? only|only supports?) ${NEWER}`,
  raw`\b${NEWER}\S* (?:or \w+ )?is (?:now )?required\b|\b(?:needs|requires?) (?:at least )?${NEWER}`,
);
/** What a repair or an optional feature asks for, it does not ask of all who upgrade. */
const OPTIONAL = /^(?:[\w/ -]{1,30}: )?(?:fix|add|introduce|support for|new|allow|document|test)/i;

/** Whether a note's own marks or words say that an upgrade needs care. */
export function warns(markdown: string): boolean {
  const prose = markdown.replace(/```[\s\S]*?```|`[^`\n]*`/g, "code");
  if ([WARNING_SIGN, CALLOUT, SHOUTED, LABEL].some((mark) => mark.test(prose))) return true;
  return sentencesOf(prose.replaceAll("**", ""))
    .map(plainWords)
    .some((sentence) => !OPTIONAL.test(sentence) && DEMANDS.test(sentence.replace(/\([^()]*\)/g, "")));
}

/** Ids of the advisory databases beside CVE, which need not have a CVE to go with them. */
export const ADVISORY_ID = /\b(?:GHSA(?:-[a-z\d]{4}){3}|(?:RUSTSEC|PYSEC|GO)-20\d\d-\d{2,6})\b/i;

const SECURITY_FIX =
  /(?<!\bno )\bsecurity (?:fix(?:es)?|patch(?:es)?|updates?|release|vulnerabilit(?:y|ies))\b|\[security\]|\b(?:fix|address|patch|resolv|mitigat)\w* (?:\S+ ){0,5}\[?(?:vulnerabilit(?:y|ies)|CVEs?|security (?:issues?|advisor(?:y|ies)))\b(?! (?:scan|report|check))|\b(?:updat|bump|upgrad)\w* .{1,80} for (?:\w+ )?CVEs?\b(?! scan)/i;

const ID = raw`\[?(?:CVE-[\d-]+|GHSA-[\w-]+)\]?(?:\([^()\s]*\))?`;
const EARLIER_FIX = new RegExp(
  raw`\b(?:(?:introduced|caused|added|broken|regress(?:ion|ed)) (?:in|by|from|with|as part of)|follow-?up (?:to|for|of)) (?:the |our |an? )?(?:\w+ ){0,2}?` +
    raw`(?:${ID} (?:\w+ )?(?:fix|mitigation|patch)\w*|(?:fix|mitigation|patch)\w* (?:for|of|to) ${ID}|security (?:fix|patch)\w*)`,
  "gi",
);

/** A follow-up that repairs the side effects of an earlier security fix is not a security fix itself. */
export const withoutEarlierFixes = (markdown: string) =>
  markdown.replace(/\s+/g, " ").replace(EARLIER_FIX, "");

export const fixesSecurity = (markdown: string) =>
  [ADVISORY_ID, SECURITY_FIX].some((sign) => sign.test(markdown) && sign.test(withoutEarlierFixes(markdown)));
