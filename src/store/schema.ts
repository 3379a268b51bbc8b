import type { Kysely } from "kysely";
import type { Gap } from "../model/plan.js";
import type { Provider } from "../model/provider.js";

/* Times are epoch milliseconds, flags are 0 or 1 and structures are JSON text, so both databases hold the same rows. */

export interface DocumentRow {
  project: string;
  url: string;
  title: string;
  role: "notes" | "side";
  refresh: "tick" | "hourly" | "daily" | "weekly" | "once";
  /** Whether its source still names it. */
  listed: number;
  first_listed_at: number;
  /** Whether its releases are news at the first reading: a new minor's file. */
  starts_as_news: number;
  /** Or the digest that its listing gave. */
  etag: string | null;
  hash: string | null;
  /** The format in which it was read. */
  reader: string | null;
  facts: string | null;
  tried_at: number | null;
  read_at: number | null;
  error: string | null;
  failures: number;
  /** Set by a 429; holds for the whole host. */
  paused_until: number | null;
}

export interface ReleaseRow {
  project: string;
  version: string;
  document: string;
  url: string | null;
  date: string | null;
  hash: string;
  /** A release is hashed, parsed and replaced whole, so its notes are one value. */
  notes: string;
}

export interface NewsRow {
  id: number;
  project: string;
  type: "release" | "cve";
  subject: string;
  found_at: number;
}

export interface CatalogRow {
  project: string;
  revision: number;
  /** Its format. */
  build: string;
  content: string;
  /** What saves work when the next revision is derived. */
  cache: string | null;
}

export interface SubscriptionRow {
  id: string;
  workspace: string;
  channel: string;
  project: string;
  topic: "digest" | "deprecations" | "security" | "regressions" | "feature";
  /** What narrows the topic: a SIG, nothing for every SIG, or the feature that is followed. */
  sig: string;
  filter: string;
  schedule: string | null;
  created_by: string;
  /** News up to this id was stored before the subscription. */
  since_news: number;
  /** News up to this id has been looked through. */
  planned_news: number;
  planned_revision: number;
  /** When a daily or weekly digest is next due. */
  due_at: number | null;
}

export interface OutboxRow {
  /** Gives the order within a channel. */
  position: number;
  id: string;
  workspace: string;
  channel: string;
  /** The hash of a row in `replies`. */
  reply: string;
  state: "pending" | "sent" | "refused";
  messages_sent: number;
  thread: string | null;
  /** Since when the next message may exist in the channel without being recorded here. */
  uncertain_since: number | null;
  attempts: number;
  /** When it may be claimed. A claim moves this forward, which is its lease. */
  due_at: number;
  claim: string | null;
  created_at: number;
}

export interface ClusterKey {
  workspace: string;
  channel: string;
  cluster: string;
}

/** All of one cluster's uses of one subject with one value. */
export interface UsesRow extends ClusterKey {
  position: number;
  /** The subject's name, in the form by which it is looked up. */
  name: string;
  count: number;
  /** The first few are apart from the rest, since most messages name no more. */
  first: string;
  rest: string;
}

export interface ScanRow extends ClusterKey {
  /** When it may be claimed. A claim moves this forward, which is its lease. */
  due_at: number;
  claim: string | null;
  /** In a row, since the last good scan. */
  failures: number;
  error: string | null;
}

export interface PlanRow {
  workspace: string;
  channel: string;
  id: string;
  target: string;
  date: string | null;
  clusters: string | null;
  created_by: string;
  created_at: number;
  /** When its progress and posts are next looked at. A claim moves this forward, which is its lease. */
  due_at: number;
  /** Of the catalog, at the last claim. */
  revision: number;
}

export interface Tables {
  projects: { name: string; revision: number };
  documents: DocumentRow;
  /** The last good body of each document. */
  bodies: { project: string; url: string; changed_at: number; next_page: string | null; body: string };
  releases: ReleaseRow;
  cves: { project: string; id: string };
  news: NewsRow;
  catalogs: CatalogRow;
  subscriptions: SubscriptionRow;
  clusters: {
    workspace: string;
    channel: string;
    name: string;
    version: string;
    provider: Provider | null;
    end_of_life: string | null;
    created_by: string;
  };
  /** `outline` is the inventory without its uses. */
  inventories: ClusterKey & { origin: "scan" | "upload"; taken_at: number; outline: string };
  /** An upload that would drop most of an inventory, until its sender confirms it. */
  pending_inventories: ClusterKey & { sent_by: string; inventory: string; expires_at: number };
  uses: UsesRow;
  scans: ScanRow;
  /** `channel` owns the cluster, and `team` may see these namespaces of it. */
  shares: ClusterKey & {
    team: string;
    team_name: string | null;
    namespaces: string;
    created_by: string;
    created_at: number;
  };
  plans: PlanRow;
  /** `basis` is what a cluster's progress was worked out from. A new inventory clears it. */
  plan_clusters: ClusterKey & { basis: string | null; taken_at: number; gap: Gap | null };
  plan_namespaces: ClusterKey & {
    namespace: string;
    open: number;
    fixed: number;
    risks: number;
    subjects: string;
  };
  plan_posts: { workspace: string; channel: string; posted_at: number; plans: string };
  /** What has been sent to a channel. `matter` is a dedup key, and `items` lists note keys, CVE ids or reminders. */
  told: { workspace: string; channel: string; matter: string; items: string };
  /** Many channels get the same digest, so it is stored once. */
  replies: { hash: string; content: string };
  outbox: OutboxRow;
  /** `channel` is empty when the whole installation cannot post. */
  pauses: { workspace: string; channel: string; reason: string; since: number };
  events: { workspace: string; id: string; seen_at: number };
  conversations: { workspace: string; id: string; subject: string; asked_at: number };
}

/** The database, or a transaction on it. */
export type Db = Kysely<Tables>;
