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
  /** In Markdown. */
  sentence: string;
}

/** All that replies need from a note's English. It depends on the text alone, so it is read once. */
export interface Reading {
  statements?: Statement[];
  /** The names that it calls feature gates. */
  gates?: string[];
  /** In Markdown, the sentences that say what goes and what to use instead, where there are others too. */
  gist?: string;
  /** In Markdown, the opening and what follows the words "action required", where they stand further on. */
  action?: string;
  /** Who alone can act on it, unless that is anyone who runs the project. */
  audience?: "developers" | "kubeadm" | "control-plane";
}
