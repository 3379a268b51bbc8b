import type { Step } from "./event.js";
import type { Subject } from "./subject.js";

/** What one sentence of a note says happened to some subjects. It may name none. */
export interface Statement {
  subjects: Subject[];
  /** `restored` takes a removal back. */
  step: Step | "restored";
  /** The minor that the sentence itself gives: "GA since v1.22", "will be removed in v1.40". */
  version?: string;
  /** In the future tense. */
  isPlan?: boolean;
  onByDefault?: boolean;
  locked?: boolean;
  /** A removal is of a gate, and not only of what the gate controls. */
  mentionsGate?: boolean;
  /** By a subject's name, what to use instead. */
  replacements?: Record<string, string>;
  /** In Markdown. */
  sentence: string;
}

/** Who alone can act on something, unless that is anyone who uses the project. */
export type Audience = "developers" | "kubeadm" | "control-plane";

/** The kinds of changed behaviour. `other` is a change that the note itself warns of. */
export const BEHAVIOUR_TYPES = [
  "permission",
  "startup",
  "policy",
  "disabled",
  "default",
  "refusal",
  "node",
  "skew",
  "output",
  "other",
  "stop",
] as const;

export type BehaviourType = (typeof BEHAVIOUR_TYPES)[number];

/** How a note words a deprecation or a removal. */
export interface Ending {
  /** In Markdown, the sentence that says what goes, where there are others, and one that says what to use instead. */
  sentence?: string;
  advice?: string;
  /** Absent for a plain deprecation or removal. `gate`: only a feature gate goes, as after a graduation. */
  type?: "turned-off" | "gate" | "postponed";
  /** `component` is a runtime, a mode, a plugin or a provider. */
  what?: "component" | "field" | "setting" | "metric";
  /** What goes is a preview or did nothing, or the note only adds a warning. */
  isSlight?: true;
}

/** All that replies need from a note's English. It depends on the text alone, so it is read once. */
export interface NoteAnalysis {
  statements?: Statement[];
  ending?: Ending;
  /** The stage to which it promotes a feature. */
  promotion?: "beta" | "stable";
  /** The names that it calls feature gates. */
  gates?: string[];
  /** The names that it calls features, which are often gates too. */
  features?: string[];
  /** In Markdown, the sentences that say what goes and what to use instead, where there are others too. */
  gist?: string;
  /** It says so itself, whatever upstream's label. */
  needsNoAction?: true;
  /** A change that an unchanged setup will notice. */
  behaviour?: { sentence: string; type: BehaviourType };
  /** The sentence that sets a new minimum version of the kernel, a runtime, etcd or the like. */
  requirement?: string;
  /** It fixes a regression, which may be dated to a minor or a release. */
  regression?: { since?: string };
  audience?: Audience;
  /** The text without its sentences on kubeadm, where it is for others too. */
  withoutKubeadm?: string;
}
