import { unique } from "../../src/base/collections.js";
import { minorOf } from "../../src/model/versions.js";
import { type Build, remembered } from "./builds.js";
import { flagsOnPage, labelSections, type Pages } from "./pages.js";
import { probeServer, type ServerAnswers } from "./probes/apis.js";
import {
  type ConfigAnswer,
  defaultSchedulerPlugins,
  probeAuthPlugins,
  probeConfigs,
  probeSchedulerPlugins,
} from "./probes/configs.js";
import { type FlagAnswers, probeFlags } from "./probes/flags.js";
import { probeGates } from "./probes/gates.js";
import {
  admissionPluginsInHelp,
  COMMANDS,
  flagsInHelp,
  type GateState,
  gatesInHelp,
  helpOf,
} from "./probes/help.js";
import { readLifecycles } from "./probes/lifecycles.js";
import { withServer } from "./probes/server.js";

/** All that one release's programs said. */
export interface Answers extends ServerAnswers {
  minor: string;
  gates: Record<string, GateState>;
  /** By program and flag, what it says of the flag. */
  flags: Record<string, Record<string, string>>;
  configs: ConfigAnswer[];
  admission: string[];
  scheduler: string[];
  auth: Record<string, string>;
  lifecycles: ReturnType<typeof readLifecycles>;
}

/** Deprecated in favour of fields, and not on the page of labels. */
const SECCOMP_KEYS = [
  "seccomp.security.alpha.kubernetes.io/pod",
  "container.seccomp.security.alpha.kubernetes.io/*",
];

const NAMED_GATE =
  /\b[A-Z]\w*[a-z][A-Z]\w*(?=`? feature[ -]?gate)|(?<=[Ff]eature[ -]?gate `?)[A-Z]\w*[a-z][A-Z]\w*/g;

async function inTurn<T>(builds: Build[], ask: (build: Build, index: number) => Promise<T>): Promise<T[]> {
  const answers: T[] = [];
  for (const [index, build] of builds.entries()) answers.push(await ask(build, index));
  return answers;
}

/** A program cannot list what it hides, so it is asked for every name that any component's page or any note has. */
async function flagsOf(builds: Build[], pages: Pages, program: string): Promise<Record<string, string>[]> {
  const elsewhere = [
    ...(pages.changelogs.match(/(?<![\w-])--[a-z]+(?:-[a-z0-9]+)+/g) ?? []),
    ...[...pages.programs.values()].flatMap(Object.values).flatMap(flagsOnPage),
  ];
  const accepted = builds.map(() => ({}));
  for (const command of COMMANDS[program]) {
    const listed = await inTurn(builds, async (build) => [
      ...flagsInHelp(await helpOf(build, program, command)).keys(),
    ]);
    // Each refusal costs a start of the program, and a flag that comes back is listed again.
    let candidates = unique([...listed.flat(), ...(command.length > 0 ? [] : elsewhere)]);
    await inTurn(builds, async (build, index) => {
      const answers: FlagAnswers = await remembered(build, ["flags", program, ...command].join("-"), () =>
        probeFlags(build, program, command, candidates),
      );
      candidates = unique([...candidates, ...Object.keys(answers.accepted)]).filter(
        (flag) => !answers.refused.includes(flag),
      );
      accepted[index] = { ...answers.accepted, ...accepted[index] };
    });
  }
  return accepted;
}

/** Oldest build first. */
export async function askBuilds(builds: Build[], pages: Pages): Promise<Answers[]> {
  const helps = await inTurn(builds, (build) => helpOf(build, "kube-apiserver"));
  const gateNames = unique([
    ...pages.gates.map(({ name }) => name),

    ...[...pages.gateLists.values()].flatMap((list) => list.match(/(?<=^- name: )\w+/gm) ?? []),
    ...[...helps, ...[...pages.programs.values()].flatMap(Object.values)].flatMap((help) => [
      ...gatesInHelp(help).keys(),
    ]),
  ]);
  let noted = unique(pages.changelogs.match(NAMED_GATE) ?? []);
  const gates = await inTurn(builds, (build) =>
    remembered(build, "gates", async () => {
      const known = await probeGates(build, unique([...gateNames, ...noted]));
      // A word that a build holds and refuses is some type's name, and need not be tried again.
      const spelt = build.spelt("kube-apiserver", noted);
      noted = noted.filter((name) => name in known || !spelt.includes(name));
      return known;
    }),
  );
  const flags = new Map<string, Record<string, string>[]>();
  for (const program of Object.keys(COMMANDS)) flags.set(program, await flagsOf(builds, pages, program));
  const configs = await inTurn(builds, (build) => remembered(build, "configs", () => probeConfigs(build)));
  // A plugin can stay in an old config version after a new one has dropped it.
  const schedulerApi = (index: number) =>
    configs[index].find(({ apiVersion, accepted }) => accepted && apiVersion.startsWith("kubescheduler."))
      ?.apiVersion ?? "";
  const plugins = await inTurn(builds, (build, index) =>
    remembered(build, "scheduler-defaults", () => defaultSchedulerPlugins(build, schedulerApi(index))),
  );
  const labels = unique([...labelSections(pages.labels).map(([key]) => key), ...SECCOMP_KEYS]);
  return inTurn(builds, async (build, index) => ({
    minor: minorOf(build.version),
    gates: gates[index],
    flags: Object.fromEntries([...flags].map(([program, byBuild]) => [program, byBuild[index]])),
    configs: configs[index],
    admission: admissionPluginsInHelp(helps[index]),
    scheduler: await remembered(build, "scheduler", () =>
      probeSchedulerPlugins(build, schedulerApi(index), plugins.flat()),
    ),
    auth: await remembered(build, "auth", () => probeAuthPlugins(build)),
    lifecycles: await remembered(build, "lifecycles", async () => readLifecycles(build)),
    ...(await remembered(build, "server", () => withServer(build, (ask) => probeServer(ask, labels)))),
  }));
}
