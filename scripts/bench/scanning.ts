import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { deployment } from "../../test/support/cluster/seed.js";
import { startStandIn } from "../../test/support/cluster/stand-in.js";
import { type Env, MAIN } from "../../test/support/process.js";
import { peakMegabytes, REPORT_MEMORY } from "./processes.js";

/** With the records that a server keeps of an apply, which are half of a real object's size. */
function applied(position: number) {
  const object = deployment(`app-${position}`, { emptyDir: {} });
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(object) };
  const fieldsV1 = Object.fromEntries(Array.from({ length: 100 }, (_, field) => [`f:field${field}`, {}]));
  const managedFields = [{ manager: "deployer", operation: "Apply", apiVersion: "apps/v1", fieldsV1 }];
  return { ...object, metadata: { ...object.metadata, annotations, managedFields } };
}

/** Peak resident megabytes of `scan` and of `inventory` on a cluster of so many Deployments. */
export async function scanMemory(env: Env, folder: string, objects: number) {
  const KUBECONFIG = join(folder, "kubeconfig");
  const cluster = await startStandIn(KUBECONFIG, objects, applied);
  async function peakOf(...args: string[]): Promise<number> {
    const { stdout, stderr } = await promisify(execFile)(
      process.execPath,
      ["--import", REPORT_MEMORY, MAIN, ...args],
      {
        env: { ...env, KUBECONFIG },
      },
    );
    if (JSON.parse(stdout).objects !== objects) throw new Error(`${args[0]} did not read ${objects} objects`);
    return peakMegabytes(stderr);
  }
  try {
    return { scan: await peakOf("scan", "--target", "1.31", "--json"), inventory: await peakOf("inventory") };
  } finally {
    cluster.stop();
  }
}
