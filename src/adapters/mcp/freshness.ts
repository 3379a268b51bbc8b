import { z } from "zod";
import { DAY, HOUR } from "../../base/time.js";
import type { Catalog } from "../../model/catalog.js";
import { newestReleases } from "../../model/minors.js";
import { counted, utcTime } from "../../reply/reply.js";
import type { Snapshot } from "../../server/notes-cache.js";

export const dataSchema = z
  .object({
    origin: z.enum(["synced", "shipped"]),
    asOf: z.string(),
    ageHours: z.number(),
    newestRelease: z.string().nullable(),
    syncing: z.boolean(),
    warning: z.string().optional(),
  })
  .describe(
    "How old the facts are. `shipped` facts came with the package, and have no release notes or CVEs.",
  );

export type Data = z.output<typeof dataSchema>;

/** Why there are no synced notes, and what to do. */
function whyNoNotes({ isSyncing, failure, documents }: Snapshot): string {
  const cause = failure ?? documents.find(({ role, error }) => role === "notes" && error)?.error;
  if (cause)
    return `The release notes could not be synced. ${cause.replace(/\.?$/, ".")} It will be tried again.`;
  return isSyncing
    ? "The first sync of the release notes is running, and should end within a few minutes."
    : "No Kubernetes release notes are stored. Put `kubernetes` in SIGWATCH_SOURCES.";
}

function syncedAge({ project }: Catalog, snapshot: Snapshot, now: number) {
  const { documents: all, failure, isSyncing, isUnpublished } = snapshot;
  const documents = all.filter((document) => document.project === project.name);
  // New releases appear in the changelogs that every sync checks.
  const checked = documents.filter(({ role, refresh }) => role === "notes" && refresh === "tick");
  const asOf = Math.min(now, ...checked.map(({ read_at, first_listed_at }) => read_at ?? first_listed_at));
  const unread = documents.filter(
    ({ role, read_at, error }) => role === "notes" && read_at === null && error,
  );
  const cause = isSyncing ? "A sync is running." : (failure ?? checked.find(({ error }) => error)?.error);
  const warnings = [
    now - asOf >= DAY && ["These notes are stale, so newer releases may be missing.", cause],
    isUnpublished && "A sync has found changes that this answer does not include yet.",
    unread[0] && `${counted(unread.length, "changelog")} could not be read, such as ${unread[0].title}.`,
  ];
  return { asOf, warning: warnings.flat().filter(Boolean).join(" ") || undefined };
}

function shippedAge(date: string, snapshot: Snapshot) {
  const isBehind = snapshot.catalogs.some(({ project }) => project.runsOnClusters);
  const warning = isBehind ? "The synced notes are older than the shipped facts." : whyNoNotes(snapshot);
  return { asOf: Date.parse(date), warning };
}

export function dataOf(catalog: Catalog, snapshot: Snapshot, now: number): Data {
  const { shippedAsOf } = catalog;
  const { asOf, warning } = shippedAsOf
    ? shippedAge(shippedAsOf, snapshot)
    : syncedAge(catalog, snapshot, now);
  return {
    origin: shippedAsOf ? "shipped" : "synced",
    asOf: new Date(asOf).toISOString(),
    ageHours: Math.max(0, Math.floor((now - asOf) / HOUR)),
    newestRelease: [...newestReleases(catalog).values()].at(-1) ?? null,
    syncing: snapshot.isSyncing,
    warning,
  };
}

export function dataSentence({ origin, asOf, newestRelease }: Data): string {
  const age =
    origin === "shipped" ? `shipped facts as of ${asOf.slice(0, 10)}` : `synced ${utcTime(Date.parse(asOf))}`;
  return `Data: ${age}; the newest known release is ${newestRelease}.`;
}
