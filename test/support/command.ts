import { vi } from "vitest";

/** Runs a command in this process, and gives its exit code and the first thing that it prints. */
export async function run(command: () => unknown) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  try {
    await command();
    return { exit: process.exitCode ?? 0, output: String(log.mock.calls[0]?.[0]) };
  } finally {
    log.mockRestore();
    process.exitCode = undefined;
  }
}
