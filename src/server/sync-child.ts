import { compileForShortRun } from "../base/compiler.js";
import { messageOf } from "../base/errors.js";
import { syncSources, withRuntime } from "./runtime.js";
import type { SyncJob, SyncOutcome } from "./sync-process.js";

compileForShortRun();

// The bot was killed. Every commit is whole, so the next sync resumes.
process.on("disconnect", () => process.exit());
if (!process.connected) process.exit();

process.once("message", async ({ settings, request }: SyncJob) => {
  const outcome: SyncOutcome = await withRuntime(settings, (runtime) => syncSources(runtime, request)).then(
    (reports) => ({ reports }),
    (error) => ({ error: messageOf(error) }),
  );
  process.send?.(outcome, () => process.exit());
});
