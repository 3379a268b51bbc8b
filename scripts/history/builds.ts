import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { groupBy } from "../../src/base/collections.js";

/** Refuses every connection, so a program that wants the network fails at once. */
export const CLOSED_PORT = "127.0.0.1:9";

export const WORK = join(tmpdir(), "sigwatch-history");

/** One release's real programs. */
export interface Build {
  version: string;
  path(program: string): string;
  /** All that the program prints, however it ends. */
  run(program: string, args: string[]): Promise<string>;
  /** A scratch file. */
  write(name: string, content: string): string;
  /** The names that stand in the program's bytes. It cannot know any other. */
  spelt(program: string, names: Iterable<string>): string[];
}

/** In one pass, since a search for each of 500 names in 100 MB takes half a minute. */
function foundIn(bytes: Buffer, names: string[]): string[] {
  const byStart = groupBy(names, (name) => Buffer.from(name.padEnd(3)).readUIntBE(0, 3));
  const isStart = new Uint8Array(2 ** 24);
  for (const start of byStart.keys()) isStart[start] = 1;
  const found = new Set<string>();
  for (let at = 0, start = 0; at < bytes.length; at++) {
    start = ((start << 8) | bytes[at]) & 0xffffff;
    if (!isStart[start]) continue;
    const text = bytes.toString("latin1", at - 2, at + 80);
    for (const name of byStart.get(start) ?? []) if (text.startsWith(name)) found.add(name);
  }
  return names.filter((name) => name.length < 3 || found.has(name));
}

/** Installs the release from conda-forge unless it is there. */
export function buildOf(version: string): Build {
  const prefix = join(tmpdir(), `kube-${version}`);
  if (!existsSync(join(prefix, ".installed")) || !existsSync(join(prefix, "bin", "kubelet"))) {
    const packages = ["server", "node", "client"].map((part) => `kubernetes-${part}=${version}`);
    const command = existsSync(join(prefix, "conda-meta")) ? "install" : "create";
    const channel = ["--override-channels", "-c", "conda-forge"];
    execFileSync("micromamba", [command, "-q", "-y", "-p", prefix, ...channel, ...packages, "etcd"]);
    writeFileSync(join(prefix, ".installed"), "");
  }
  const home = join(WORK, version, "scratch");
  mkdirSync(home, { recursive: true });
  const path = (program: string) => join(prefix, "bin", program);
  const env = { HOME: home, HTTP_PROXY: CLOSED_PORT, HTTPS_PROXY: CLOSED_PORT };
  return {
    version,
    path,
    run: (program, args) =>
      new Promise((resolve, reject) => {
        const options = { env, cwd: home, timeout: 120_000, maxBuffer: 2 ** 26 };
        execFile(path(program), args, options, (error, stdout, stderr) => {
          // Silence would be read as acceptance.
          if (error && typeof error.code !== "number") reject(error);
          else resolve(`${stderr}\n${stdout}`);
        });
      }),
    write(name, content) {
      writeFileSync(join(home, name), content);
      return join(home, name);
    },
    spelt: (program, names) => foundIn(readFileSync(path(program)), [...names]),
  };
}

/** Asks a build once. Delete the file to ask again. */
export async function remembered<T>(build: Build, name: string, ask: () => Promise<T>): Promise<T> {
  const file = join(WORK, build.version, `${name}.json`);
  if (!existsSync(file)) {
    console.error(`Asking ${build.version}: ${name}`);
    writeFileSync(file, JSON.stringify(await ask(), null, 1));
  }
  return JSON.parse(readFileSync(file, "utf8"));
}
