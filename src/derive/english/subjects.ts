import { unique } from "../../base/collections.js";
import { capitalised } from "../../base/text.js";
import type { Subject } from "../../model/subject.js";
import { headsOf, type Phrase } from "./affected.js";
import { gatesIn, SAYS_GATE } from "./names.js";
import { leadingProgram, type NotePrograms, ownersOfFlags, programsIn } from "./programs.js";

/** The sentence that a phrase stands in. */
export interface SentenceContext {
  /** In Markdown. */
  sentence: string;
  plain: string;
  /** The next sentence, in plain words. */
  next: string;
  note: NoteContext;
}

/** What the whole note says that its sentences rely on. */
interface NoteContext extends NotePrograms {
  gates: ReadonlySet<string>;
  /** A note that describes what goes often names it in another sentence. */
  component?: string;
  /** The API group that a bare version belongs to. */
  group?: string;
}

const API_GROUP = /(?<![\w./-])(?:[a-z]+\.)+k8s\.io(?=\/v\d|`? API group)/g;

/** The only group that a note names. kubeadm's notes call its config file "the API". */
function groupOf(note: string): string | undefined {
  const groups = unique(note.match(API_GROUP) ?? []);
  if (groups.length === 0 && leadingProgram(note) === "kubeadm" && !/\boutput\b/.test(note))
    return "kubeadm.k8s.io";
  return groups.length === 1 ? groups[0] : undefined;
}

export const contextOf = (note: string): NoteContext => ({
  leading: leadingProgram(note),
  named: note.includes("--") ? programsIn(note) : [],
  gates: new Set(gatesIn(note)),
  component: /\b(?:component|module|add-?on|binary|tool) (?:called|named) ["`']?([\w-]+)/.exec(note)?.[1],
  group: groupOf(note),
});

type SubjectReader = (phrase: Phrase, context: SentenceContext) => Subject[];

const ADJECTIVES =
  /\b(?:the|an?|all|both|now|already|long|previously|deprecated|legacy|obsolete|unused|experimental|alpha|beta|GA|in-?tree|built-?in|support(?: for)?)(?: |$)/gi;
const AUXILIARIES = / (?:is|are|was|were|ha(?:s|ve)|will|which|that)\b.*|, .*/;
/** A name after one of these is the place or the occasion: "the toleration for the `a/b` taint". */
const PREPOSITION = / (?:of|for|in|on|by|from|with|when|about) /;

/** The phrase without its adjectives and its verb. */
const coreOf = (words: string) => words.replace(ADJECTIVES, "").replace(/[.:]$/, "").trim();
const isQuoted = (name: string, { sentence }: SentenceContext) => sentence.includes(`\`${name}\``);
const isPlaced = (name: string, core: string) => PREPOSITION.test(core.slice(0, core.indexOf(name)));
const lowerFirst = (word: string) => word.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());

/** What an installer stops setting is still there for everyone else. */
const INSTALLER = /kubeadm|kube-up/i;
const PLUGIN_NOUN =
  /\b(?:(admission) (?:plugin|controller)|(auth)(?:entication)? (?:plugin|provider)|(?:storage )?(volume|storage)(?: (?:plugin|driver|type)|(?<=^[a-z]\w+ volume)(?=s$))|plugin)s?\b/i;
const NAME_LIST = /^[\w-]+(?:(?: ?, ?| and |, and )[\w-]+)*$/;

/** "The `a` and `b` auth plugins", "admission plugin `A`", "X volume plugin (`kubernetes.io/x`)". */
const plugins: SubjectReader = ({ words }, context) => {
  const core = coreOf(words);
  const noun = PLUGIN_NOUN.exec(core);
  if (!noun || INSTALLER.test(context.plain)) return [];
  const [, admission, auth, volume] = noun;
  const isScheduler = programsIn(context.plain).includes("kube-scheduler");
  const owner = volume ? "volume" : ((admission ?? auth)?.toLowerCase() ?? (isScheduler && "scheduler"));
  // Manifests go on naming a volume plugin whose work a CSI driver has taken over.
  if (!owner || (volume && /migration to CSI|redirected to/i.test(context.plain))) return [];
  const before = core.slice(0, noun.index).replace(/\b(?:kube-)?scheduler /i, "");
  const after = core.slice(noun.index + noun[0].length).replace(AUXILIARIES, "");
  const registered = volume && /\( ?kubernetes\.io\/([\w-]+)\)/.exec(context.plain)?.[1];
  const list = registered || before.trim() || after.trim();
  if (!NAME_LIST.test(list) || /^(?:two|three|four|some|these|following)$/i.test(list)) return [];
  // A volume goes by its key in a manifest: `git-repo` is `gitRepo`.
  const spelled = (name: string) =>
    volume ? lowerFirst(name).replace(/-(\w)/g, (_, letter) => letter.toUpperCase()) : name;
  return list.split(/ ?,(?: and)? ?| and /).map((name) => ({ type: "plugin", name: spelled(name), owner }));
};

const KEY = /(?<![\w./-])(?:[a-z\d-]+\.)*(?:kubernetes|k8s)\.io\/[\w.-]*\w(?![\w/-])/g;

const labels: SubjectReader = ({ words, following }, { plain }) => {
  if (INSTALLER.test(plain)) return [];
  // A key that is taken out of one place is still good in others.
  if (!/\b(?:label|annotation|taint)s?\b/i.test(words) || /^from\b/.test(following)) return [];
  const core = coreOf(words);
  return (core.match(KEY) ?? [])
    .filter((key) => !isPlaced(key, core))
    .map((key) => ({ type: "label", name: key.replace(/^(container\.[^/]+\/).*/, "$1*") }));
};

const PATH =
  /(?<![\w./])(?:([A-Z]\w+)\.|\.)?((?:[Ss]pec|[Ss]tatus|metadata(?!\.annotations|\.labels))(?:\.\w+)+)(?![\w/])/g;
const KIND_AFTER = /^(?: field)? (?:of|in|for|on|from) (?:an? |the )?([A-Z][a-z]\w+|pod|node|service)\b/;
const KIND_BEFORE = /\b((?!The|Deprecated|Removed|Dropped)[A-Z][a-z]\w+|pod|node|service)(?:'s)? $/;
const CONFIGS = Object.entries({
  KubeletConfiguration: /kubelet(?:'s)? ?config/i,
  KubeProxyConfiguration: /kube.?proxy(?:'s)? ?config/i,
  Config: /\bfield in (?:the )?kubeconfig\b/i,
});

function kindAround(path: string, plain: string): string | undefined {
  const start = plain.indexOf(path);
  const kind = (KIND_AFTER.exec(plain.slice(start + path.length)) ??
    KIND_BEFORE.exec(plain.slice(0, start)))?.[1];
  return kind && capitalised(kind);
}

/** `Service.spec.a`, "the pod `status.a` field", "the `a` field of the kubelet config". */
const fields: SubjectReader = ({ words }, context) => {
  // A field that one API version lacks is still good in the others.
  if (/\b(?:in|from) (?:the )?(?:\S+\/)?v\d(?:(?:alpha|beta)\d)?\b(?!\.\d)/.test(context.plain)) return [];
  const core = coreOf(words);
  const paths = [...core.matchAll(PATH)].filter(([path]) => !isPlaced(path, core));
  if (paths.length > 0) {
    return paths.map(([path, kind, name = ""]) => ({
      type: "field",
      name: name.split(".").map(lowerFirst).join("."),
      owner: kind ?? kindAround(path, context.plain),
    }));
  }
  const kind = /\b([A-Z][a-z]\w+?)(?:'s)? ?[Ss]pec\b/.exec(context.plain)?.[1];
  const [owner = kind] = CONFIGS.find(([, pattern]) => pattern.test(context.plain)) ?? [];
  const parent = owner === kind ? "spec." : "";
  if (!owner || !/\b(?:field|option|setting)s?\b/.test(core)) return [];
  return (core.match(/(?<![\w-])\.?[A-Za-z][\w.]*/g) ?? [])
    .filter(
      (name) =>
        isQuoted(name, context) &&
        !isPlaced(name, core) &&
        !name.startsWith(owner) &&
        !/^kube(?:let|proxy)(?:config|$)/i.test(name),
    )
    .map((name) => ({ type: "field", name: parent + lowerFirst(name.replace(/^\./, "")), owner }));
};

const API_VERSION =
  /(?<![\w./-])(?:[A-Za-z][\w.]*\/v\d+(?:(?:alpha|beta)\d+)?|[A-Za-z]+\.v\d(?:alpha|beta)\d+(?= API)|v\d(?:alpha|beta)\d+|v1(?= [A-Z]\w+ API))(?![\w/]|\.\d)/g;
const KIND = /(?<!^|: |[\w/-])(?!Kubernetes|APIs)[A-Z]+[a-z]\w*|^[A-Z]+[a-z]+[A-Z]\w*/g;
/** The API stays where only a part of it goes, or one client stops using it. */
const NOT_THE_API = /\b(?:fields?|flags?|metrics?|annotations?|objects|gRPC|CRI|clients?|in kubectl)\b/i;
const REPLACEMENT_FOLLOWS = /\b(?:use|in favou?r of|migrate|replaced|renamed)\b/i;

/** The name is a bare version where the sentence gives a kind and no group. */
const apis: SubjectReader = ({ words, following }, { plain, note }) => {
  const [claim = ""] = plain.split(REPLACEMENT_FOLLOWS, 1);
  if (NOT_THE_API.test(claim)) return [];
  const home = /\b(?:resource|kind|type)s?$/.test(words) && /^from /.test(following) ? following : "";
  const versions = unique(words.match(API_VERSION) ?? home.match(API_VERSION) ?? []);
  const kinds = unique(claim.replace(API_VERSION, "-").match(KIND) ?? []);
  return versions.flatMap((version): Subject[] => {
    const isOfGroup = kinds.length === 0 && note.group && !version.includes("/");
    const name = isOfGroup ? `${note.group}/${version}` : version.toLowerCase().replace(/\.(?=v\d)/, "/");
    const type = /(?:config|kubeadm)\.k8s\.io\//.test(name) ? "config" : "api";
    if (kinds.length > 0) return kinds.map((owner) => ({ type, name, owner }));
    return name.includes("/") ? [{ type, name }] : [];
  });
};

const UNDASHED = "[a-z][a-z\\d]*(?:-[a-z\\d]+)*";
const UNDASHED_LIST = `${UNDASHED}(?:(?:,? and |, )${UNDASHED})*`;
const UNDASHED_FLAGS = new RegExp(
  `(?:^|\\b(?:CLI|command.line) )flags? (${UNDASHED_LIST})|^(${UNDASHED_LIST}) flags?\\b`,
);

/** Code that the sentence calls a flag is one, even without its dashes. */
const undashedFlags: SubjectReader = ({ words }, context) => {
  const [, after, before] = UNDASHED_FLAGS.exec(coreOf(words)) ?? [];
  const names = (after ?? before)?.split(/,? and |, /) ?? [];
  // "The `klog` flags" are a family.
  if (names.length === 1 && /\bflags\b/.test(words)) return [];
  const flags = names.filter((name) => isQuoted(name, context) && programsIn(name).length === 0);
  return typedNames(
    flags.map((name) => `--${name}`),
    context,
  );
};

/** A mode of kube-proxy is set by a flag or in its config file. */
const proxyModes: SubjectReader = ({ words }, { plain }) => {
  const mode = /^([a-z]+) (?:proxy.)?mode\b/.exec(coreOf(words.replace(/^marked /i, "")))?.[1];
  if (!mode || !/^(?:ipvs|iptables|nftables|userspace|kernelspace)$/.test(mode) || !/kube.proxy/i.test(plain))
    return [];
  return [
    { type: "flag", name: `--proxy-mode=${mode}`, owner: "kube-proxy" },
    { type: "field", name: `mode=${mode}`, owner: "KubeProxyConfiguration" },
  ];
};

/** A name of two parts could be anything, unless the sentence calls it a metric. */
const shortMetrics: SubjectReader = ({ words }) => {
  const name = /^(?:([a-z\d]+_[a-z\d]+) metric|metrics? ([a-z\d]+_[a-z\d]+))$/.exec(
    coreOf(words.replace(AUXILIARIES, "")),
  );
  return name ? [{ type: "metric", name: name[1] ?? name[2] ?? "" }] : [];
};

const COMPONENT = /^([\w.-]+) (?:component|module|add-?on|binary|tool|package)$/i;

/** A single word that is plainly a name: "the dockershim component", or `tf.estimator` in code. */
const words: SubjectReader = (phrase, context) => {
  const core = coreOf(phrase.words.replace(/^after [^,]*, /i, "").replace(AUXILIARIES, ""));
  const isCode = /^[a-z][\w.-]*$/.test(core) && !/^v\d/.test(core) && isQuoted(core, context);
  const name = COMPONENT.exec(core)?.[1] ?? (isCode ? core : context.note.component);
  return name && programsIn(name).length === 0 ? [{ type: "name", name: lowerFirst(name) }] : [];
};

/** Flags and metrics are known by their shape. A CamelCase name is a gate where the note calls it one. */
export function typedNames(names: readonly string[], { plain, note }: SentenceContext): Subject[] {
  const isListOfGates = SAYS_GATE.test(plain) && plain.endsWith(":");
  return unique(names).flatMap((name): Subject[] => {
    if (name.startsWith("--")) {
      const owners = ownersOfFlags(plain, note);
      return owners.length > 0
        ? owners.map((owner) => ({ type: "flag", name, owner }))
        : [{ type: "flag", name }];
    }
    if (name.includes("_")) return [{ type: "metric", name }];
    return [{ type: isListOfGates || note.gates.has(name) ? "gate" : "name", name }];
  });
}

/** What the phrase of a deprecation or removal names. */
export function subjectsIn(phrase: Phrase, context: SentenceContext): Subject[] {
  // Gates are set through a flag, which outlives them.
  const heads = headsOf(phrase).filter(
    (name) => name !== "--feature-gates" || !SAYS_GATE.test(context.plain.replace(name, "")),
  );
  const named = typedNames(heads, context);
  const described = [plugins, labels, fields, apis, undashedFlags, proxyModes, shortMetrics]
    .map((read) => read(phrase, context))
    .find(({ length }) => length);
  if (described) return [...described, ...named.filter(({ type }) => type !== "name")];
  return named.length > 0 ? named : words(phrase, context);
}
