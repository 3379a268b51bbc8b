import { InputError } from "../../base/errors.js";
import type { ChannelRef } from "../../delivery/sender.js";
import type { Catalog } from "../../model/catalog.js";
import { compareMinors, nextMinor } from "../../model/minors.js";
import { providerOfVersion } from "../../model/provider.js";
import { minorOf, readVersion } from "../../model/versions.js";
import type { TypedCluster } from "../../question/cluster.js";
import { clustersIn, ownClustersIn, saveCluster } from "../../store/clusters.js";
import type { Db } from "../../store/schema.js";

const MOST_CLUSTERS = 200;

/** For what a person sends. A scan is believed, however far it is ahead of the notes. */
export function refuseUnknownVersions(catalog: Catalog, clusters: readonly TypedCluster[]): void {
  const [newest = ""] = catalog.releases.keys();
  const unknown = clusters.find(
    ({ version }) => !version.startsWith("1.") || compareMinors(version, nextMinor(newest)) > 0,
  );
  if (unknown)
    throw new InputError(
      `${unknown.version} is not a known ${catalog.project.title} version; the newest is ${newest}. Nothing was stored.`,
    );
}

/** A channel cannot change a cluster that is shared with it. */
export async function refuseShared(db: Db, { workspace, channel }: ChannelRef, names: readonly string[]) {
  const clusters = await clustersIn(db, workspace, [channel]);
  const shared = clusters.find(({ name, share }) => share && names.includes(name));
  if (shared)
    throw new InputError(
      `${shared.name} is shared with this channel read-only, so nothing was changed. \`shares\` says which channel owns it, and \`unshare ${shared.name}\` stops seeing it here.`,
    );
}

/** Adds or updates clusters, keeping what still holds of what was said before. Call within `exclusively`. */
export async function rememberClusters(
  db: Db,
  { workspace, channel }: ChannelRef,
  clusters: readonly TypedCluster[],
  user?: string,
): Promise<void> {
  const known = new Map(
    (await ownClustersIn(db, workspace, [channel])).map((cluster) => [cluster.name, cluster]),
  );
  if (new Set([...known.keys(), ...clusters.map(({ name }) => name)]).size > MOST_CLUSTERS) {
    throw new InputError(
      `A channel can have ${MOST_CLUSTERS} clusters. Drop some with \`cluster forget NAME\`. Nothing was stored.`,
    );
  }
  for (const { name, version, provider, endOfLife, isSelfManaged } of clusters) {
    const old = known.get(name);
    // A vendor's date belongs to a minor, so it outlives a patch but not an upgrade.
    const keptDate = old && minorOf(old.version) === minorOf(version) ? old.endOfLife : undefined;
    await saveCluster(db, workspace, {
      name,
      version,
      provider: isSelfManaged ? undefined : (provider ?? old?.provider),
      endOfLife: endOfLife ?? keptDate,
      channel,
      // A cluster that only a scan has named is the channel's own, with no person to tell of a pause.
      createdBy: user ?? old?.createdBy ?? channel,
    });
  }
}

/** A cluster at the version that its control plane gives: `v1.30.4-eks-a737599`. */
export const clusterAt = (name: string, given: string): TypedCluster => ({
  name,
  version: readVersion(given) ?? given,
  provider: providerOfVersion(given),
});
