import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { arrivalOf, isUpcoming, upgradesBetween } from "../../model/minors.js";
import { plannedRemoval } from "../../model/removal.js";
import { compareVersions, isMinor, isPatch, isPrerelease, minorOf } from "../../model/versions.js";
import { clusterLines } from "../../reply/clusters.js";
import { counted, joined, type Rich } from "../../reply/reply.js";
import { type AlertItem, isCollective } from "./items.js";

function distance({ version }: Cluster, event: string, at: string): string {
  const upgrades = upgradesBetween(version, at);
  if (upgrades > 0) return `${event} is ${counted(upgrades, "upgrade")} away`;
  const lacksPatch = upgrades === 0 && isPatch(at) && (isMinor(version) || compareVersions(version, at) < 0);
  return lacksPatch ? `${event} comes with ${at}` : `${event} already applies`;
}

/** The first release with the item on the cluster's way: on its own branch, or else on the next that has it. */
function reachesAt({ mentions: [mention], events: [event] }: AlertItem, { version }: Cluster): string {
  if (!mention) return event?.version ?? "";
  const ahead = mention.change.versions.find(
    (other) => !isPrerelease(other) && upgradesBetween(version, other) >= 0,
  );
  return ahead ?? arrivalOf(mention.change);
}

/** How near an item is to each of the channel's clusters. */
export function distanceLines(catalog: Catalog, item: AlertItem, clusters: readonly Cluster[]): Rich {
  if (isCollective(item) || item.type === "security") return [];
  const [mention] = item.mentions;
  const verdict = (cluster: Cluster) => {
    const reaches = reachesAt(item, cluster);
    if (item.type !== "deprecated")
      return distance(cluster, item.type === "removed" ? "the removal" : "the change", reaches);
    const { removedIn, isForecast } = mention
      ? plannedRemoval(catalog, mention.change)
      : { removedIn: undefined, isForecast: true };
    if (!removedIn || (isForecast && !isUpcoming(catalog, removedIn)))
      return distance(cluster, "the deprecation", reaches);
    return distance(cluster, isForecast ? "the planned removal" : "the removal", removedIn);
  };
  return joined(
    clusterLines(catalog, clusters, ({ version }) => minorOf(version), verdict),
    "\n",
  );
}
