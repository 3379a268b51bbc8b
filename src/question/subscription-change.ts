import { z } from "zod";
import { unique } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import { splitFollowed } from "../model/followed.js";
import type { Program } from "../model/programs.js";
import { resolveSig } from "../model/sigs.js";
import { minorOf } from "../model/versions.js";
import { ofType, type Token, textOf } from "./lexer.js";
import { PROGRAM_WORDS, partsIn } from "./programs.js";
import { sigTokensIn } from "./scoping.js";
import { mentionsIn } from "./versions.js";

const names = z.array(z.string()).default([]);
const target = z.object({
  topic: z.enum(["digest", "deprecations", "security", "regressions", "feature"]),
  feature: z.string().optional(),
  sig: z.string().optional(),
});

/** What a sentence asks of a channel's subscriptions. An option that is absent stays as it is. */
export const SUBSCRIPTION_CHANGE = z.object({
  targets: z.array(target).default([]),
  /** Those after "instead of", "but keep" and the like, to which the opposite is to be done. */
  excepted: z.array(target).default([]),
  /** What it calls them all, where it names none. */
  form: z.enum(["digests", "alerts", "all"]).optional(),
  period: z.enum(["daily", "weekly", "immediately"]).optional(),
  time: z.string().optional(),
  zone: z.string().optional(),
  weekday: z.number().optional(),
  minors: names,
  kinds: names,
  prereleases: z.enum(["with", "without"]).optional(),
  mine: z.boolean().optional(),
  /** It wants its targets and nothing else. */
  only: z.boolean().optional(),
  /** It asks to stop for a while. */
  pauses: z.boolean().optional(),
});

export type SubscriptionChange = z.infer<typeof SUBSCRIPTION_CHANGE>;

type Target = SubscriptionChange["targets"][number];

const TOPICS: [RegExp, Target["topic"]][] = [
  [/^(?:deprecat\w*|removed|removals?|breaking|breaks?|away|sunset\w*|dropped|retired)$/, "deprecations"],
  [/^(?:security(?: \w+)?|cves?|vuln\w*|advisor\w+)$/, "security"],
  [/^regressions?(?: \w+)?$/, "regressions"],
];
const SIG_OF_PROGRAM: Partial<Record<Program | "control-plane", string>> = {
  kubectl: "cli",
  kubelet: "node",
  kubeadm: "cluster-lifecycle",
  "kube-proxy": "network",
  "kube-scheduler": "scheduling",
  "kube-apiserver": "api-machinery",
};
const EXCEPT =
  /\b(?:instead of|rather than|in place of|except|apart from|other than|(?:but |and |just |only )?(?:keep|leave)(?! (?:us|me|this|the channel|an eye|track|up|tabs))|but not|and not|not|(?:and|but) (?:drop|stop|unsubscribe|remove|cancel))\b/g;
const SWITCH = /\b(?:(?:switch|move|change)\b.* from|replace|swap)\b(.*)\b(?:to|with|for)\b/;
const IMMEDIATELY =
  /\b(?:immediately|right away|instantly|real.?time|as (?:soon as|they|it|releases|things)|straight away|no schedule)\b/;
/** The button shows the zone that was taken, so an abbreviation may stand for its commonest one. */
const ZONES: [RegExp, string][] = [
  [/\b(?:ces?t|central european|german|germany)\b/, "Europe/Berlin"],
  [/\b(?:bst|uk|british)\b/, "Europe/London"],
  [/\b(?:e[sd]?t|eastern|nyc|east coast)\b/, "America/New_York"],
  [/\b(?:c[sd]?t|central)\b/, "America/Chicago"],
  [/\b(?:p[sd]?t|pacific|san francisco|west coast)\b/, "America/Los_Angeles"],
  [/\b(?:ist|india|indian|kolkata|bangalore|mumbai|delhi)\b/, "Asia/Kolkata"],
  [/\b(?:jst|japan)\b/, "Asia/Tokyo"],
  [/\bae[sd]t\b/, "Australia/Sydney"],
];

/** The features that a sentence names by a gate or a KEP's title, and the tokens that name them. */
export function featuresIn(catalog: Catalog, tokens: readonly Token[]): { names: string[]; tokens: Token[] } {
  const isOtherTerm = (phrase: string) => tokens.some(({ type, word }) => type !== "word" && word === phrase);
  const { names, rest } = splitFollowed(
    catalog,
    tokens.map(({ word }) => word),
    (phrase) => !isOtherTerm(phrase),
  );
  return { names, tokens: tokens.filter(({ word }) => !rest.includes(word)) };
}

/** A SIG narrows deprecations unless a comma or "and" sets it apart, as in the command, and "only" does not tie it back. */
function targetsIn(catalog: Catalog, tokens: readonly Token[]): Target[] {
  // "Tell us when NodeSwap is deprecated" is about the feature alone. Beside a SIG, a name is only a reason.
  const { names } = featuresIn(catalog, tokens);
  if (names.length > 0 && sigTokensIn(tokens).length === 0)
    return names.map((feature) => ({ topic: "feature", feature }));
  const sigTokens = sigTokensIn(tokens);
  const sigOf = (token: Token) =>
    sigTokens.find((sig) => sig === token)?.value ??
    resolveSig(
      catalog,
      SIG_OF_PROGRAM[partsIn(token.word, PROGRAM_WORDS)[0]?.name ?? "control-plane"] ?? "-",
    );
  const topicOf = (token: Token) =>
    sigOf(token) ? undefined : TOPICS.find(([words]) => words.test(token.word))?.[1];
  const sigs = unique(tokens.flatMap((token) => sigOf(token) ?? []));
  const topics = unique(tokens.flatMap((token) => topicOf(token) ?? []));
  const shape = tokens
    .map((token) =>
      sigOf(token)
        ? "s"
        : topicOf(token)
          ? "t"
          : /^(?:,|and|plus|also|&|\+)$/.test(token.word)
            ? ","
            : /^(?:only|just|limited|specifically)$/.test(token.word)
              ? "n"
              : "",
    )
    .join("");
  const isJoined = /sn*t|t(?:,*n+)?s|t,s+n/.test(shape);
  return [
    ...(isJoined ? [] : sigs.map((sig): Target => ({ topic: "digest", sig }))),
    ...topics.flatMap((topic): Target[] =>
      topic === "deprecations" && isJoined ? sigs.map((sig) => ({ topic, sig })) : [{ topic }],
    ),
  ];
}

function zoneIn(text: string): string | undefined {
  const cityOf = (zone: string) =>
    ` ${zone
      .slice(zone.lastIndexOf("/") + 1)
      .replaceAll("_", " ")
      .toLowerCase()} `;
  return (
    ZONES.find(([words]) => words.test(text))?.[1] ??
    Intl.supportedValuesOf("timeZone").find((zone) => ` ${text} `.includes(cityOf(zone)))
  );
}

function timeIn(tokens: readonly Token[], text: string): string | undefined {
  const [given] = ofType(tokens, "time");
  const isLate = /\b(?:evenings?|afternoons?|nights?|end of (?:the )?day|eod)\b/.test(text);
  if (!given)
    return /\b(?:noon|midday|lunch\w*)\b/.test(text)
      ? "12:00"
      : /\bmidnight\b/.test(text)
        ? "00:00"
        : isLate
          ? "17:00"
          : undefined;
  const hour = Number.parseInt(given.value, 10);
  return isLate && hour < 12 && !/am$/.test(given.word) ? `${hour + 12}${given.value.slice(2)}` : given.value;
}

/** An earlier change with what a follow-up adds to it. Undefined if it adds nothing. */
export function amended(
  earlier: SubscriptionChange,
  given: SubscriptionChange,
  keepsOptions: boolean,
): SubscriptionChange | undefined {
  const said = Object.entries(given).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
  const isOfOthers = (given.targets.length > 0 || given.form === "all") && !keepsOptions;
  return said.length === 0 ? undefined : isOfOthers ? given : { ...earlier, ...Object.fromEntries(said) };
}

export function subscriptionChangeIn(
  catalog: Catalog,
  tokens: readonly Token[],
  keps: readonly number[],
): SubscriptionChange {
  const text = textOf(tokens);
  const startOf = (token: Token) =>
    textOf(tokens.slice(0, tokens.indexOf(token) + 1)).length - token.word.length;
  const between = (start: number, end: number) =>
    tokens.filter((token) => startOf(token) >= start && startOf(token) < end);
  const switched = SWITCH.exec(text);
  // A "not" that opens the message is its verb: "we do not want node".
  const exception = [...text.matchAll(EXCEPT)].find(
    ({ index }) =>
      /\b(?:all|everything)\b/.test(text.slice(0, index)) || targetsIn(catalog, between(0, index)).length > 0,
  );
  const left = switched
    ? between(switched.index, switched.index + switched[0].length)
    : between(exception?.index ?? text.length, text.length);
  const targets = targetsIn(
    catalog,
    tokens.filter((token) => !left.includes(token)),
  );
  const isExcepting = targets.length > 0 || !switched;

  const period = ofType(tokens, "period").find((token) => !left.includes(token))?.value;
  const weekday = ofType(tokens, "weekday").at(-1)?.value;
  const time = timeIn(tokens, text);
  const isDaily =
    !weekday &&
    /\b(?:(?:every|each) (?:morning|evening|afternoon|night|weekday)|mornings|nightly)\b/.test(text);
  return {
    targets:
      keps.length > 0
        ? keps.map((kep) => ({ topic: "feature", feature: `KEP-${kep}` }))
        : isExcepting
          ? targets
          : targetsIn(catalog, left),
    excepted: isExcepting ? targetsIn(catalog, left) : [],
    form: /\b(?:everything|all (?:the )?(?:sigs|subscriptions|of it))\b/.test(text)
      ? "all"
      : /\b(?:digests?|summar\w+|roundups?)\b/.test(text)
        ? "digests"
        : /\balerts\b/.test(text)
          ? "alerts"
          : undefined,
    period:
      period ??
      (isDaily ? "daily" : weekday ? "weekly" : !time && IMMEDIATELY.test(text) ? "immediately" : undefined),
    time,
    weekday,
    zone:
      ofType(tokens, "zone")[0]?.value ??
      (time || /\b(?:time|timezone|zone)\b/.test(text) ? zoneIn(text) : undefined),
    minors: mentionsIn(tokens).flatMap(({ range: { from, to }, versions }) =>
      !from
        ? []
        : !to || (versions[0]?.role === "from" && from === to)
          ? `${minorOf(from)}+`
          : unique([from, to].map(minorOf)).join("-"),
    ),
    kinds: unique(
      ofType(
        tokens.filter((token) => !left.includes(token)),
        "kind",
      ).flatMap(({ value, word }) =>
        ["bug", "feature", "api-change"].includes(value) && word !== "fix" ? value : [],
      ),
    ),
    prereleases: /\b(?:pre.?releases?|rcs?|release candidates?|alphas|betas)\b/.test(text)
      ? /\b(?:no|not|without|skip|exclude|stop)\b/.test(text)
        ? "without"
        : "with"
      : undefined,
    only: /\b(?:(?:only|just) (?:want|need|care)|(?:want|need) only|nothing (?:but|else))\b/.test(text),
    pauses:
      /\b(?:pause|snooze|until|temporarily|for (?:a|the|two|\d+) (?:while|bit|days?|weeks?|months?|holidays))\b/.test(
        text,
      ),
    mine: /\b(?:mine|ours|we (?:actually |really )?(?:use|run|depend)|(?:affects?|affecting|touch\w*|impacts?|relevant to|hits?) (?:us|our|prod))\b/.test(
      text,
    ),
  };
}
