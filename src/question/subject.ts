import { unique } from "../base/collections.js";
import { changesNaming, gateNames, namesIn, PROGRAMS } from "../derive/english/names.js";
import { type History, historyOf } from "../features/timeline/history.js";
import { type Api, apiRemovals, apisOf } from "../model/apis.js";
import { type Catalog, perCatalog } from "../model/catalog.js";
import { cvesIn } from "../model/cves.js";
import { type Cve, findCve } from "../model/exposure.js";
import { isKubernetes } from "../model/minors.js";
import type { Change } from "../model/note.js";
import { minorOf, readVersion } from "../model/versions.js";

/** What a question is about, where that has a timeline. */
export type Subject =
  | { type: "cves"; cves: Cve[] }
  | { type: "apis"; apis: Api[] }
  | { type: "histories"; histories: History[] }
  /** No minor means all that are supported. */
  | { type: "support"; minors: string[] };

const MOST_SUBJECTS = 3;
const MOST_WORDS_IN_A_NAME = 6;

const wordsOf = (list: string) => new Set(list.trim().split(/\s+/));

/** Words that ask about a thing's life. */
const LIFECYCLE = wordsOf(`
  alpha beta ga stable graduate graduated graduates graduation promoted default gate gates deprecated deprecation
  deprecate removed removal remove dropped gone away served replaced replaces replacement renamed migrate migration
  timeline history lifecycle status introduced added apiversion instead happened still
`);

/** Words that add no topic. A question with other words than these may be about something else. */
const NEUTRAL = wordsOf(`
  a about after already an and any anymore anyone api apis are as at available be become became been before by can
  cluster clusters could current currently date dates did do does enabled disabled exactly feature flag for from generally get gets getting
  go goes going got has have hey hi how i if in is it its k8s kind know kube kubernetes land landed long longer me metric much my
  need no now of off officially on or our out please reach reached reaches release releases resource s should since so stop stopped
  t tell thanks that the there this to turned until upgrade upgrading us use using version versions was we went were what whats when
  where which why will with work works would yet
`);

const SUPPORT = wordsOf(`
  eol end life end-of-life support supported unsupported maintenance mode maintained security patch patches next latest
  left many days ends expire expires minor minors upstream eks gke aks
`);
const ASKS_SUPPORT =
  /\beol\b|\bend.of.(?:life|support)\b|\b(?:un)?support(?:ed)?\b|\bmaint(?:enance|ained)\b|\b(?:next|latest)\b.{0,12}\bpatch\b|\bpatches\b/;

/** kubectl's short names, for the kinds that people call by them. */
const SHORT_NAMES = new Map(
  Object.entries({
    psp: "podsecuritypolicy",
    hpa: "horizontalpodautoscaler",
    pdb: "poddisruptionbudget",
    crd: "customresourcedefinition",
    csr: "certificatesigningrequest",
    netpol: "networkpolicy",
  }),
);

/** Kinds that are everyday words too. */
const EVERYDAY = wordsOf("event role lease policy deployment");

const API_VERSION = /^(?:[a-z][\w.]*\/)?v\d(?:(?:alpha|beta)\d)?$/;

interface Question {
  text: string;
  /** In lower case. */
  words: string[];
  asksLifecycle: boolean;
  /** Whether nothing is left once these words, versions and the neutral ones are taken out. */
  isOnlyAbout(...subject: (ReadonlySet<string> | readonly string[])[]): boolean;
}

function questionOf(typed: string): Question {
  // Editors turn two hyphens into a dash. Go numbers its versions as Kubernetes does, and is no verb before one.
  const text = typed.replace(/(?<![\w-])[–—](?=[a-z])/gi, "--").replace(/\bgo(?= v?1\.)/gi, "golang");
  const words = text.toLowerCase().match(/(?:--)?[\p{L}\d]+(?:[-_./+][\p{L}\d]+)*/gu) ?? [];
  const topical = words.filter(
    (word) => !NEUTRAL.has(word) && !LIFECYCLE.has(word) && !API_VERSION.test(word) && !readVersion(word),
  );
  return {
    text,
    words,
    asksLifecycle: words.some((word) => LIFECYCLE.has(word)),
    isOnlyAbout(...subject) {
      const own = new Set(subject.flatMap((part) => [...part]));
      return topical.every((word) => own.has(word));
    },
  };
}

/** The names that runs of adjacent words spell, the longest first: "pod security policies" is one. */
function spelled(words: string[], resolve: (letters: string) => string | undefined) {
  const found: { name: string; words: string[] }[] = [];
  for (let start = 0; start < words.length && found.length <= MOST_SUBJECTS * 2; start++) {
    let [letters, length, name] = ["", 0, ""];
    for (const [position, word] of words.slice(start, start + MOST_WORDS_IN_A_NAME).entries()) {
      letters += word.replaceAll("-", "");
      const resolved = word.startsWith("--") ? undefined : resolve(letters);
      if (resolved) [length, name] = [position + 1, resolved];
    }
    if (length > 0) found.push({ name, words: words.slice(start, start + length) });
    start += Math.max(0, length - 1);
  }
  return found;
}

const kindsBySpelling = perCatalog((catalog) => {
  const kinds = new Set(apisOf(catalog).map(({ kind }) => kind.toLowerCase()));
  const names = [...[...kinds].map((kind) => [kind, kind] as const), ...SHORT_NAMES].filter(([, kind]) =>
    kinds.has(kind),
  );
  return new Map(
    names.flatMap(([name, kind]) =>
      [name, `${name}s`, `${name}es`, name.replace(/y$/, "ies")].map((form) => [form, kind]),
    ),
  );
});

function apiSubject(catalog: Catalog, question: Question): Subject | undefined {
  // `batch/v1beta1/CronJob` and `/apis/batch/v1beta1/cronjobs` name a version and a kind too.
  const words = question.words.flatMap(
    (word) => /([\w.]+\/v\d\w*)\/(?:.*\/)?(\w+)$/.exec(word.slice(0, 200))?.slice(1) ?? word,
  );
  const versions = unique(words.filter((word) => API_VERSION.test(word)));
  const kinds = spelled(words, (letters) => kindsBySpelling(catalog).get(letters));
  const isBare = question.isOnlyAbout(kinds.flatMap((kind) => kind.words));
  const ending = apisOf(catalog).filter((api) => api.removed ?? api.deprecated);
  const ofKind = ending.filter(({ kind }) => kinds.some(({ name }) => name === kind.toLowerCase()));

  const hasVersion = ({ apiVersion }: Api) =>
    versions.some((version) => {
      const [group, own] = version.includes("/") ? version.split("/") : ["", version];
      return (
        apiVersion.endsWith(`/${own}`) &&
        (!group || apiVersion === version || apiVersion.startsWith(`${group}.`))
      );
    });
  const isNamedInFull = ({ apiVersion }: Api) => versions.includes(apiVersion);
  const exact = ofKind.filter((api) => isNamedInFull(api) || (hasVersion(api) && isBare));
  if (exact.length > 0) return { type: "apis", apis: exact };

  // A kind that the tables lack must not be answered with its neighbours in the group.
  const namesOtherKind = kinds.length > 0 || namesIn(question.text).some((name) => /^[A-Z]/.test(name));
  const isRealKind = (api: Api) =>
    !api.removed || apiRemovals(catalog).some((removal) => removal.kinds.includes(api.kind));
  const ofGroup = ending
    .filter(isRealKind)
    .filter(
      (api) => isNamedInFull(api) || (isBare && hasVersion(api) && versions.every((v) => v.includes("/"))),
    );
  if (ofGroup.length > 0 && !namesOtherKind) return { type: "apis", apis: ofGroup };

  const isClear =
    ofKind.some(({ kind }) => question.text.includes(` ${kind}`)) ||
    kinds.some(({ name }) => !EVERYDAY.has(name)) ||
    words.some((word) => /^api|^k8s$|^kubernetes$/.test(word));
  // Of a kind that is gone for good, the end is the news whatever was asked.
  const asksApi =
    question.asksLifecycle ||
    ofKind.some(({ advice }) => advice) ||
    (words.includes("api") && words.includes("version"));
  return ofKind.length > 0 && isBare && isClear && asksApi ? { type: "apis", apis: ofKind } : undefined;
}

/** Leaves out the notes that are about other programs than the one asked about. */
function aboutPrograms(programs: RegExp[]) {
  const isAbout = (change: Change, patterns: Iterable<RegExp>) =>
    [...patterns].some((pattern) => pattern.test(change.text));
  return (change: Change) =>
    programs.length === 0 || isAbout(change, programs) || !isAbout(change, PROGRAMS.values());
}

function historySubject(catalog: Catalog, question: Question): Subject | undefined {
  const { text, words, asksLifecycle } = question;
  const flags = unique(words.filter((word) => word.startsWith("--") && word !== "--feature-gates"));
  const isKnown = (name: string) => changesNaming(catalog, name).length > 0;
  const programWords = words.filter(
    (word) => !word.startsWith("--") && [...PROGRAMS.values()].some((pattern) => pattern.test(word)),
  );
  const programs = [...PROGRAMS.values()].filter((pattern) =>
    programWords.some((word) => pattern.test(word)),
  );
  // Many programs have a --force or a --dry-run; few share a name of three words.
  const isOurs = (flag: string) =>
    (programs.length > 0 && isKubernetes(catalog) && (asksLifecycle || words.includes("unknown"))) ||
    flag.split("-").length > 4 ||
    question.isOnlyAbout(flags, programWords);
  const knownFlags = flags.every(isKnown) ? flags.filter(isOurs) : [];

  const metrics = words.filter((word) => word.includes("_") && !word.startsWith("--") && isKnown(word));
  const written = namesIn(text).filter((name) => /^[A-Z]/.test(name));
  const gates = spelled(words, (letters) =>
    asksLifecycle || written.length > 0 ? gateNames(catalog).get(letters) : undefined,
  );
  const isBare = question.isOnlyAbout(
    gates.flatMap((gate) => gate.words),
    written.map((name) => name.toLowerCase()),
  );
  const saysGate = words.some((word) => /^(?:--)?(?:feature-?)?gates?$/.test(word));
  // A short name such as AppArmor is the feature's too, and the question may be about something else in it.
  const isUnmistakable = (name: string) => written.includes(name) && (asksLifecycle || name.length > 12);
  const meant = gates.map(({ name }) => name).filter((name) => isBare || saysGate || isUnmistakable(name));
  const others = asksLifecycle && isBare ? written : [];

  const histories = unique([...knownFlags, ...metrics, ...meant, ...others])
    .slice(0, MOST_SUBJECTS)
    .map((name) => historyOf(catalog, name, name.startsWith("--") ? aboutPrograms(programs) : undefined))
    .filter(({ type, milestones }) =>
      milestones.some(({ stage }) => type !== "name" || stage === "removed" || stage === "deprecated"),
    );
  return histories.length > 0 ? { type: "histories", histories } : undefined;
}

function supportSubject(catalog: Catalog, { words, isOnlyAbout }: Question): Subject | undefined {
  if (!isKubernetes(catalog) || !isOnlyAbout(SUPPORT) || !ASKS_SUPPORT.test(words.join(" ")))
    return undefined;
  const minors = unique(words.flatMap((word) => readVersion(word) ?? []).map(minorOf));
  if (minors.some((minor) => !minor.startsWith("1.")) || words.some((word) => API_VERSION.test(word)))
    return undefined;
  const asksDates = words.includes("eol") || words.includes("life");
  const asksAll = words.some(
    (word) => /^(?:versions|minors|releases)$/.test(word) || (asksDates && /^(?:k8s|kubernetes)$/.test(word)),
  );
  return minors.length > 0 || asksAll ? { type: "support", minors: minors.slice(0, 10) } : undefined;
}

/** Undefined unless the question names something that the sources know. */
export function subjectOf(catalog: Catalog, typed: string): Subject | undefined {
  const cves = cvesIn(typed.replace(/[‐‑–]/g, "-")).flatMap((id) => findCve(catalog, id) ?? []);
  if (cves.length > 0) return { type: "cves", cves: cves.slice(0, MOST_SUBJECTS) };
  const question = questionOf(typed);
  return (
    apiSubject(catalog, question) ?? supportSubject(catalog, question) ?? historySubject(catalog, question)
  );
}
