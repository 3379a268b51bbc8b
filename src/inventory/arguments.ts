import type { Node } from "./node.js";
import type { Sighting } from "./resource.js";
import { commandsIn } from "./shell.js";

/** kubectl and kubeadm are left out: their flags belong to a subcommand, not to the program. */
const PROGRAM =
  /(?:^|[/\\])(kubelet|kube-(?:apiserver|controller-manager|scheduler|proxy)|cloud-controller-manager)(?:\.exe|-(?:amd64|arm64|arm|ppc64le|s390x))?$/;
const SHELL = /(?:^|\/)(?:ba|a|da|z)?sh$/;
/** What only starts the program that follows it. */
const LAUNCHER =
  /^\w+=|(?:^|\/)(?:exec|env|sudo|nice|nohup|setsid|chroot|nsenter|then|else|do|tini|dumb-init|go-runner|kube-log-runner|hyperkube)$/;
const FLAG = /^--([a-z][\w-]{0,80})(?:[=\s](.*))?$/s;
const PLAIN_NAME = /^[A-Z][A-Za-z\d]{1,80}$/;
const ADMISSION_FLAGS = ["--enable-admission-plugins", "--disable-admission-plugins", "--admission-control"];

export interface Word {
  text: string;
  at: Node;
}

export const programNamed = (path: string) => PROGRAM.exec(path)?.[1];

/** The commands of a script that stands in one value. */
export const scriptIn = ({ text, at }: Word): Word[][] =>
  commandsIn(text).map((words) => words.map((word) => ({ text: word, at })));

/** Go takes `1`, `t` and `True` too, and YAML `yes` and `on`. */
export function gateSighting(name: string, setting: string, evidence: string, at: Node): Sighting[] {
  if (!PLAIN_NAME.test(name)) return [];
  const isOn = /^(?:1|t|true|yes|on)$/i.test(setting);
  const isOff = /^(?:0|f|false|no|off)$/i.test(setting);
  return [{ subject: { type: "gate", name }, ...(isOn !== isOff && { value: String(isOn) }), evidence, at }];
}

/** The flags in a program's arguments, and the gates and admission plugins that they name. */
export function readArguments(program: string, words: readonly Word[], where: string): Sighting[] {
  const evidence = `${where} of ${program}`;
  return words.flatMap(({ text, at }, position) => {
    const [, typed, joined] = FLAG.exec(text) ?? [];
    if (!typed) return [];
    const name = `--${typed.replaceAll("_", "-")}`;
    const value = joined === undefined ? (words[position + 1] ?? { text: "", at }) : { text: joined, at };
    const listed = () => value.text.replace(/["'\\\s]/g, "").split(",");
    const flag: Sighting = { subject: { type: "flag", name, owner: program }, evidence, at };
    if (name === "--feature-gates") {
      const gates = listed().map((gate) => gate.replace(/^kube:/, "").split("="));
      return [
        flag,
        ...gates.flatMap(([gate = "", setting = ""]) => gateSighting(gate, setting, evidence, value.at)),
      ];
    }
    const plugins = ADMISSION_FLAGS.includes(name)
      ? listed().filter((plugin) => PLAIN_NAME.test(plugin))
      : [];
    return [
      flag,
      ...plugins.map(
        (name): Sighting => ({
          subject: { type: "plugin", name, owner: "admission" },
          evidence,
          at: value.at,
        }),
      ),
    ];
  });
}

/** The Kubernetes program that a command starts, with its arguments; behind `sh -c` there may be several. */
export function programsIn(command: readonly Word[]): { program: string; words: Word[] }[] {
  const candidates = LAUNCHER.test(command[0]?.text ?? "") ? command : command.slice(0, 1);
  const start = candidates.findIndex(
    ({ text }) => !text.startsWith("-") && (PROGRAM.test(text) || SHELL.test(text)),
  );
  if (start < 0) return [];
  const words = command.slice(start + 1);
  const program = programNamed(command[start]?.text ?? "");
  if (program) return [{ program, words }];
  const option = words.findIndex(({ text }) => /^-[a-z]*c[a-z]*$/.test(text));
  const [script, , ...passed] = option < 0 ? [] : words.slice(option + 1).filter(({ text }) => text !== "--");
  if (!script) return [];
  return scriptIn(script).flatMap((inner) =>
    programsIn(inner.flatMap((word) => (word.text === "$@" ? passed : word))),
  );
}
