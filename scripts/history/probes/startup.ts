import { spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { dirname } from "node:path";
import { type Build, CLOSED_PORT } from "../builds.js";

const LONGEST_START = 180_000;
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

/** For each program, the flags that keep it to loopback and scratch files, and what it says once its settings pass. */
function harnessOf(build: Build, program: string): { flags: string[]; passed: RegExp } {
  const key = build.write("startup-key.pem", privateKey.export({ type: "pkcs1", format: "pem" }).toString());
  const folder = dirname(key);
  const master = `--master=http://${CLOSED_PORT}`;
  const writeConfig = `--write-config-to=${folder}/written.yaml`;
  switch (program) {
    case "kubelet":
      return {
        flags: [
          // Without a lock file this ends the kubelet after validation, before it touches the machine.
          "--exit-on-lock-contention",
          `--root-dir=${folder}/kubelet`,
          `--cert-dir=${folder}/kubelet-certificates`,
          `--container-runtime-endpoint=unix://${folder}/no.sock`,
        ],
        passed: /cannot exit on lock file contention/,
      };
    case "kube-proxy":
      return { flags: [writeConfig], passed: /Wrote configuration/ };
    case "kube-scheduler":
      return { flags: [master, "--secure-port=0", writeConfig], passed: /Wrote configuration/ };
    case "kube-controller-manager":
      return { flags: [master, "--secure-port=0"], passed: /attempting to acquire leader lease/i };
    default:
      return {
        flags: [
          `--etcd-servers=http://${CLOSED_PORT}`,
          "--bind-address=127.0.0.1",
          "--advertise-address=127.0.0.1",
          "--endpoint-reconciler-type=none",
          "--secure-port=16443",
          "--permit-port-sharing",
          `--cert-dir=${folder}/certificates`,
          `--service-account-issuer=https://${CLOSED_PORT}/cluster`,
          `--service-account-key-file=${key}`,
          `--service-account-signing-key-file=${key}`,
        ],
        passed: /validating admission controller\(s\) successfully/,
      };
  }
}

/** Starts a program and stops it again. Gives its last words if it refuses its settings. */
export async function refusalAtStart(
  build: Build,
  program: string,
  args: string[],
): Promise<string | undefined> {
  const { flags, passed } = harnessOf(build, program);
  const env = { HTTP_PROXY: CLOSED_PORT, HTTPS_PROXY: CLOSED_PORT };
  const child = spawn(build.path(program), [...flags, ...args], {
    env,
    timeout: LONGEST_START,
    killSignal: "SIGKILL",
  });
  let said = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk) => {
      said += chunk;
      if (passed.test(said)) child.kill("SIGKILL");
    });
  const [code] = await once(child, "close");
  if (passed.test(said)) return undefined;
  if (code === null)
    throw new Error(`${program} ${build.version} neither started nor ended: ${said.slice(-500)}`);
  const lines = said.trim().split("\n");
  return lines.findLast((line) => /^[EF]\d{4}|^Error|^panic|err=/.test(line)) ?? lines.at(-1);
}
