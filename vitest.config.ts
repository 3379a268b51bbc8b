import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// A closed port: a test that forgets its own mirror or Slack fails instead of reaching the network.
const closed = "http://127.0.0.1:9";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    env: { SIGWATCH_MIRROR: closed, SLACK_API_URL: `${closed}/api/` },
    globalSetup: ["test/support/announce-skips.ts", "test/support/run-folder.ts"],
    // Many tests wait on timers and other processes, and on two cores the default is a single worker.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
