import { unique } from "../base/collections.js";
import { programNamed, programsIn, readArguments, scriptIn, type Word } from "./arguments.js";
import type { Node } from "./node.js";
import type { Sighting } from "./resource.js";

/** Prose, in which an apostrophe opens no quote. */
const COMMENT_LINE = /^[ \t]*(?:[#;]|Description=).*\n?/gm;
const FIRST_LINE = /^[ \t]*[^\s#;].*/m;
const SECTION_OR_VARIABLE = /^\s*(?:\[(?:Unit|Service|Install)\]|(?:export[ \t]+)?\w+[ \t]*=)/i;
const DIRECTIVE = /^[ \t]*(?:ExecStart[ \t]*=[ \t]*[-@+!:]*|Environment[ \t]*=|export[ \t])/gim;
const ASSIGNMENT = /^(\w+)=(.*)$/s;

const PROGRAM_VARIABLES = Object.entries({
  kubelet: /^KUBELET/i,
  "kube-apiserver": /^KUBE_?(?:API|ADMISSION)/i,
  "kube-controller-manager": /^KUBE_?CONTROLLER/i,
  "kube-scheduler": /^KUBE_?SCHEDULER/i,
  "kube-proxy": /^KUBE_?PROXY/i,
});
/** These hold arguments for whichever program the file is about. */
const GENERAL_VARIABLE = /^(?:KUBE_\w+|(?:DAEMON_|EXTRA_)?(?:ARGS|OPTS|OPTIONS|FLAGS))$/i;

const programOf = (variable: string) => PROGRAM_VARIABLES.find(([, name]) => name.test(variable))?.[0];

/** A systemd unit or drop-in, or a file of variables. Told by its text, since a paste has no name. */
export const isUnitFile = (text: string) => SECTION_OR_VARIABLE.test(FIRST_LINE.exec(text)?.[0] ?? "");

/** systemd lets a value run on without quotes, so it lasts until the next variable. */
function variablesIn(command: readonly Word[]): { name: string; words: Word[] }[] {
  const variables: { name: string; words: Word[] }[] = [];
  for (const word of command) {
    const [, name, text = ""] = ASSIGNMENT.exec(word.text) ?? [];
    if (name) variables.push({ name, words: scriptIn({ text, at: word.at }).flat() });
    else variables.at(-1)?.words.push(word);
  }
  return variables;
}

/** Undefined where the file is about none of Kubernetes' programs. */
export function readUnitFile(at: Node, fileName = ""): Sighting[] | undefined {
  const text = String(at.value)
    .replace(COMMENT_LINE, "")
    .replace(DIRECTIVE, "")
    .replace(/^([ \t]*\w+)[ \t]+=[ \t]*/gm, "$1=");
  const commands = scriptIn({ text, at });
  const started = commands.flatMap(programsIn);
  const variables = commands.flatMap(variablesIn);
  const programs = unique([
    ...started.map(({ program }) => program),
    ...variables.flatMap(({ name }) => programOf(name) ?? []),
    ...(started.length > 0
      ? []
      : [programNamed(fileName.replace(/\.(?:env|conf|service(?:\.d\/[^/]*)?)$/, "")) ?? []].flat()),
  ]);
  if (programs.length === 0) return undefined;
  return [
    ...started.flatMap(({ program, words }) => readArguments(program, words, "command line")),
    ...variables.flatMap(({ name, words }) => {
      const program =
        programOf(name) ?? (programs.length === 1 && GENERAL_VARIABLE.test(name) && programs[0]);
      return program ? readArguments(program, words, "environment") : [];
    }),
  ];
}
