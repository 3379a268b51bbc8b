import { compareMinors } from "../../model/minors.js";
import { minorOf } from "../../model/versions.js";
import { type ApiClient, Refusal } from "./client.js";
import type { Gaps } from "./gaps.js";
import type { LiveObject } from "./live-object.js";
import type { Resource } from "./resources.js";

export const CONFIG_MAPS: Resource = {
  name: "configmaps",
  kind: "ConfigMap",
  apiVersions: ["v1"],
  path: "/api/v1/configmaps",
  metadataOnly: false,
};

/** One can take a megabyte. */
const PAGE_SIZE = 50;

/** Until 1.24, kubeadm made a ConfigMap for each minor's kubelets and left the earlier ones behind. */
const kubeletConfigAt = (version: string) =>
  compareMinors(version, "1.24") < 0 ? `kubelet-config-${minorOf(version)}` : "kubelet-config";

/**
 * Reads all of them where that is allowed, and otherwise those in which installers keep the cluster's own
 * configuration. True if it read all.
 */
export async function readConfigMaps(
  client: ApiClient,
  gaps: Gaps,
  version: string,
  read: (object: LiveObject) => Promise<void>,
): Promise<boolean> {
  const kubeletConfig = kubeletConfigAt(version);
  try {
    for await (const object of client.list<LiveObject>(CONFIG_MAPS.path, { pageSize: PAGE_SIZE })) {
      const { name } = object.metadata;
      if (name === kubeletConfig || !/^kubelet-config-1\.\d+$/.test(name)) await read(object);
    }
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const what = "Dashboards, rules and configs in ConfigMaps other than kubeadm's and kube-proxy's";
    if (error.status === 403) gaps.addLimit(`${what}: not allowed to list \`configmaps\`.`);
    else gaps.addFailure(`${what}: the server answered ${error.status}. Scan again.`);
  }
  // The last is EKS's.
  for (const name of ["kubeadm-config", kubeletConfig, "kube-proxy", "kube-proxy-config"]) {
    const object = await gaps.attempt(`configmaps/${name}`, () =>
      client.get<LiveObject>(`/api/v1/namespaces/kube-system/configmaps/${name}`).catch((error) => {
        if (!(error instanceof Refusal && error.status === 404)) throw error;
      }),
    );
    if (object) await read(object);
  }
  return false;
}
