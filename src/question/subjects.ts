import { closest, distance } from "fastest-levenshtein";
import { groupBy, listsBy, unique } from "../base/collections.js";
import { type Catalog, perCatalog } from "../model/catalog.js";
import { camelCaseIn, isApi, type Subject, type SubjectType, subjectKey } from "../model/subject.js";
import { eventsOf } from "../model/timeline.js";
import { glossary } from "./glossary.js";
import { PROGRAM_WORDS, partsIn } from "./programs.js";
import { unexplained, wordSet, wordsIn } from "./sentence.js";
import { termOf, wholeOf } from "./words.js";

const MOST_NAMES = 3;
const MOST_WORDS_IN_A_NAME = 6;

/** Words that ask about a thing's life. */
const LIFECYCLE = wordSet(`
  alpha beta ga stable graduate graduated graduates graduation promoted default gate gates deprecated deprecation
  deprecate removed removal remove dropped gone away served replaced replaces replacement renamed migrate migration
  timeline history lifecycle status introduced added apiversion instead happened still
`);
/** Words that say what type of thing a name is. */
const TYPE_WORDS = wordSet(
  "plugin plugins volume volumes admission auth authentication in-tree label annotation taint field support supported flag flags metric mode option setting provider config",
);

/** What people call things for short, mostly as kubectl does. */
const SHORT_NAMES = new Map(
  Object.entries({
    podsecuritypolicy: "psp",
    horizontalpodautoscaler: "hpa",
    poddisruptionbudget: "pdb",
    customresourcedefinition: "crd",
    certificatesigningrequest: "csr",
    networkpolicy: "netpol",
    dockershim: "docker",
  }),
);
/** Kinds that are everyday words too. */
const EVERYDAY = wordSet("Event Role Lease Policy Deployment");
export const API_VERSION = /^(?:[a-z][\w.]*\/)?v\d(?:(?:alpha|beta)\d)?$/;

interface Sentence {
  typed: string;
  /** In lower case, without versions. */
  text: string;
  words: string[];
  asksLifecycle: boolean;
  isOnlyAbout(words: string[]): boolean;
}

/** An API goes by its kind, and a field by its last part too. */
function spellingsOf(subject: Subject): string[] {
  const { type, name, owner = "" } = subject;
  if (isApi(subject)) {
    const kinds = [owner.toLowerCase(), SHORT_NAMES.get(owner.toLowerCase()) ?? ""].filter(Boolean);
    return kinds.flatMap((kind) => [kind, `${kind}s`, `${kind}es`, kind.replace(/y$/, "ies")]);
  }
  const spelt = (type === "flag" ? name : name.replaceAll("-", "")).toLowerCase();
  const short = type === "field" ? spelt.split(".").at(-1) : type === "name" && SHORT_NAMES.get(spelt);
  return short ? [spelt, short] : [spelt];
}

const known = perCatalog(({ events }) => {
  const all = [...groupBy(events, ({ subject }) => subjectKey(subject)).values()].map(
    ([{ subject }]) => subject,
  );
  const apis = all.filter(isApi);
  const groups = new Set(apis.flatMap(({ name }) => /^[a-z]+(?=[./])/.exec(name) ?? []));
  return { apis, groups, bySpelling: listsBy(all, spellingsOf) };
});

const isEnding = (catalog: Catalog, subject: Subject) =>
  eventsOf(catalog, subject).some(({ step }) => step === "deprecated" || step === "removed");

/** What runs of adjacent words spell, the longest first: "pod security policies" is one name. */
function spelled(catalog: Catalog, words: string[], ...types: SubjectType[]) {
  const found = { subjects: [] as Subject[], words: [] as string[] };
  for (let start = 0; start < words.length; start++) {
    for (let length = MOST_WORDS_IN_A_NAME; length > 0; length--) {
      const run = words.slice(start, start + length);
      const letters = run.map((word) => (word.startsWith("--") ? word : word.replaceAll("-", ""))).join("");
      const subjects = known(catalog)
        .bySpelling.get(letters)
        ?.filter(({ type }) => types.includes(type));
      if (!subjects?.length) continue;
      found.subjects.push(...subjects);
      found.words.push(...run);
      start += run.length - 1;
      break;
    }
  }
  return found;
}

function apisIn(catalog: Catalog, { typed, asksLifecycle, isOnlyAbout, ...sentence }: Sentence): Subject[] {
  // `batch/v1beta1/CronJob` and `/apis/batch/v1beta1/cronjobs` name a version and a kind too.
  const words = sentence.words.flatMap(
    (word) => /([\w.]+\/v\d\w*)\/(?:.*\/)?(\w+)$/.exec(word.slice(0, 200))?.slice(1) ?? word,
  );
  const kinds = spelled(catalog, words, "api", "config");
  // "kubeadm v1beta3" and "scheduler v1beta3" name a group, where no kind is named.
  const labelFor = (word: string) =>
    [word, `kube${word.replace(/^kube-/, "")}`].find((label) => known(catalog).groups.has(label));
  const group = kinds.words.length > 0 ? undefined : words.find(labelFor);
  const versions = words
    .filter((word) => API_VERSION.test(word))
    .map((word) => (group && !word.includes("/") ? `${labelFor(group)}/${word}` : word));
  const isBare = isOnlyAbout([...kinds.words, group ?? ""]);
  const ofKind = kinds.subjects.filter((api) => isEnding(catalog, api));

  // People shorten `flowcontrol.apiserver.k8s.io/v1beta2` to `flowcontrol/v1beta2`, or to `v1beta2` beside a kind.
  const isNamed = ({ name }: Subject) =>
    versions.some((version) => {
      const [group, own] = version.includes("/") ? version.split("/") : ["", version];
      const isShortened = group ? name.startsWith(`${group}.`) : kinds.words.length > 0;
      return name === version || (isBare && isShortened && name.endsWith(`/${own}`));
    });
  // A version that lives on is the subject only where nothing else is asked.
  const exact = kinds.subjects.filter((api) => isNamed(api) && (isBare || ofKind.includes(api)));
  if (exact.length > 0) return exact;

  // A kind that the tables lack must not be answered with its neighbours in the group.
  if (kinds.words.length === 0) {
    const namesOtherKind = camelCaseIn(typed).length > 0;
    const isOfGroup = (api: Subject) => api.name.includes("/") && isNamed(api) && isEnding(catalog, api);
    return namesOtherKind || versions.length === 0 ? [] : known(catalog).apis.filter(isOfGroup);
  }
  const isClear =
    ofKind.some(({ owner = "" }) => !EVERYDAY.has(owner) || typed.includes(` ${owner}`)) ||
    words.some((word) => word.startsWith("api"));
  // Of a kind that is gone for good, the end is the news whatever was asked.
  const isAsked =
    asksLifecycle ||
    (words.includes("api") && words.includes("version")) ||
    ofKind.some((api) => eventsOf(catalog, api).some(({ advice }) => advice));
  return isBare && isClear && isAsked ? ofKind : [];
}

function flagsIn(catalog: Catalog, { text, words, asksLifecycle, isOnlyAbout }: Sentence): Subject[] {
  const typed = unique(words.filter((word) => word.startsWith("--") && word !== "--feature-gates"));
  const flags = spelled(catalog, typed, "flag");
  if (flags.words.length < typed.length) return [];
  const programs: string[] = partsIn(text, PROGRAM_WORDS).map(({ name }) => name);
  const isBare = isOnlyAbout([...typed, ...wordsIn(text.match(PROGRAM_WORDS)?.join(" ") ?? "")]);
  const isAsked = programs.length > 0 && (asksLifecycle || words.includes("unknown"));
  return flags.subjects.filter(
    ({ name, owner }) =>
      (!owner || programs.length === 0 || programs.includes(owner)) &&
      // Many programs have a --force or a --dry-run; few share a name of three words.
      (isBare || isAsked || name.split("-").length > 4),
  );
}

function gatesIn(catalog: Catalog, { typed, words, asksLifecycle, isOnlyAbout }: Sentence): Subject[] {
  const written = camelCaseIn(typed);
  if (!asksLifecycle && written.length === 0) return [];
  const gates = spelled(catalog, words, "gate");
  const isMeant =
    isOnlyAbout([...gates.words, ...written.map((name) => name.toLowerCase())]) ||
    words.some((word) => /^(?:--)?(?:feature-?)?gates?$/.test(word));
  // A short name such as AppArmor is the feature's too, and the question may be about something else in it.
  return gates.subjects.filter(
    ({ name }) => isMeant || (written.includes(name) && (asksLifecycle || name.length > 12)),
  );
}

/** Metrics and labels have names that mean nothing else. The rest are ordinary words, so the question must be about their end. */
function othersIn(catalog: Catalog, { text, words, asksLifecycle, isOnlyAbout }: Sentence): Subject[] {
  const metrics = spelled(
    catalog,
    words.filter((word) => word.includes("_")),
    "metric",
  ).subjects;
  const others = spelled(catalog, words, "label", "plugin", "field", "name");
  // "The gcp auth plugin of kubectl" only says where the thing is.
  const isBare = isOnlyAbout([...others.words, ...wordsIn(text.match(PROGRAM_WORDS)?.join(" ") ?? "")]);
  const isMeant = ({ type, owner = "" }: Subject) =>
    (asksLifecycle || type === "label") &&
    (type === "plugin"
      ? isBare
      : isOnlyAbout([...others.words, owner.toLowerCase(), `${owner.toLowerCase()}s`]));
  return [...metrics, ...others.subjects.filter((subject) => isMeant(subject) && isEnding(catalog, subject))];
}

/** Whether a word of a question is a part of what a subject is called, or says what type of thing it is. */
export function isWordOf(subject: Subject, word: string): boolean {
  const letters = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, "");
  const names = [
    subject.name,
    subject.owner ?? "",
    `${subject.name}${subject.owner}`,
    ...spellingsOf(subject),
  ].map(letters);
  const isPart = (part: string) => names.some((name) => name.includes(letters(part)));
  return TYPE_WORDS.has(word) || LIFECYCLE.has(word) || word.split("/").every(isPart);
}

/** The subject's name that differs from a word by a typo or two. */
export function nearestName(catalog: Catalog, word: string): string | undefined {
  const { bySpelling } = known(catalog);
  const nearest = closest(word, [...bySpelling.keys()]) ?? "";
  const [subject] = distance(word, nearest) <= word.length / 5 ? (bySpelling.get(nearest) ?? []) : [];
  return subject && (isApi(subject) ? subject.owner : subject.name);
}

/** Whether a word could be what a question is about, as opposed to small talk around it. */
export function isTechnical(catalog: Catalog, word: string): boolean {
  const { field, jargon, versioned, "other software": software } = glossary(catalog.project).lists;
  const isListed = [field, jargon, versioned, software].some((list) => list.has(termOf(wholeOf(word))));
  return isListed || /[^a-z]/.test(word) || known(catalog).bySpelling.has(word);
}

/** What a question names and the catalog has events of. `text` is `typed` in lower case and without versions. */
export function subjectsIn(catalog: Catalog, typed: string, text: string, asksFeature = false): Subject[] {
  const words = wordsIn(text);
  const others = unexplained(words, LIFECYCLE, TYPE_WORDS).filter((word) => !API_VERSION.test(word));
  const sentence: Sentence = {
    typed,
    text,
    words,
    asksLifecycle: words.some((word) => LIFECYCLE.has(word)),
    isOnlyAbout: (own) => others.every((word) => own.includes(word)),
  };
  const gates = unique(
    gatesIn(catalog, { ...sentence, asksLifecycle: sentence.asksLifecycle || asksFeature }),
  );
  const apis = unique(apisIn(catalog, sentence));
  // ValidatingAdmissionPolicy is a kind and a gate. Its stage is the gate's, and its versions are the kind's.
  const asksForApi = words.some(
    (word) => API_VERSION.test(word) || /^(?:api|served|deprecat|remov)/.test(word),
  );
  if (
    apis.length > 0 &&
    (asksForApi || (gates.length === 0 && !words.includes("gates") && !words.includes("field")))
  )
    return apis;
  const subjects = unique([
    ...flagsIn(catalog, sentence),
    ...gates,
    ...othersIn(catalog, { ...sentence, asksLifecycle: sentence.asksLifecycle || asksFeature }),
  ]);
  const names = unique(subjects.map(({ name }) => name)).slice(0, MOST_NAMES);
  // A note's "GlusterFS" is the plugin that the tables have.
  const isTabled = (name: string) =>
    subjects.some((other) => other.type !== "name" && other.name.toLowerCase() === name.toLowerCase());
  return subjects.filter(({ type, name }) => names.includes(name) && !(type === "name" && isTabled(name)));
}
