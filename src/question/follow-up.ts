import type { Catalog } from "../model/catalog.js";
import { shifted } from "../model/minors.js";
import { ownVersionIn } from "./addon.js";
import { classifier } from "./classifier.js";
import { unknownTokens } from "./intents.js";
import { ofType, textOf } from "./lexer.js";
import type { Message } from "./message.js";
import { type Intent, LISTS, type Question, questionFrom, refined } from "./question.js";
import { aboutEntries, aboutSubject, placeIn } from "./referent.js";
import { isUnlimited, type VersionRange } from "./scope.js";
import { wordsIn } from "./sentence.js";
import { amended } from "./subscription-change.js";
import type { AskedVersion } from "./versions.js";

const CONTINUES =
  /^(?:(?:and|but|ok|okay|so|hmm|thanks|cool) (?:, )?)*(?:(?:what|how) about|and|also|only|just|same)\b/;
const REFERS_BACK = /\b(?:it|its|that|this|they|them|those|these|there|ones?)\b/;
const ASKS_OF_IT =
  /^(?:\w+ ){0,3}(?:is|are|was|were|do|does|did|will|has|have|can) (?:(?:i|we) \w+ )?(?:it|that|they|them|those|these)\b/;
const WIDENS = /^(?:and|also|only|just)\b|\b(?:too|as well|only)\b/;
const NARROWS = /\b(?:in|on|for|with|without|when|if|since|before|after|only|just|any)\b/;
const EARLIER =
  /\b(?:(?:one|release|version|minor) (?:before|earlier|prior)|(?:previous|prior|earlier) (?:one|release|version|minor)|before that)\b/;
const LATER =
  /\b(?:(?:one|release|version|minor) (?:after|later)|(?:next|following) (?:one|release|version|minor)|after that)\b/;
const UNDOES = /\b(?:undo|scratch|revert|reverse)\b/;
const ENDS = /\b(?:cancel|remove|delete|drop|stop|kill|rid|off)\b/;
const MOST_WORDS = 3;

const OF_SUBJECTS: Intent[] = ["search", "availability", "timeline", "usage", "backport"];
const OF_SUBSCRIPTIONS: Intent[] = ["subscribe", "unsubscribe", "subscriptions"];
const OF_FLEETS: Intent[] = ["blockers", "progress", "plan-changes"];
const OF_VERSIONS: Intent[] = [
  "cves",
  "support",
  "release",
  "upgrade",
  "readiness",
  "blockers",
  "progress",
  "plan-changes",
  "skew",
  "set-cluster",
  ...LISTS,
];

const newer = <Item>(given: Item[], earlier: Item[]) => (given.length > 0 ? given : earlier);

/**
 * What a message asks after `previous`. A follow-up ("and in 1.30?", "is it GA?") replaces the parts that it gives
 * anew and keeps the rest. Undefined for a message that stands alone.
 */
export function followUp(catalog: Catalog, message: Message, previous: Question): Question | undefined {
  const [part, alone] = [questionFrom(catalog, message, "follow-up"), questionFrom(catalog, message)];
  if (part.prs.length + part.keps.length + part.cves.length > 0) return undefined;
  // Under a list, "and storage too" widens the list and subscribes to nothing.
  const widensList =
    LISTS.includes(previous.intent) &&
    alone.intent === "subscribe" &&
    part.tokens.length <= MOST_WORDS + 2 &&
    WIDENS.test(textOf(part.tokens)) &&
    unknownTokens(classifier(), "follow-up", part.tokens).length === 0;
  const isFollowUp = message.intents[0] === "follow-up" || widensList;
  // "What about keda 2.19?" also reads like a question of its own.
  const swapsAddon = part.addon !== undefined && CONTINUES.test(textOf(part.tokens));
  const ofAddon = { ...part, topic: part.addon ? "" : part.topic };
  const swapsRelease = CONTINUES.test(textOf(part.tokens)) && ownVersionIn(previous, part) !== undefined;
  if (previous.addon && leansOnPrevious(ofAddon, alone, isFollowUp || swapsAddon || swapsRelease))
    return aboutAddon(previous, part, alone);
  if (OF_SUBSCRIPTIONS.includes(previous.intent))
    return changedAgain(previous, part, isFollowUp ? undefined : alone.intent);
  if (
    ![...OF_SUBJECTS, ...OF_VERSIONS].includes(previous.intent) ||
    !leansOnPrevious(part, alone, isFollowUp)
  )
    return undefined;

  if (isFollowUp || CONTINUES.test(textOf(part.tokens))) {
    const ofFleet = aboutFleet(previous, part);
    if (ofFleet) return ofFleet;
  }

  const whole = merged(previous, part);
  const place = placeIn(part, previous);
  if (place !== undefined) return aboutEntries(catalog, whole, part, place);
  if (!isFollowUp && asksSomethingElse(alone, previous)) return askedOfSameVersion(whole, alone);
  if (LISTS.includes(previous.intent)) return aboutEntries(catalog, whole, part);
  if (OF_SUBJECTS.includes(previous.intent)) return aboutSubject(catalog, whole, part);
  const namesNotes = part.scope.kinds.length + part.scope.sigs.length > 0 && previous.intent !== "skew";
  if (namesNotes && previous.intent !== "cves") return askedOfSameVersion(whole, { ...part, intent: "list" });
  return previous.intent === "set-cluster" || part.topic ? undefined : whole;
}

/** "And the storage team?" names no SIG, and "what about staging?" keeps the team and the version. */
function aboutFleet(previous: Question, part: Question): Question | undefined {
  const { tokens } = part;
  const isPlaceOfUse =
    previous.intent === "usage" &&
    part.versions.length + part.subjects.length === 0 &&
    /\b(?:in|team|namespace)\b/.test(textOf(tokens));
  if (!OF_FLEETS.includes(previous.intent) && !isPlaceOfUse) return undefined;
  const versions = newer(part.versions, previous.versions);
  return { ...previous, tokens, versions, clusters: newer(part.clusters, previous.clusters) };
}

function leansOnPrevious(part: Question, alone: Question, isFollowUp: boolean): boolean {
  const text = textOf(part.tokens);
  const isShort = wordsIn(part.topic).length <= MOST_WORDS;
  const pointsBack = CONTINUES.test(text) || REFERS_BACK.test(text);
  // "Is Ingress deprecated?" and "how is the upgrade going?" are whole, however short.
  const isWhole =
    (part.topic && part.asking.isExplicit) ||
    OF_FLEETS.includes(alone.intent) ||
    /^what .*\b(?:team|namespace)\b/.test(text);
  if (isWhole && !pointsBack) return false;
  if (isFollowUp) return isShort;
  if (CONTINUES.test(text) && alone.intent !== "set-cluster")
    return isShort && [...OF_SUBJECTS, ...OF_VERSIONS].includes(alone.intent);
  if (OF_SUBJECTS.includes(alone.intent)) {
    if (alone.subjects.length > 0) return false;
    const lacksSubject =
      !part.topic && part.scope.sigs.length === 0 && (REFERS_BACK.test(text) || part.asking.replacement);
    return alone.feature.length === 0 || lacksSubject || (isShort && ASKS_OF_IT.test(text));
  }
  const isPlaced = part.versions.length > 0 || part.cluster !== undefined;
  const isBare = part.tokens.every(({ type }) => type !== "word" && type !== "kind");
  return (
    OF_VERSIONS.includes(alone.intent) &&
    alone.intent !== "set-cluster" &&
    (!isPlaced || isBare || ASKS_OF_IT.test(text))
  );
}

/** "Any CVEs?" asks something else of the same version, while "1.35?" and "only the urgent ones" ask the same again. */
function asksSomethingElse({ intent, tokens }: Question, previous: Question): boolean {
  if (!OF_VERSIONS.includes(intent) || intent === previous.intent) return false;
  // "Is it still supported?" after a question about a flag is about the flag.
  if (OF_SUBJECTS.includes(previous.intent) && REFERS_BACK.test(textOf(tokens))) return false;
  return (
    !LISTS.includes(intent) ||
    (!LISTS.includes(previous.intent) && ofType(tokens, "word").length > 0 && !CONTINUES.test(textOf(tokens)))
  );
}

function askedOfSameVersion(whole: Question, asked: Question): Question {
  const [last] = whole.versions.slice(-1).map(({ version }): AskedVersion => ({ version, role: "at" }));
  const versions = newer(asked.versions, last ? [last] : []);
  const ranges = versions.map(({ version }): VersionRange => ({ from: version, to: version }));
  const scope = LISTS.includes(asked.intent)
    ? { ...asked.scope, ranges: newer(ranges, asked.scope.ranges) }
    : asked.scope;
  return refined({
    ...asked,
    versions,
    scope,
    cluster: whole.cluster,
    clusters: whole.clusters,
    provider: whole.provider,
  });
}

/** "And 1.35?", "what about KEDA?" and "is it end of life?", after a question about an add-on. */
function aboutAddon(previous: Question, part: Question, alone: Question): Question {
  const own = ownVersionIn(previous, part);
  if (previous.addon && own) return { ...previous, addon: { ...previous.addon, version: own } };
  const asked =
    alone.intent === "support" ? "addon-life" : alone.intent === "cves" ? "addon-cves" : previous.intent;
  const isOfFit = part.versions.length > 0 && previous.cves.length === 0;
  return {
    ...merged(previous, part),
    intent: isOfFit ? "addon-fit" : asked,
    addon: part.addon ?? previous.addon,
  };
}

/** "Actually, make that weekly." `own` is the intent of a message that has one of its own. */
function changedAgain(previous: Question, part: Question, own?: Intent): Question | undefined {
  if (
    !previous.subscription ||
    !part.subscription ||
    (own ? own !== "subscribe" && own !== "unsubscribe" : part.topic)
  )
    return undefined;
  const text = textOf(part.tokens);
  if (own && part.subscription.form && !REFERS_BACK.test(text)) return undefined;
  const subscription = amended(previous.subscription, part.subscription, /\bsame\b/.test(text));
  const opposite = previous.intent === "unsubscribe" ? "subscribe" : "unsubscribe";
  const intent =
    own ??
    (UNDOES.test(text)
      ? opposite
      : ENDS.test(text)
        ? "unsubscribe"
        : subscription && (previous.intent === "unsubscribe" ? "unsubscribe" : "subscribe"));
  return intent && { ...part, intent, subscription: subscription ?? previous.subscription };
}

/** The previous question, with the parts that the message gives in place of its own. */
function merged(previous: Question, part: Question): Question {
  const text = textOf(part.tokens);
  const { versions, ranges } = versionsGiven(previous, part);
  const isList = LISTS.includes(previous.intent);
  // "When did it go GA?" asks about the subject, whatever version was asked about before.
  const kept =
    part.cluster || (OF_SUBJECTS.includes(previous.intent) && part.asking.when)
      ? { versions: [], hints: [], scope: { ranges: [] } }
      : previous;
  const isAmongThose = /\b(?:these|those|them|ones|only|just)\b/.test(text);
  const isLimit = isList || !isUnlimited(previous.scope);
  // "And 1.34?" asks the same again, though it reads like "does 1.34 work?".
  const repeats =
    !part.asking.isExplicit && (CONTINUES.test(text) || versions.length > 0 || part.cluster || part.provider);
  const words = wordsIn(part.topic);
  // "What about sidecars?" changes the subject, while "and on Windows?" narrows it.
  const isNewSubject =
    words[0] &&
    previous.intent !== "skew" &&
    !REFERS_BACK.test(text) &&
    (isList || !NARROWS.test(text.slice(0, text.indexOf(words[0]))));
  const about = isNewSubject
    ? {
        subjects: part.subjects,
        feature: part.feature,
        claimWords: words,
        topic: part.topic,
        prs: [],
        cves: [],
        keps: [],
        shown: undefined,
      }
    : { topic: `${previous.topic} ${part.topic}`.trim(), claimWords: [...previous.claimWords, ...words] };
  return {
    ...previous,
    ...about,
    tokens: part.tokens,
    asking: repeats
      ? {
          ...previous.asking,
          when: previous.asking.when && versions.length === 0,
          isOurs: part.asking.isOurs,
        }
      : part.asking,
    versions:
      withOneSideChanged(previous, versions, part) ??
      newer(
        versions,
        part.asking.isOurs && !isList && !OF_VERSIONS.includes(previous.intent) && /\bour\b/.test(text)
          ? []
          : kept.versions,
      ),
    cluster: part.cluster ?? (versions.length > 0 ? undefined : previous.cluster),
    clusters: newer(part.clusters, versions.length > 0 ? [] : previous.clusters),
    provider: /\bupstream\b/.test(text)
      ? undefined
      : (part.provider ?? (part.cluster ? undefined : previous.provider)),
    hasFilters: previous.hasFilters || part.hasFilters,
    hints: ranges.length > 0 ? (isLimit ? [] : ranges) : kept.hints,
    scope: {
      sigs: isList || part.hasFilters ? newer(part.scope.sigs, previous.scope.sigs) : previous.scope.sigs,
      kinds: isList || part.hasFilters ? newer(part.scope.kinds, previous.scope.kinds) : previous.scope.kinds,
      ranges: ranges.length > 0 ? (isLimit ? ranges : []) : kept.scope.ranges,
      alsoKinds:
        part.scope.kinds.length === 0
          ? previous.scope.alsoKinds
          : isAmongThose
            ? previous.scope.kinds
            : undefined,
      among:
        ranges.length > 0 || (part.scope.sigs.length > 0 && previous.scope.sigs.length > 0)
          ? undefined
          : previous.scope.among,
    },
    problem: part.problem,
  };
}

/** Those that the message names, or the one that "the release before that" means. */
function versionsGiven(previous: Question, part: Question) {
  const text = textOf(part.tokens);
  const last = previous.versions.at(-1)?.version ?? previous.scope.ranges.at(-1)?.to;
  const step = EARLIER.test(text) ? -1 : LATER.test(text) ? 1 : 0;
  if (!last || step === 0 || part.versions.length > 0)
    return { versions: part.versions, ranges: part.scope.ranges };
  const version = shifted(last, step);
  return { versions: [{ version, role: "at" as const }], ranges: [{ from: version, to: version }] };
}

/** An upgrade and a skew have two sides. A new version is for the side that is named, or else the last. */
function withOneSideChanged(
  { intent, versions }: Question,
  [given, other]: AskedVersion[],
  { programs }: Question,
): AskedVersion[] | undefined {
  if ((intent !== "skew" && intent !== "upgrade") || versions.length !== 2 || !given || other)
    return undefined;
  const program = programs.find((name) => name !== "kubeadm");
  const role = given.role === "from" ? "from" : program;
  const side = versions.find((one) => one.role === role);
  const controlPlane = versions.find((one) => one.role === "control-plane");
  if (program && !side && controlPlane) return [{ version: given.version, role: program }, controlPlane];
  return versions.map((one) =>
    one === (side ?? versions[1]) ? { version: given.version, role: one.role } : one,
  );
}
