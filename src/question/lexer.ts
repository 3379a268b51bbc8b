import { IANAZone } from "luxon";
import { type Catalog, minorsOf } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { resolveKind } from "../model/kinds.js";
import { PROVIDERS, type Provider } from "../model/provider.js";
import { resolveSig } from "../model/sigs.js";
import { minorOf, readVersion } from "../model/versions.js";

type Meaning =
  | { type: "word" | "mark" }
  /** `value` is a minor or a release. `isOnward` is the plus of `1.33+`. */
  | { type: "version"; value: string; isOnward?: boolean }
  | { type: "cluster"; value: Cluster }
  | { type: "provider"; value: Provider }
  /** A time is `HH:MM`, and a date is as typed. */
  | { type: "sig" | "kind" | "time" | "zone" | "date"; value: string }
  | { type: "period"; value: "daily" | "weekly" }
  /** 1 is Monday. */
  | { type: "weekday"; value: number };

/** A word, or the few that name one thing. `text` is as typed, and `word` in lower case. */
export type Token = Meaning & { text: string; word: string };

export type TokenOf<Type extends Token["type"]> = Token & { type: Type };

const VERSION_JOINT = /(?<=\d\.\d{1,4}) ?(?:-?>|→|–|—|\.{2,3}|-) ?(?=v?\d+\.\d)/gi;
const PIECE = /[<>]=?|[,;?=]|[^\s,;?=<>()[\]{}|"“”`•→]+/g;
const MARK = /^(?:[<>]=?|[,;?=.:!])$/;
/** Quotes, Slack's bold and italics, and the end of a sentence. */
const WRAPPED = /^['‘*_~]{0,3}(.+?)['’*_~]{0,3}([.:!]{0,4})$/;
const PROVIDER = /^(?:(?:amazon|aws|google|azure) )?(eks|gke|aks)$/;
const PERIOD =
  /^(?:(daily|(?:every|each|once a|once per|per) day)|weekly|(?:every|each|once a|once per|per) week)$/;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)(?:s|rs?|(?:|s|nes|rs|ur)days?)?$/;
const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/** Where a project has an area of such a name, that is meant, and the kind is `build changes`. */
const AREAS_TOO = /^(?:tests?|builds?|perf|performance|design)$/;
/** Most likely a cluster, though nobody has registered it. */
export const CLUSTER_LIKE =
  /^(?:[\w-]+-)?(?:prod|production|pre-?prod|staging|stg|dev|qa|uat|sandbox)(?:[-_\d][\w-]*)?$|^(?:test|stage)[-_\d][\w-]*$/;
const MOST_WORDS_IN_A_NAME = 4;

/** The words and punctuation marks of a message, as typed. */
export function splitWords(text: string): string[] {
  const pieces = text
    .replace(VERSION_JOINT, " to ")
    .replace(/\b(pre|post)-(?=v?\d)/gi, "$1- ")
    .match(PIECE);
  return (pieces ?? []).flatMap((piece) => {
    const [, word = piece, end = ""] = WRAPPED.exec(piece) ?? [];
    return end ? [word, end.charAt(0)] : word;
  });
}

/** Commands and questions are both read from these tokens. `respell` may put a typo right. */
export function lex(
  catalog: Catalog,
  text: string,
  clusters: readonly Cluster[] = [],
  respell = (word: string) => word,
): Token[] {
  const typed = splitWords(text);
  const words = typed.map((word) => respell(word.toLowerCase()));
  const tokens: Token[] = [];
  for (let start = 0; start < words.length; ) {
    let end = start + 1;
    const isWord = (at: number) => at < words.length && !MARK.test(words[at] as string);
    while (end - start < MOST_WORDS_IN_A_NAME && isWord(start) && isWord(end)) end++;
    const meaningTo = (end: number) => {
      const phrase = (end - start === 1 ? typed : words).slice(start, end).join(" ");
      const cluster = clusters.find(({ name }) => name.toLowerCase() === phrase.toLowerCase());
      return cluster
        ? { type: "cluster" as const, value: cluster }
        : meaningOf(catalog, words.slice(start, end).join(" "), tokens.at(-1));
    };
    while (end > start + 1 && !meaningTo(end)) end--;
    const [text, word] = [typed, words].map((all) => all.slice(start, end).join(" ")) as [string, string];
    tokens.push({ ...(meaningTo(end) ?? { type: "word" }), text, word });
    start = end;
  }
  return tokens;
}

function meaningOf(catalog: Catalog, phrase: string, before?: Token): Meaning | undefined {
  if (MARK.test(phrase)) return { type: "mark" };
  if (/\d/.test(phrase)) {
    const exact = phrase.replace(/^v/, "");
    const version = catalog.releases.has(exact) ? exact : readVersion(phrase);
    if (version) return { type: "version", value: version, isOnward: phrase.endsWith("+") };
    if (/^\d+[-/.]\d+[-/.]\d+$/.test(phrase)) return { type: "date", value: phrase };
    const time = readTime(phrase);
    // "Staging is at 1.30" gives a version, and "daily at 1.30" a time.
    const mayBeVersion = /^at \d+\.\d+$/.test(phrase) && minorsOf(catalog).has(minorOf(phrase.slice(3)));
    if (time && (!mayBeVersion || before?.type === "period" || before?.type === "weekday"))
      return { type: "time", value: time };
  }
  const provider = PROVIDERS.find((name) => name === PROVIDER.exec(phrase)?.[1]);
  if (provider) return { type: "provider", value: provider };
  const period = PERIOD.exec(phrase.replaceAll("-", " "));
  if (period) return { type: "period", value: period[1] ? "daily" : "weekly" };
  const weekday = WEEKDAYS.indexOf(WEEKDAY.exec(phrase)?.[1] ?? "");
  if (weekday >= 0) return { type: "weekday", value: weekday + 1 };
  // A flag such as `--cloud-provider` is made of a SIG's words.
  if (/(?:^| )(?:-|[^\p{L}\d]+(?: |$))/u.test(phrase)) return undefined;
  const [kind, sig] = [resolveKind(phrase), resolveSig(catalog, phrase)];
  if (kind && !(sig && AREAS_TOO.test(phrase))) return { type: "kind", value: kind };
  if (sig) return { type: "sig", value: sig };
  // Abbreviations such as IST and CST name several zones, so only full names count.
  if (
    /^(?:utc|gmt|(?:a[fmnrstu][a-z]+|europe|etc|indian|pacific|us|canada|brazil|mexico|chile)\/\S+)$/.test(
      phrase,
    ) &&
    IANAZone.isValidZone(phrase)
  )
    return {
      type: "zone",
      value: new Intl.DateTimeFormat("en", { timeZone: phrase }).resolvedOptions().timeZone,
    };
  return undefined;
}

/** `09:00`, `9:30 pm`, `9am`, `at 9` and `at 9.30`, as `HH:MM`. */
function readTime(text: string): string | undefined {
  const [, at, hours, minutes, half] =
    /^(at )?(\d{1,2})(?:(?::|(?<=^at \d\d?)\.)(\d\d))? ?(am|pm)?$/.exec(text) ?? [];
  if (hours === undefined || !(at || minutes || half)) return undefined;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours);
  return `${String(hour).padStart(2, "0")}:${minutes ?? "00"}`;
}

export const ofType = <Type extends Token["type"]>(tokens: readonly Token[], type: Type) =>
  tokens.filter((token): token is TokenOf<Type> => token.type === type);

/** The tokens as one lower-case text. */
export const textOf = (tokens: readonly Token[]) => tokens.map(({ word }) => word).join(" ");
