import { unique } from "../base/collections.js";
import type { Note } from "./note.js";
import { compareVersions, isPrerelease, minorOf } from "./versions.js";

export type Topic = "digest" | "deprecations" | "security" | "regressions" | "feature";

/** Posts on these wait for a quiet spell or a schedule. The others are alerts, which never wait. */
export const WAITING_TOPICS: readonly Topic[] = ["digest", "feature"];

export interface Schedule {
  period: "daily" | "weekly";
  /** `HH:MM` in `zone`. */
  time: string;
  /** An IANA name. */
  zone: string;
  /** 1 is Monday, 7 Sunday. Used when weekly. */
  weekday: number;
}

/** Which notes a subscription wants. An empty list allows everything. */
export interface Filter {
  kinds: string[];
  /** `1.33`, or `1.33+` for that minor and every later one. */
  minors: string[];
  prereleases: boolean;
  /** Only the deprecations that affect what the channel's clusters use. */
  mine?: boolean;
}

/** One thing that a channel asked for. */
export interface Interest extends Filter {
  project: string;
  topic: Topic;
  /** Absent for every SIG. */
  sig?: string;
  /** With the topic `feature`: a gate's name, `KEP-2400` or an acronym such as `DRA`. */
  feature?: string;
  /** Absent for "as releases appear". Alerts have none. */
  schedule?: Schedule;
}

export interface Subscription extends Interest {
  id: string;
  workspace: string;
  channel: string;
  createdBy: string;
}

/** When a digest goes out if no time or day was chosen: on Monday at nine. */
export const DEFAULT_SCHEDULE: Pick<Schedule, "time" | "weekday"> = { time: "09:00", weekday: 1 };

export const EVERYTHING: Filter = { kinds: [], minors: [], prereleases: false };

export function allowsMinor(minors: readonly string[], version: string): boolean {
  const minor = minorOf(version);
  return (
    minors.length === 0 ||
    minors.some((wanted) =>
      wanted.endsWith("+") ? compareVersions(minor, wanted.slice(0, -1)) >= 0 : minor === wanted,
    )
  );
}

/** Everything but the SIG. */
export function passesFilter({ kinds, minors, prereleases }: Filter, note: Note): boolean {
  return (
    (prereleases || !isPrerelease(note.version)) &&
    allowsMinor(minors, note.version) &&
    (kinds.length === 0 || note.kinds.some((kind) => kinds.includes(kind)))
  );
}

export function wants(interest: Filter & Pick<Interest, "sig">, note: Note): boolean {
  return (interest.sig === undefined || note.sigs.includes(interest.sig)) && passesFilter(interest, note);
}

/** The SIGs that these interests follow; none if one of them follows all. */
export function sigsFollowedBy(interests: readonly Pick<Interest, "sig">[]): string[] {
  return interests.some(({ sig }) => sig === undefined)
    ? []
    : unique(interests.flatMap(({ sig }) => sig ?? []));
}
