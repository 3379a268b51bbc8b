import { anyOf } from "../../base/text.js";
import type { Ending } from "../../model/reading.js";
import { type Announcement, HAS_NO_WAY_BACK, IS_TURNED_OFF, plainWords } from "./announcements.js";

const { raw } = String;

export const ADVICE =
  /\b(?:instead|in favou?r of|migrate|replaced (?:by|with)|(?:please|should|must) (?:use|switch)|alternative is)\b|^use\b/i;

const IS_POSTPONED = anyOf(
  raw`^(?:[\w/ -]{1,30}: )?(?:revert|restor|reinstat|re-?add|re-?introduc|defer|postpon|delay)`,
  raw`\b(?:removal|deprecation)\b.{0,120}\b(?:postponed|deferred|delayed|reverted|(?:moved|pushed|changed|updated) (?:back )?(?:from|to))\b`,
  raw`\b(?:mov|push|chang|updat|extend)\w* (?:back )?(?:the )?(?:\w+ ){0,2}(?:removal|deprecation) (?:of|date|version|period)\b`,
  raw`\bno longer (?:marked (?:as )?)?deprecated\b|\bun-?deprecat`,
);

/** What a feature's graduation leaves behind: "it is now always enabled, and the gate will be removed". */
const IS_ALWAYS_ON = /\b(?:locked|(?:unconditionally|always) enabled)\b/i;

/** What the first of these nouns in a sentence says about who is hit. */
const NOUNS: [NonNullable<Ending["what"]>, RegExp][] = [
  ["metric", /\bmetrics?\b|\b[a-z\d]+_[a-z\d]+_[a-z\d_]+/],
  [
    "setting",
    /\b(?:flags?|options?|parameters?|arguments?|variables?|(?:sub-?)?phases?)\b|(?<![\w-])--[a-z]/i,
  ],
  ["field", /\b(?:fields?|annotations?|labels?|taints?)\b/i],
  [
    "component",
    /\b(?:runtimes?|CRI|cgroups?|kernels?|modes?|plugins?|providers?|provisioners?|drivers?|backends?|in-?tree|volume types?)\b(?![ -](?:flag|option|metric|field))/i,
  ],
];

const IS_RENAME = /^(?:[\w -]{1,30}: )?rename[ds]? \S+ to /i;

function nounOf(plain: string): Ending["what"] {
  // In `--cloud-provider` the word is part of a name.
  const words = plain.replace(/(?<=(?<![\w-])--[a-z])[\w-]+|\b\w+(?:-\w+){2,}/g, "");
  // What is renamed "in the plugin's list" is a name, and the plugin stays.
  const isRename = IS_RENAME.test(plain);
  const found = NOUNS.filter(([what]) => !(isRename && what === "component")).map(([what, pattern]) => ({
    what,
    at: words.search(pattern),
  }));
  return found.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at)[0]?.what;
}

/** "Removed support for X and its feature gate" is about X, unless X has only become stable. */
function isAboutGate(plain: string): boolean {
  const gate = plain.search(/\bgates?\b|feature[ -]?(?:gate|flag)/i);
  if (gate < 0) return IS_ALWAYS_ON.test(plain);
  const comesSecond =
    /\b(?:support|plugins?|drivers?|providers?|modes?|flags?)\b|--(?!feature-gates)[a-z]/i.test(
      plain.slice(0, gate),
    );
  return !comesSecond || /\b(?:GA|stable|general(?:ly)? availab\w+|graduated)\b/i.test(plain);
}

function typeOf(opening: string, announced: readonly string[]): Ending["type"] {
  if (IS_POSTPONED.test(opening)) return "postponed";
  if (announced.some((plain) => IS_TURNED_OFF.test(plain) && !HAS_NO_WAY_BACK.test(plain)))
    return "turned-off";
  return announced.every(isAboutGate) ? "gate" : undefined;
}

/** It goes from a preview, did nothing already, or was deprecated before and now only warns. */
const IS_SLIGHT = anyOf(
  raw`\b(?:alpha|experimental|unused|ignored|no-?op|non-functional)\b(?![./]\w)|\bv\d(?:alpha|beta)\d`,
  raw`^(?:[\w -]{1,30}: )?add\w* .{0,20}\bwarning\b`,
);
const REFERS_BACK =
  /^(?:[\w -]{1,30}: )?(?:it|this(?! (?:PR|change|release)\b)|these|they|the (?:\w+ )?(?:flag|field|feature|option) (?:is|was|has|will))\b/i;

const ADDS_SUPPORT = /^(?:[\w -]{1,30}: )?(?:add|introduc|implement)\w* .*\bsupport\b/i;
const ENDS_SUPPORT = /^(?:(?:remov|dropp)ed )?(?:the )?support for /i;

/** After "Added cgroup v2 swap support", "Support for cgroup v1 is removed" speaks of swap alone. */
export const isWithinOpening = (opening: string, sentence: string) =>
  sentence !== opening && ADDS_SUPPORT.test(plainWords(opening)) && ENDS_SUPPORT.test(plainWords(sentence));

/** "In favor of this field", or "the `a` profile" just after the sentence that says what `a` is. */
function leansOn(sentence: string, previous = ""): boolean {
  const plain = plainWords(sentence);
  const name = /^The (`[a-z]+`) /.exec(sentence)?.[1];
  return (
    REFERS_BACK.test(plain) ||
    /\b(?:of|by|with) (?:this|these) (?:new )?(?:flag|field|option|metric)s?\b/.test(plain) ||
    (name !== undefined && previous.includes(name))
  );
}

/** A note that announces nothing may still be labelled as a deprecation, and is read by its first sentence. */
export function endingIn(
  sentences: readonly string[],
  announcements: readonly Announcement[],
): Ending | undefined {
  const prose = sentences.filter((sentence) => /\w/.test(sentence));
  const announced =
    announcements.length > 0 ? announcements.map(({ sentence }) => sentence) : prose.slice(0, 1);
  const [first] = announced;
  if (first === undefined) return undefined;
  const place = prose.indexOf(first);
  const start = leansOn(first, prose[place - 1]) ? Math.max(0, place - 1) : place;
  // What "the following flags:" are stands below.
  const kept = prose.slice(start, /:\W*$/.test(first) ? undefined : place + 1);
  const [opening = ""] = prose;
  const isWithin = start > 0 && isWithinOpening(opening, first);
  if (isWithin) kept.unshift(opening);
  const sentence = kept.join(" ");
  const isPart = announcements.length > 0 && kept.length < prose.length;
  const what = nounOf(plainWords(sentence));
  const isMereRename = !what && IS_RENAME.test(plainWords(first));
  const ending: Ending = {
    sentence: isPart ? sentence : undefined,
    advice:
      isPart && !ADVICE.test(sentence)
        ? prose.slice(place + 1).find((later) => ADVICE.test(later))
        : undefined,
    type: typeOf(plainWords(prose[0] ?? ""), announced.map(plainWords)),
    what,
    isSlight: isWithin || isMereRename || IS_SLIGHT.test(plainWords(first)) || undefined,
  };
  return Object.values(ending).some(Boolean) ? ending : undefined;
}

const PROMOTION =
  /\b(?:graduat|promot)\w*\b.{0,160}?\bto (?:(beta)|GA|stable|general(?:ly)? availab)|\b(?:is|are) now (?:in )?(?:(beta)|GA|stable|generally available)\b(?![./-]\w)/i;

/** The stage to which a note's opening promotes a feature. Metrics have stages too, and are no features. */
export function promotionIn([opening = ""]: readonly string[]): "beta" | "stable" | undefined {
  const plain = plainWords(opening);
  const match = PROMOTION.exec(plain);
  if (
    !match ||
    /\b(?:metrics?|tests?|revert\w*|which|that|since|will|remov\w+)\b|_\w+_/i.test(
      plain.slice(0, match.index + match[0].length),
    )
  )
    return undefined;
  return (match[1] ?? match[2]) ? "beta" : "stable";
}
