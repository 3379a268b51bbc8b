import type { Build } from "../builds.js";
import { COMPONENTS, type GateState, gatesInHelp, helpOf } from "./help.js";

/** The programs that check their gates before they print their version. The others have no gates of their own. */
const ASKED = ["kube-apiserver", "kube-controller-manager"];

/** Sets all the gates at once, again and again without those that the program objects to. */
async function setAll(build: Build, program: string, names: string[], value: boolean) {
  const locked: string[] = [];
  let accepted = names;
  while (accepted.length > 0) {
    const setting = accepted.map((name) => `${name}=${value}`).join(",");
    const output = await build.run(program, [`--feature-gates=${setting}`, "--version"]);
    if (/^Kubernetes v/m.test(output)) return { accepted, locked, output };
    const named = (pattern: RegExp) => [...output.matchAll(pattern)].map(([, name]) => name);
    const stuck = named(/cannot set feature gate (\w+) to/g);
    const refused = [...stuck, ...named(/unrecognized feature gate: (\w+)/g)];
    if (refused.length === 0) throw new Error(`${program} ${build.version}: ${output.slice(0, 500)}`);
    locked.push(...stuck);
    accepted = accepted.filter((name) => !refused.includes(name));
  }
  return { accepted, locked, output: "" };
}

/** Every gate that the build knows. An unlisted gate that is not locked does not show its default. */
export async function probeGates(build: Build, candidates: string[]): Promise<Record<string, GateState>> {
  const gates = new Map<string, GateState>();
  for (const program of COMPONENTS.toReversed()) {
    for (const [name, state] of gatesInHelp(await helpOf(build, program))) gates.set(name, state);
  }
  for (const program of ASKED) {
    const unlisted = build.spelt(
      program,
      candidates.filter((name) => !gates.has(name)),
    );
    const listed = program === ASKED[0] ? gatesInHelp(await helpOf(build, program)).keys() : [];
    const on = await setAll(build, program, [...unlisted, ...listed], true);
    const off = await setAll(build, program, [...on.accepted, ...on.locked], false);
    for (const name of [...on.accepted, ...on.locked]) {
      const warning = new RegExp(`Setting (GA|deprecated) feature gate ${name}=`).exec(
        on.output + off.output,
      );
      const locked = on.locked.includes(name) || off.locked.includes(name);
      const known = gates.get(name);
      gates.set(name, {
        stage: known?.stage ?? (warning?.[1] === "deprecated" ? "deprecated" : "stable"),
        onByDefault: locked ? off.locked.includes(name) : known?.onByDefault,
        locked,
      });
    }
  }
  return Object.fromEntries(gates);
}
