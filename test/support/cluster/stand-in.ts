import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { kubeconfigOf } from "./api-server.js";

/**
 * A loopback server that lists Deployments and StorageClasses, for what a real one makes slow: tens of thousands of
 * objects, a change of version, an answer that hangs. It writes its kubeconfig to `file`.
 */
export async function startStandIn(file: string, count: number, deploymentAt: (position: number) => object) {
  const cluster = {
    version: "v1.30.4-eks-a737599",
    /** The status with which each of these paths is refused. */
    refused: {} as Record<string, number>,
    storageClasses: [] as object[],
    /** How many scans have begun. */
    scans: 0,
    /** Every answer waits for this. */
    gate: Promise.resolve(),
    stop() {
      server.close().closeAllConnections();
    },
  };
  function answerTo({ pathname, searchParams }: URL): object {
    if (pathname === "/version") return { gitVersion: cluster.version };
    if (pathname === "/apis")
      return {
        groups: ["apps", "storage.k8s.io"].map((name) => ({
          name,
          versions: [{ groupVersion: `${name}/v1` }],
        })),
      };
    if (pathname === "/apis/storage.k8s.io/v1")
      return { resources: [{ name: "storageclasses", kind: "StorageClass", verbs: ["list"] }] };
    if (pathname.endsWith("/storageclasses")) return { items: cluster.storageClasses };
    if (pathname === "/apis/apps/v1")
      return { resources: [{ name: "deployments", kind: "Deployment", verbs: ["list"] }] };
    if (!pathname.endsWith("/deployments")) return { items: [] };
    const start = Number(searchParams.get("continue"));
    const end = Math.min(count, start + Number(searchParams.get("limit") ?? count));
    const items = Array.from({ length: end - start }, (_, offset) => deploymentAt(start + offset));
    return { items, metadata: { continue: end < count ? `${end}` : "" } };
  }
  const server = createServer(async ({ url = "" }, response) => {
    if (url === "/version") cluster.scans++;
    await cluster.gate;
    response.statusCode = cluster.refused[url.replace(/\?.*/, "")] ?? 200;
    response.end(JSON.stringify(answerTo(new URL(url, "http://127.0.0.1"))));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  writeFileSync(
    file,
    kubeconfigOf({ server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }, {}),
  );
  return cluster;
}
