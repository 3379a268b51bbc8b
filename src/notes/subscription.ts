export type Topic = "digest" | "deprecations" | "security";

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
}

/** One thing that a channel asked for. */
export interface Interest extends Filter {
  project: string;
  topic: Topic;
  /** Absent for every SIG. */
  sig?: string;
  /** Absent for "as releases appear". Alerts have none. */
  schedule?: Schedule;
}

export interface Subscription extends Interest {
  id: string;
  workspace: string;
  channel: string;
  createdBy: string;
}
