import { namesIn } from "./names.js";

/** The noun phrase that a verb is about, and the rest of the sentence after the verb's object. */
export interface Phrase {
  words: string;
  following: string;
}

const VERBS = {
  removal:
    /\b(?:remov|drop|renam|delet|replac|retir)\w*(?: of\b)?|\bno longer\b|\bunsupported\b|(?<=\bnow a )no-?op\b/i,
  deprecation: /\b(?:deprecat|remov)\w*(?: of\b|(?<=ion) for\b)?/i,
  restoration: /\b(?:restor|reinstat|re-?add|re-?introduc)\w*|\b(?:removal of|(?:added|brought|put) back)\b/i,
};
const PASSIVE = /\b(?:is|are|was|were|be|been|being|as|can|will)(?: \w+){0,2} $/i;
/** In "X no longer supports Y" it is Y that goes. */
const LOSES =
  /^no longer (?:supports?|accepts?|serves?|publish(?:es)?|ships?|ha(?:s|ve)|uses?|sets?|adds?)\b/i;
/** From here on a sentence names the replacement, the place or the reason. */
const END_OF_OBJECT =
  /\b(?:use|using|instead|favou?r|please|migrate|replace\w*|from|since|because|which|that|when|if|to|with|by|in|and (?:add|introduc|ma[kd]e|chang|updat)\w*)\b(?!-)|[;(→]|[-=]>/i;
const END_OF_NEW_NAME = / (?:for|to|into|as|that|which|when|if|with|in|by|from|and (?:deprecat|remov)\w+) /;
/** What can follow a verb whose subject is the thing that goes: "`--a` flag deprecated as of 1.20". */
const NO_OBJECT = /^\W*(?:$|(?:it|them|and|as|for|on|but|\w+ly)\b)/i;
const LEAD_IN = /^[\w ./-]{1,30}: /;

/** The name stays, and only something about it comes or goes. */
const PART_OF_NAME =
  /\b(?:values?|usage|use of|cleanup of|labels?|dimensions?|defaults?|shorthand|manifests?|warnings?|behaviou?r of)\b(?!-)/i;
/** An installer that starts or stops passing a flag says nothing of the program that takes it. */
const IN_A_FILE = /^ ?(?:from|to|in) (?:the )?(?:\S+ ){0,3}?(?:manifests?|template|file)\b(?!-)/i;
/** Of `--mode=auto` only the value is meant, and `--keep-*` is not a name. In `--size=SIZE` the flag is. */
const ONE_USE = /^(?:=(?![A-Z]+\b|\{)|-\W| file\b)/;

/** A type's name after a preposition is the place: "the `A` struct in `B`". "Support for `A`" is about `A`. */
const PLACED =
  /(?<!\b(?:support|versions?|deprecation|removal|gates?|providers?)) (?:of|in|for|by|from|via|to|on|as|between) [^,:]*$/i;
/** A type's name before one of these is the owner: `A.b`, "`A` topology field", "`A` condition `B`". */
const OWNER =
  /^(?:\.\w|'s |(?: \S+){0,2} annotations?\b| metadata\.|(?: (?!and |or |alpha |beta )\S+){1,2} (?:field|path)s?\b| (?:spec\b|field [A-Z]|condition [A-Z]))/;

/** Names are masked so that the `remove` in `--remove-taints` is not taken for a verb. */
const masked = (plain: string) =>
  namesIn(plain).reduce((text, name) => text.replace(name, "X".repeat(name.length)), plain);

/** Whether a sentence or phrase starts with a part of something: "the `code` label of these metrics". */
export function isAboutAPart(plain: string): boolean {
  const [nounPhrase = ""] = masked(plain).split(/ (?:is|are|was|were|has|have) /, 1);
  return PART_OF_NAME.test(nounPhrase);
}

/** The names that a noun phrase is about, as opposed to those that own or place the thing. */
function headsIn({ words: phrase, following }: Phrase): string[] {
  return namesIn(phrase).filter((name) => {
    const start = phrase.indexOf(name);
    const rest = phrase.slice(start + name.length);
    if (ONE_USE.test(rest)) return false;
    if (name.startsWith("--")) return !IN_A_FILE.test(following);
    return !/^[A-Z]/.test(name) || !(PLACED.test(phrase.slice(0, start)) || OWNER.test(rest));
  });
}

export const headsOf = (phrase: Phrase) => (isAboutAPart(phrase.words) ? [] : headsIn(phrase));

/** What a deprecation or removal is about, as opposed to its replacement. */
export function affectedPhrase(plain: string, type: keyof typeof VERBS): Phrase {
  const words = masked(plain);
  const verb = VERBS[type].exec(words);
  if (!verb) return { words: "", following: "" };
  const start = verb.index + verb[0].length;
  const end = start + `${words.slice(start)};`.search(END_OF_OBJECT);
  const [before, object] = [words.slice(0, verb.index), words.slice(start, end)];

  const isPassive = PASSIVE.test(before) && !LOSES.test(words.slice(verb.index));
  // "The following flags are removed along with X: --a, --b" names them last.
  if (isPassive && /\bthe following\b/i.test(before) && !before.includes("XXX"))
    return { words: namesIn(plain.slice(start)).join(", "), following: "" };
  // So does "Deprecated these flags, which do nothing: --a, --b".
  const list = words.slice(end).search(/: X{3,}, X/);
  const noun = isPassive ? before : object;
  if (list >= 0 && /\b(?:flags|metrics)\b/.test(noun) && !noun.includes("XXX") && !isAboutAPart(noun))
    return { words: plain.slice(end + list), following: "" };
  // So does "These flags have been removed `--a`", but "`A` has been renamed `B`" does not.
  const isListed = object.startsWith(":") || (object.startsWith(" XX") && !/^renam/i.test(verb[0]));
  const hasObject = object.includes("XXX") ? !isPassive || isListed : !isPassive && !NO_OBJECT.test(object);
  // In "…, given that dockershim was removed" the verb has a subject of its own.
  const subjectStart = Math.max(0, before.search(/\b(?:given|because)\b|(?<=\buse \S+), (?:as|since) /i));
  const phrase = hasObject
    ? plain.slice(start, end)
    : plain.slice(subjectStart, verb.index).replace(LEAD_IN, "");
  return { words: phrase.trim(), following: plain.slice(end) };
}

/** "Adds `--b` for those who set `--a`" introduces the first name alone. */
export function introducedNames(clause: string): string[] {
  const end = `${clause} to `.search(END_OF_NEW_NAME);
  const phrase = clause.slice(0, end);
  // Past the first name and its noun, a sentence tells what the new thing does.
  const opening = /^.*?X{3,}[^\s,]*(?: \w+)?/.exec(masked(phrase))?.[0] ?? "";
  return isAboutAPart(opening) ? [] : headsIn({ words: phrase, following: clause.slice(end) });
}
