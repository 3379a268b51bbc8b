import { kubeBinaries } from "./cluster/api-server.js";
import { corpus } from "./corpus.js";
import { postgres } from "./database.js";
import { isInstalled } from "./tools.js";

export function teardown(): void {
  if (!corpus) console.log("Skipped the tests on real upstream files: SIGWATCH_CORPUS is not set.");
  if (!postgres) console.log("Skipped the tests on PostgreSQL: SIGWATCH_TEST_POSTGRES is not set.");
  if (!kubeBinaries) console.log("Skipped the tests on a real API server: SIGWATCH_TEST_KUBE is not set.");
  for (const tool of ["helm", "kustomize"])
    if (!isInstalled(tool))
      console.log(`Skipped the tests of --render that need ${tool}: it is not on PATH.`);
}
