import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { load } from "js-yaml";
import pMap from "p-map";
import { minorOf } from "../../src/model/versions.js";
import { type Build, buildOf } from "../history/builds.js";
import { type Ask, withServer } from "../history/probes/server.js";
import { refusalAtStart } from "../history/probes/startup.js";
import { type Outcome, probesIn } from "./probes.js";

// Asks real builds about each probe of a file that has `null` as its truth for their minor, and fills that in.
const [file = "", ...versions] = process.argv.slice(2);
if (versions.length === 0) {
  console.error(
    "Give a file and releases: npm run record-values -- scripts/eval/own-values.jsonl 1.29.4 1.34.3",
  );
  process.exit(2);
}

interface Manifest {
  apiVersion: string;
  kind: string;
  spec?: { containers?: { command?: string[] }[] };
}

type Answer = [Outcome, said?: string];

/** By a config's kind, the program and the flag that take it. */
const CONFIG_FLAGS: Record<string, [string, string]> = {
  KubeletConfiguration: ["kubelet", "--config"],
  KubeProxyConfiguration: ["kube-proxy", "--config"],
  KubeSchedulerConfiguration: ["kube-scheduler", "--config"],
  EncryptionConfiguration: ["kube-apiserver", "--encryption-provider-config"],
  AuthenticationConfiguration: ["kube-apiserver", "--authentication-config"],
};

function commandOf(build: Build, text: string): string[] | undefined {
  const { kind, spec } = load(text) as Manifest;
  const [program, flag] = CONFIG_FLAGS[kind] ?? [];
  if (program) return [program, `${flag}=${build.write(`${randomUUID()}.yaml`, text)}`];
  const command = spec?.containers?.[0]?.command;
  return command?.[0]?.startsWith("kube") ? command : undefined;
}

async function start(build: Build, [program = "", ...args]: string[]): Promise<Answer> {
  const refusal = await refusalAtStart(build, program, args);
  return refusal ? ["refused", refusal.replace(/^.*?\.go:\d+\] /, "")] : ["accepted"];
}

async function create(ask: Ask, text: string, paths: Map<string, string>): Promise<Answer | undefined> {
  const manifest = load(text) as Manifest;
  const { apiVersion, kind } = manifest;
  if (!paths.has(apiVersion)) {
    const root = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
    const served = await ask(root);
    paths.set(apiVersion, root);
    for (const { name, kind, namespaced } of served.status === 200 ? JSON.parse(served.text).resources : [])
      if (!name.includes("/"))
        paths.set(`${apiVersion} ${kind}`, `${root}${namespaced ? "/namespaces/default" : ""}/${name}`);
  }
  const path = paths.get(`${apiVersion} ${kind}`);
  if (!path) return undefined;
  const { status, text: body, warnings } = await ask(`${path}?dryRun=All&fieldValidation=Strict`, manifest);
  if (status >= 300) return ["refused", JSON.parse(body).message];
  return warnings.length > 0 ? ["warned", warnings.join(" ").replaceAll("299 - ", "")] : ["accepted"];
}

const probes = probesIn(file).map((probe) => ({ said: {} as Record<string, string>, ...probe }));
for (const version of versions) {
  const [build, minor] = [buildOf(version), minorOf(version)];
  const open = probes.filter(({ truth }) => truth[minor] === null);
  const record = ({ truth, said }: (typeof probes)[number], answer: Answer | undefined) => {
    if (!answer) delete truth[minor];
    else truth[minor] = answer[0];
    if (answer?.[1]) said[minor] = answer[1].slice(0, 200);
  };
  const commands = new Map(open.map((probe) => [probe, commandOf(build, probe.text)]));
  const objects = open.filter((probe) => !commands.get(probe));
  const paths = new Map<string, string>();
  const createAll = async (ask: Ask) => {
    for (const probe of objects) record(probe, await create(ask, probe.text, paths));
  };
  if (objects.length > 0) await withServer(build, createAll, { "allow-privileged": "true" });
  await pMap(commands, async ([probe, command]) => command && record(probe, await start(build, command)), {
    concurrency: 3,
  });
  writeFileSync(file, probes.map(({ said, ...probe }) => `${JSON.stringify({ ...probe, said })}\n`).join(""));
}
