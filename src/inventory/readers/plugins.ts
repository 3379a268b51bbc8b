import type { Evidence } from "../../model/evidence.js";
import type { Node } from "../node.js";
import type { RawUse, Reader } from "../resource.js";

const plugin = (at: Node, owner: string, evidence: Evidence): RawUse[] =>
  /^[A-Za-z\d]{1,80}$/.test(at.text)
    ? [{ subject: { type: "plugin", name: at.text, owner }, evidence, at }]
    : [];

/** The scheduler does not mind an unknown name under `disabled`. */
export const readSchedulerPlugins: Reader = (resource) =>
  resource.is("KubeSchedulerConfiguration")
    ? resource.within("enabled").flatMap((item) => plugin(item.get("name"), "scheduler", "scheduler profile"))
    : [];

/** How a kubeconfig's users sign in. */
export const readKubeconfig: Reader = (resource) => {
  if (!resource.is("Config")) return [];
  const execVersions = resource
    .all("exec")
    .map((exec) => exec.get("apiVersion"))
    .filter(({ text }) => /^client\.authentication\.k8s\.io\/\w{1,20}$/.test(text));
  return [
    ...resource
      .all("auth-provider")
      .flatMap((provider) => plugin(provider.get("name"), "auth", "auth-provider")),
    ...execVersions.map(
      (at): RawUse => ({
        subject: { type: "config", name: at.text, owner: "ExecCredential" },
        evidence: "exec plugin",
        at,
      }),
    ),
  ];
};
