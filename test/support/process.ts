import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

const CLOSED_PORT = "http://127.0.0.1:9";

export type Env = Record<string, string | undefined>;

/** The built command in a child process that inherits no settings and can reach only what `env` names. */
export function launch(args: string[], env: Env, cwd = tmpdir(), main = MAIN) {
  const child = spawn(process.execPath, [main, ...args], {
    cwd,
    env: { SIGWATCH_MIRROR: CLOSED_PORT, SLACK_API_URL: `${CLOSED_PORT}/api/`, ...env },
  });
  const running = {
    child,
    stdout: "",
    stderr: "",
    /** Resolves once its sync process has ended too, so that its files can be removed. */
    exit: once(child, "close").then(([code]) => code as number | null),
    /** How many syncs have ended, by the log. */
    syncs: () => running.stderr.match(/"msg":"Synced"/g)?.length ?? 0,
    /** Waits until a sync that started after this call has ended. */
    async nextSync() {
      const target = running.syncs() + 2;
      await eventually(
        () => running.syncs() >= target,
        () => running.stderr,
      );
    },
    stop(signal: NodeJS.Signals = "SIGKILL") {
      child.kill(signal);
      return running.exit;
    },
  };
  child.stdin.on("error", () => {});
  child.stdout.setEncoding("utf8").on("data", (text) => {
    running.stdout += text;
  });
  child.stderr.setEncoding("utf8").on("data", (text) => {
    running.stderr += text;
  });
  return running;
}

export async function run(args: string[], env: Env, input = "", cwd?: string) {
  const running = launch(args, env, cwd);
  running.child.stdin.end(input);
  const code = await running.exit;
  return { code, stdout: running.stdout, stderr: running.stderr };
}

export async function eventually<T>(
  look: () => T | Promise<T>,
  explain = () => look.toString(),
  timeoutMs = 100_000,
): Promise<T> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(50)) {
    const seen = await look();
    if (seen) return seen;
  }
  throw new Error(`Waited in vain: ${explain().slice(-2000)}`);
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** The PRs that a message links. */
export function prsIn(markup: string): number[] {
  return [...markup.matchAll(/\/pull\/(\d+)\|#\1>/g)].map(([, pr]) => Number(pr));
}
