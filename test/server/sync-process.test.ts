import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { expect, it, onTestFinished, vi } from "vitest";
// The built module, whose child is a file that Node can run.
import { syncInChild } from "../../dist/server/sync-process.js";
import { scratchFolder } from "../support/bot.js";

/** Syncs in a real child process that first runs this code. */
async function failureAfter(code, deadlineMs = undefined) {
  const preload = join(scratchFolder(), "preload.cjs");
  writeFileSync(preload, code);
  vi.stubEnv("NODE_OPTIONS", `--require "${preload}"`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const logs = [];
  const settings = { databaseUrl: "file::memory:", mirror: scratchFolder(), githubToken: "ghp_hunter2" };
  const { message } = await syncInChild(
    { settings, request: { scope: "all" } },
    { signal: new AbortController().signal, log: pino({}, { write: (line) => logs.push(line) }), deadlineMs },
  ).catch((error) => error);
  return { message, log: logs.join("") };
}

it("names the likely cause when the child is killed", async () => {
  expect((await failureAfter('process.kill(process.pid, "SIGKILL")')).message).toMatch(/SIGKILL.*memory/);
});

it("stops a child that hangs, even one that would ignore SIGTERM", async () => {
  const { message } = await failureAfter('process.on("SIGTERM", () => {}); for (;;);', 500);
  expect(message).toContain("had not ended after 0.5 s");
});

it("logs what a crashing child printed, without the token", async () => {
  const { message, log } = await failureAfter('throw new Error("no such module for ghp_hunter2")');
  expect(message).toContain("code 1");
  expect(log).toContain("no such module for [token]");
  expect(log).not.toContain("hunter2");
});
