import { unique } from "../base/collections.js";
import type { Program } from "../model/programs.js";
import { subjectKey } from "../model/subject.js";
import { expanded, programNamed, programsIn, readArguments, scriptIn } from "./arguments.js";
import type { Node } from "./node.js";
import type { RawUse } from "./resource.js";
import { Variables } from "./shell.js";

/** Prose, in which an apostrophe opens no quote. */
const COMMENT_LINE = /^[ \t]*(?:[#;]|Description=).*\n?/gm;
const DIRECTIVE = /^[ \t]*(?:ExecStart[ \t]*=[ \t]*[-@+!:]*|Environment[ \t]*=|export[ \t])/gim;

const PROGRAM_VARIABLES = Object.entries({
  kubelet: /^KUBELET/i,
  "kube-apiserver": /^KUBE_?(?:API|ADMISSION)/i,
  "kube-controller-manager": /^KUBE_?CONTROLLER/i,
  "kube-scheduler": /^KUBE_?SCHEDULER/i,
  "kube-proxy": /^KUBE_?PROXY/i,
}) as [Program, RegExp][];
/** These hold arguments for whichever program the file is about. */
const GENERAL_VARIABLE = /^(?:KUBE_\w+|(?:DAEMON_|EXTRA_)?(?:ARGS|OPTS|OPTIONS|FLAGS))$/i;

const programOf = (variable: string) => PROGRAM_VARIABLES.find(([, name]) => name.test(variable))?.[0];

const keyOf = ({ subject, value }: RawUse) => `${subjectKey(subject)} ${value}`;

/** Undefined where the file is about none of Kubernetes' programs. */
export function readUnitFile(at: Node, fileName = ""): RawUse[] | undefined {
  const text = String(at.value)
    .replace(COMMENT_LINE, "")
    .replace(DIRECTIVE, "")
    .replace(/^([ \t]*\w+)[ \t]+=[ \t]*/gm, "$1=");
  const commands = scriptIn({ text, at });
  const values = new Variables();
  // systemd sets every variable before it runs a command, wherever they stand.
  const variables = commands.flatMap((command) => values.assign(command.map((word) => word.text)));
  const started = commands.flatMap((command) => programsIn(expanded(command, values), values));
  const programs = unique([
    ...started.map(({ program }) => program),
    ...variables.flatMap(({ name }) => programOf(name) ?? []),
    ...(started.length > 0
      ? []
      : [programNamed(fileName.replace(/\.(?:env|conf|service(?:\.d\/[^/]*)?)$/, "")) ?? []].flat()),
  ]);
  if (programs.length === 0) return undefined;
  const inVariables = variables.flatMap(({ name, value }) => {
    const program = programOf(name) ?? (programs.length === 1 && GENERAL_VARIABLE.test(name) && programs[0]);
    const words = expanded(scriptIn({ text: value, at }).flat(), values);
    return program ? readArguments(program, words, "environment") : [];
  });
  const seen = new Set(inVariables.map(keyOf));
  const inCommands = started.flatMap(({ program, words }) => readArguments(program, words, "command line"));
  return [...inCommands.filter((use) => !seen.has(keyOf(use))), ...inVariables];
}
