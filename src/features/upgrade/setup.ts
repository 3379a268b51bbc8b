import type { Cluster } from "../../model/cluster.js";
import type { Provider } from "../../model/provider.js";
import type { Audience } from "../../model/reading.js";
import type { Subject } from "../../model/subject.js";
import { type Inventory, isUseOf } from "../../model/use.js";

/** What is known of the cluster that is to be upgraded. */
export interface Setup {
  provider?: Provider;
  cluster?: Cluster;
  /** `age` is in words, for one that was stored. */
  inventory?: Inventory & { age?: string };
  /** How to give an inventory, where that is not done in chat. */
  howToGive?: string;
}

/** A provider runs the control plane and installs it in its own way. */
export const isProvidersJob = ({ provider }: Setup, audience: Audience | undefined) =>
  provider !== undefined && (audience === "kubeadm" || audience === "control-plane");

/** Whether the inventory would show a use. Manifests show no kubelet's flags, so their silence proves nothing. */
export function wouldShow({ inventory }: Setup, subject: Subject): boolean {
  const { type, owner } = subject;
  if (!inventory || type === "name") return false;
  const isInManifests = type === "api" || type === "label" || owner === "volume";
  return (
    isInManifests ||
    inventory.uses.some((use) =>
      type === "gate" ? isUseOf(use, subject) : use.subject.type === type && use.subject.owner === owner,
    )
  );
}
