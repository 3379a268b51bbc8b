import type { Catalog } from "../../model/catalog.js";
import { subjectsEndedBy } from "../../model/citations.js";
import type { Cluster } from "../../model/cluster.js";
import { arrivalOf, isUpcoming, upgradesBetween } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { plannedRemoval } from "../../model/removal.js";
import { replacementAt } from "../../model/replacement.js";
import {
  compareVersions,
  firstOnEachBranch,
  isMinor,
  isPatch,
  isPrerelease,
  minorOf,
} from "../../model/versions.js";
import { changeDetails } from "../../reply/change.js";
import { clusterLines } from "../../reply/clusters.js";
import { removalPhrase, replacementAdvice } from "../../reply/event.js";
import { gistOf } from "../../reply/gist.js";
import { type Block, bold, counted, joined, rich } from "../../reply/reply.js";

function distance({ version }: Cluster, event: string, at: string): string {
  const upgrades = upgradesBetween(version, at);
  if (upgrades > 0) return `${event} is ${counted(upgrades, "upgrade")} away`;
  const lacksPatch = upgrades === 0 && isPatch(at) && (isMinor(version) || compareVersions(version, at) < 0);
  return lacksPatch ? `${event} comes with ${at}` : `${event} already applies`;
}

/** The first release with the change on the cluster's way: on its own branch, or else on the next that has it. */
function reachesAt(change: Change, { version }: Cluster): string {
  const ahead = change.versions.filter(
    (other) => !isPrerelease(other) && upgradesBetween(version, other) >= 0,
  );
  return ahead[0] ?? arrivalOf(change);
}

/** A deprecation or removal: what, from when, what to use instead, and how near it is to each cluster. */
export function alertEntries(catalog: Catalog, change: Change, clusters: readonly Cluster[]): Block[] {
  const arrival = arrivalOf(change);
  const isRemoval = change.alerts.includes("removal");
  const outlook = plannedRemoval(catalog, change);
  const [subject] = subjectsEndedBy(catalog, change);
  const label = isRemoval
    ? change.alerts.includes("deprecation")
      ? "Removed or deprecated"
      : "Removed"
    : "Deprecated";
  const verdict = (cluster: Cluster) => {
    const reaches = reachesAt(change, cluster);
    if (isRemoval) return distance(cluster, "the removal", reaches);
    const { removedIn, isForecast } = outlook;
    if (!removedIn || (isForecast && !isUpcoming(catalog, removedIn)))
      return distance(cluster, "the deprecation", reaches);
    return distance(cluster, isForecast ? "the planned removal" : "the removal", removedIn);
  };

  const backports = firstOnEachBranch(change.versions).filter(
    (version) => isPatch(version) && version !== arrival,
  );
  const where = [isPatch(arrival) ? arrival : minorOf(arrival), ...backports].join(", ");
  const text = joined(
    [
      rich(
        joined([bold(`${label} in ${where}`), !isRemoval && removalPhrase(catalog, change)], ", "),
        ": ",
        gistOf(change, 450),
      ),
      subject && replacementAdvice(replacementAt(catalog, subject)),
      ...clusterLines(catalog, clusters, ({ version }) => minorOf(version), verdict),
    ],
    "\n",
  );
  return [{ type: "entry", text, details: changeDetails(catalog, change) }];
}
