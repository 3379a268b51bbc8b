import { unique } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import type { Project } from "../model/note.js";
import type { Program } from "../model/programs.js";
import { type Provider, providerOfVersion } from "../model/provider.js";
import type { Subject } from "../model/subject.js";
import { isMinor } from "../model/versions.js";
import { addonIn, type NamedAddon } from "./addon.js";
import { type Asking, askingIn, describing, isOfEnd, withoutHarmless } from "./asking.js";
import { clustersNamedIn } from "./cluster-names.js";
import { isOfAddons, type LearnedIntent } from "./intents.js";
import { ofType, type Token, textOf } from "./lexer.js";
import { type Message, readMessage } from "./message.js";
import { partsIn, withOwners } from "./programs.js";
import { newestStable } from "./scope.js";
import { unknownVersion } from "./scoping.js";
import { listTermsIn, type SearchTerms, searchTermsIn } from "./search-terms.js";
import { subjectsIn } from "./subjects.js";
import { type SubscriptionChange, subscriptionChangeIn } from "./subscription-change.js";
import { type AskedVersion, mentionsIn, NEWEST } from "./versions.js";

/** What is asked for: a learned intent, or one that follows from its parts. With no feature for it, it is searched for. */
export type Intent = LearnedIntent | "timeline" | "highlights" | "regressions" | "backport";

/** A message as a typed request. */
export interface Question extends SearchTerms {
  intent: Intent;
  project: Project;
  namesProject: boolean;
  /** For a part that only one feature reads. They are never saved. */
  tokens: Token[];
  /** What it names that has events. A flag that several programs have is a subject for each. */
  subjects: Subject[];
  /** The words that describe a feature whose availability is asked. */
  feature: string[];
  asking: Asking;
  /** The words beside its claim. It gets a yes or no only if its subject explains them all. */
  claimWords: string[];
  /** In the order given. */
  versions: AskedVersion[];
  /** Those that it names; "nodes" are the kubelet. */
  programs: Program[];
  provider?: Provider;
  /** The one of the channel's that it names. */
  cluster?: Cluster;
  addon?: NamedAddon;
  /** All of the channel's that it names. */
  clusters: Cluster[];
  /** The teams and namespaces that the question before it named. */
  names: string[];
  subscription?: SubscriptionChange;
  /** Whether the scope was given as `sig:node`, which leaves no room for a misreading. */
  hasFilters: boolean;
  prs: number[];
  cves: string[];
  keps: number[];
  /** What its answer listed, in order, which "the first one" counts in. */
  shown?: Entry[];
  /** The words that a follow-up adds. Notes that have them come first. */
  focus?: string[];
  /** It reads as a follow-up, and nothing came before it. */
  lacksSubject?: boolean;
  /** Why it cannot be searched for as put, with the remedy. Backticks mark code. */
  problem?: string;
}

/** One entry of a reply: the ids of its changes, or its subjects where only a table gives it. */
export interface Entry {
  changes: string[];
  subjects?: Subject[];
  cves?: string[];
}

export const LISTS: Intent[] = ["list", "highlights", "regressions"];

const WITH_SUBJECT: Intent[] = ["search", "availability", "usage", "follow-up"];
const WITH_SUBSCRIPTION: Intent[] = ["subscribe", "unsubscribe", "subscriptions", "follow-up"];
/** The team or the namespace in which a use is looked for. */
const PLACE_OF_USE =
  /\S+ (?:team|namespace)s?\b|\b(?:namespace|ns) \S+|\bin (?:the )?(?!use\b)[a-z][\w-]*(?= |$)|(?<=^does )[a-z-]+(?= (?:still )?use )/g;
const USE_WORDS =
  /(?<![\w-])(?:who|uses|used|any(?:thing|one|body|where)|rel(?:y|ies|ying)|depend(?:s|ing)?)(?![\w-])/g;

/** `text` has been through `plainQuestion`, and `clusters` are those of the channel that asks. */
export function readQuestion(catalog: Catalog, text: string, clusters: readonly Cluster[] = []): Question {
  return questionFrom(catalog, readMessage(catalog, text, clusters));
}

/** The likeliest intent that makes sense with nothing before it. A reference or a filter leaves less to guess. */
function standaloneIntent({ intents, references, filters }: Message): LearnedIntent {
  const likeliest = intents.find((intent) => intent !== "follow-up") ?? "search";
  if (references.cves.length > 0) return "cves";
  if (references.keps.length > 0 && (likeliest === "subscribe" || likeliest === "unsubscribe"))
    return likeliest;
  if (references.prs.length + references.keps.length > 0) return "search";
  return filters.hasFilters && likeliest !== "list" ? "search" : likeliest;
}

/** Reads the parts that an intent has. */
export function questionFrom(
  catalog: Catalog,
  message: Message,
  intent = standaloneIntent(message),
): Question {
  const { tokens, references, filters, namesProject } = message;
  const terms = (intent === "list" || intent === "follow-up" ? listTermsIn : searchTermsIn)(
    catalog,
    message,
    intent,
  );
  const question = {
    ...{ intent, project: catalog.project, namesProject, tokens, hasFilters: filters.hasFilters },
    ...references,
    ...terms,
    ...partsOf(catalog, message, intent),
    problem: filters.problem ?? unknownVersion(catalog, terms.scope),
  };
  const isWithoutParts =
    tokens.every(({ type }) => type === "word" || type === "mark") && !filters.hasFilters;
  if (
    intent === "search" &&
    message.intents[0] === "follow-up" &&
    isWithoutParts &&
    Object.values(references).flat().length === 0 &&
    !listTermsIn(catalog, message, "follow-up").topic
  )
    return { ...question, lacksSubject: true };
  const isLookUp = references.prs.length + references.keps.length > 0;
  if (isLookUp && question.asking.claim === "fixed") return { ...question, intent: "backport" };
  return isLookUp || (filters.hasFilters && intent === "search") ? question : refined(question);
}

/** What the question is about, and where. */
function partsOf(catalog: Catalog, { typed, references, tokens, clusters }: Message, intent: LearnedIntent) {
  const mentions = mentionsIn(tokens);
  const placing = new Set<Token>([
    ...mentions.flatMap((mention) => mention.tokens),
    ...ofType(tokens, "cluster"),
    ...ofType(tokens, "provider"),
  ]);
  const text = textOf(tokens.filter((token) => !placing.has(token))).replace(NEWEST, " ");
  const { asking, rest, claimWords } = askingIn(text);
  // "Was it there before 1.25?" is about no one version.
  if (mentions.some(({ range, versions }) => range.from !== range.to && versions.length === 1))
    asking.claim = undefined;

  const mentioned = mentions.flatMap((mention) => mention.versions);
  const versions =
    intent === "skew" ? withOwners(tokens, mentioned) : mentioned.map(({ token, ...asked }) => asked);
  const newest = intent !== "release" && NEWEST.test(textOf(tokens)) && newestStable(catalog.releases.keys());
  const hasSubject = WITH_SUBJECT.includes(intent);
  const naming =
    intent === "usage"
      ? text.replace(PLACE_OF_USE, " ").replace(USE_WORDS, " ")
      : isOfEnd(asking)
        ? `${withoutHarmless(rest)} deprecated`
        : asking.claim
          ? withoutHarmless(rest)
          : text;
  const asksLifecycle =
    intent === "usage" ||
    intent === "availability" ||
    (asking.claim !== undefined && (asking.isExplicit || asking.isStill));
  return {
    subjects: hasSubject ? subjectsIn(catalog, typed, naming, asksLifecycle) : [],
    feature: hasSubject ? describing(text) : [],
    asking,
    claimWords,
    versions: newest ? [...versions, { version: newest, role: "at" as const }] : versions,
    programs: unique(partsIn(text).flatMap(({ name }) => (name === "control-plane" ? [] : name))),
    provider: ofType(tokens, "provider")[0]?.value ?? providerOfVersion(textOf(ofType(tokens, "version"))),
    cluster: ofType(tokens, "cluster")[0]?.value,
    addon: isOfAddons(intent) || intent === "cves" || intent === "follow-up" ? addonIn(tokens) : undefined,
    clusters: clustersNamedIn(tokens, clusters),
    names: [],
    subscription: WITH_SUBSCRIPTION.includes(intent)
      ? subscriptionChangeIn(catalog, tokens, references.keps)
      : undefined,
  };
}

/** The question, with the intent that its parts make of a broad one. */
export function refined(question: Question): Question {
  const { intent } = question;
  // Nodes can skip minors, as far as the skew allows.
  if (intent === "upgrade" && question.asking.claim === "skips" && question.programs.includes("kubelet"))
    return { ...question, intent: "skew", versions: [] };
  if (LISTS.includes(intent)) return { ...question, intent: listIntent(question) };
  return ["search", "availability", "timeline"].includes(intent)
    ? { ...question, intent: subjectIntent(question) }
    : question;
}

function listIntent({
  versions: [first, second],
  cluster,
  asking,
  topic,
  scope,
  tokens,
  hasFilters,
}: Question): Intent {
  if (hasFilters || second || topic || scope.among || scope.ranges.some(({ from, to }) => from !== to))
    return "list";
  const [kind, otherKind] = scope.kinds;
  const isPlaced = first || cluster || asking.isOurs;
  if (
    (kind === "regression" || kind === "known-issue") &&
    !scope.kinds.includes("bug") &&
    !asking.isOfFixes &&
    isPlaced
  )
    return "regressions";
  const isWhole = scope.sigs.length === 0 && !otherKind && [undefined, "stable", "default"].includes(kind);
  const asksForAll =
    tokens.some(({ word }) => /^(?:all|every\w*|full|complete)$/.test(word)) ||
    ofType(tokens, "word").length === 0;
  const isOfMinor = !first || isMinor(first.version) || first.version.endsWith(".0");
  return isWhole && isOfMinor && (!asksForAll || kind) ? "highlights" : "list";
}

function subjectIntent({ intent, subjects, versions, cluster, asking, tokens }: Question): Intent {
  const isOfGateItself = asking.isOfGate && isOfEnd(asking);
  const isClosed =
    asking.claim === "works" || tokens.some(({ word }) => /^(?:can|could|possible)$/.test(word));
  const asksIfUsable =
    asking.stage !== undefined || (isClosed && Boolean(versions[0] ?? cluster) && !asking.isStill);
  const gates = subjects.flatMap(({ type, name }) => (type === "gate" ? name : []));
  // A mere name or field is often just a word of the description.
  const isOfFeature =
    intent === "availability" || (intent === "search" && asksIfUsable && subjects.length === 0)
      ? subjects.every(
          ({ type, name }) => type === "gate" || type === "name" || type === "field" || gates.includes(name),
        )
      : subjects.length > 0 &&
        subjects.every(({ type }) => type === "gate") &&
        Boolean(versions[0] ?? cluster ?? (asking.isExplicit && asking.claim));
  return isOfFeature && !isOfGateItself ? "availability" : subjects.length > 0 ? "timeline" : "search";
}
