import { concatenated } from "../base/collections.js";
import type { AddonFacts } from "./addon.js";
import type { Event, KnownReplacement } from "./event.js";
import type { LifecycleFacts } from "./lifecycle-facts.js";

/** What upstream's JSON says of one PR in one release. */
export interface Label {
  version: string;
  pr: number;
  sigs: string[];
  kinds: string[];
  keps: string[];
  actionRequired: boolean;
}

/** Everything that documents give besides notes. Each is a list, so several documents can add to it. */
export interface Facts extends LifecycleFacts, AddonFacts {
  /** As each document states them; `Catalog.events` has them merged. */
  events: Event[];
  replacements: KnownReplacement[];
  /** Minors that have a changelog. */
  minors: string[];
  /** Releases whose labels upstream has published. */
  labelledVersions: string[];
  labels: Label[];
  sigs: { label: string; name: string }[];
  dates: { version: string; date: string }[];
  /** Addresses of further pages of a paged list. */
  pages: string[];
  /** The files of a folder, by the address of its listing. */
  files: { listing: string; name: string; digest?: string }[];
}

export function mergeFacts(parts: readonly Partial<Facts>[]): Partial<Facts> {
  const names = new Set(parts.flatMap((part) => Object.keys(part) as (keyof Facts)[]));
  return Object.fromEntries(
    [...names].map((name) => [name, concatenated<unknown>(parts.map((part) => part[name] ?? []))]),
  );
}
