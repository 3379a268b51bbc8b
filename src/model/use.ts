import type { Subject } from "./subject.js";

export interface ObjectName {
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string;
}

/** Where a team uses a subject. It is read without a catalog, so it also meets what is announced later. */
export interface Use {
  subject: Subject;
  /** Only what a verdict needs: a gate's setting. */
  value?: string;
  /** The object that it was found in. An env file or a dashboard has none. */
  object?: ObjectName;
  file?: string;
  line?: number;
  /** In a live cluster, the manager that wrote it. */
  writer?: string;
  /** How it is known to be used, in the bot's own words and with no value from the input. */
  evidence: string;
}

/** What one cluster, or one set of files, is known to use. */
export interface Inventory {
  uses: Use[];
  /** How many objects were read. */
  objects: number;
  /** Of a live control plane, as it gives it: `v1.30.4-eks-a737599`. */
  version?: string;
  nodes?: { name: string; version: string }[];
  /** What could not be seen, and why. */
  unseen: string[];
}
