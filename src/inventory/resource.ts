import type { Evidence } from "../model/evidence.js";
import type { Subject } from "../model/subject.js";
import type { ObjectName } from "../model/use.js";
import { Node } from "./node.js";

/** A use, before it is given its object and line. */
export interface RawUse {
  subject: Subject;
  value?: string;
  evidence: Evidence;
  writer?: string;
  at: Node;
}

export type Reader = (resource: Resource) => RawUse[];

const LONGEST_NAME = 253;

/** What the server writes, and what only describes other objects. */
const NOT_ENTERED = new Set(["status", "managedFields", "openAPIV3Schema", "data", "env"]);

const BUILT_IN_GROUP = /^[a-z]*$|\.k8s\.io$/;
const CONFIG_GROUP =
  /^(?:kubeadm|audit|apiserver|(?:kube\w+|apiserver|pod-security\.admission)\.config|\w+\.admission)\.k8s\.io$/;

const isCollection = (value: unknown) => typeof value === "object" && value !== null;

/** One document as the readers see it. A rule file or a dashboard has no `apiVersion` and `kind`. */
export class Resource {
  readonly group: string;
  /** A file that one of Kubernetes' programs reads, as opposed to an object that the server keeps. */
  readonly isConfig: boolean;
  readonly isBuiltIn: boolean;
  private readonly collections = new Map<string, Node[]>();

  constructor(
    readonly root: Node,
    readonly apiVersion = root.get("apiVersion").text,
    readonly kind = root.get("kind").text,
  ) {
    this.group = apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/"))).toLowerCase();
    this.isConfig = CONFIG_GROUP.test(this.group);
    this.isBuiltIn = kind !== "" && BUILT_IN_GROUP.test(this.group);
    this.index(root);
  }

  is(kind: string): boolean {
    return (
      this.isBuiltIn && this.kind.length === kind.length && this.kind.toLowerCase() === kind.toLowerCase()
    );
  }

  get object(): ObjectName {
    const metadata = this.root.get("metadata");
    const textOf = (key: string) => metadata.get(key).text.slice(0, LONGEST_NAME);
    return {
      apiVersion: this.apiVersion.slice(0, LONGEST_NAME),
      kind: this.kind.slice(0, LONGEST_NAME),
      name: textOf("name") || textOf("generateName"),
      namespace: textOf("namespace") || undefined,
    };
  }

  /** Every list or map under this key, at any depth: custom resources hold pod templates where they like. */
  all(key: string): Node[] {
    return this.collections.get(key) ?? [];
  }

  /** The items or values of all of them. */
  within(key: string): Node[] {
    const found: Node[] = [];
    for (const node of this.all(key)) for (const child of node.children) found.push(child);
    return found;
  }

  private index(parent: Node): void {
    const values = parent.value;
    if (Array.isArray(values)) {
      for (let position = 0; position < values.length; position++) {
        if (isCollection(values[position])) this.index(new Node(values[position], position, parent));
      }
      return;
    }
    for (const key in values as object) {
      const value = (values as Record<string, unknown>)[key];
      if (!isCollection(value) || NOT_ENTERED.has(key)) continue;
      const node = new Node(value, key, parent);
      const known = this.collections.get(key);
      if (known) known.push(node);
      else this.collections.set(key, [node]);
      this.index(node);
    }
  }
}
