import { type Evidence, settingEvidence } from "../model/evidence.js";
import { PROGRAMS, type Program } from "../model/programs.js";
import type { Node } from "./node.js";
import { labelUse } from "./readers/labels.js";
import { valuesInFlags } from "./readers/values.js";
import type { RawUse } from "./resource.js";
import { commandsIn, Variables } from "./shell.js";

/** kubectl is left out: the copy in a container does not move with the cluster. */
const NAMES = PROGRAMS.filter((program) => program !== "kubectl").join("|");
const PROGRAM = new RegExp(String.raw`(?:^|[/\\])(${NAMES})(?:\.exe|-(?:amd64|arm64|arm|ppc64le|s390x))?$`);
const SHELL = /(?:^|\/)(?:ba|a|da|z)?sh$/;
/** What only starts the program that follows it. */
const LAUNCHER =
  /^\w+=|(?:^|\/)(?:exec|env|sudo|nice|nohup|setsid|chroot|nsenter|then|else|do|tini|dumb-init|go-runner|kube-log-runner|hyperkube)$/;
/** These take the name of a program without starting it. */
const MANAGER = /(?:^|\/)(?:systemctl|journalctl|service|apt|apt-get|apt-mark|yum|dnf|pgrep|pkill)$/;
const FLAG = /^--([a-z][\w-]{0,80})(?:[=\s](.*))?$/s;
/** How the names of flags that take a value end. A program takes the next word for it, whatever it starts with. */
const TAKES_VALUE =
  /^(?!--(?:enable|disable|skip|add|allow|use)-).*-(?:secret|token|password|passphrase|key|id|user|username|name|claim|prefix|header|url|address|endpoint|file|dir|path)s?$/;
const LOWER_CASE_WORDS = /^--(?:[a-z]+\d{0,2}(?:[-_]|$))+$/;
/** k3s, RKE2 and EKS' bootstrap script hand arguments on to the programs. */
const INSTALLER = /(?:^|\/)(?:k3s|rke2|bootstrap\.sh)$/;
const HANDED_ON = /^--(kube[a-z-]+?)-(?:arg|extra-args)(?:=(.*))?$/s;
/** The only values that are kept: each names a part of Kubernetes that has gone. */
const CHOICE =
  /^(?:--cloud-provider=(?:aws|azure|gce|openstack|vsphere)|(?:--proxy-)?mode=(?:userspace|ipvs))$/;
const PLAIN_NAME = /^[A-Za-z][A-Za-z\d]{1,80}$/;

export interface Word {
  text: string;
  at: Node;
}

export const programNamed = (path: string) => PROGRAM.exec(path)?.[1] as Program | undefined;

/** The commands of a script that stands in one value. */
export const scriptIn = ({ text, at }: Word): Word[][] =>
  commandsIn(text).map((words) => words.map((word) => ({ text: word, at })));

/** A command with its variables filled in. A word that is one variable becomes as many words as that holds. */
export const expanded = (command: readonly Word[], variables: Variables): Word[] =>
  command.flatMap(({ text, at }) => {
    const word = { text: variables.expand(text), at };
    return word.text !== text && text.startsWith("$") && text !== "$@" ? scriptIn(word).flat() : word;
  });

/** Go takes `1`, `t` and `True` too, and YAML `yes` and `on`. */
export function gateUse(name: string, setting: string, evidence: Evidence, at: Node): RawUse[] {
  if (!PLAIN_NAME.test(name)) return [];
  const isOn = /^(?:1|t|true|yes|on)$/i.test(setting);
  const isOff = /^(?:0|f|false|no|off)$/i.test(setting);
  return [{ subject: { type: "gate", name }, ...(isOn !== isOff && { value: String(isOn) }), evidence, at }];
}

/** A flag or field and, if that can break by itself, its value. */
export function withChoice(use: RawUse, value = ""): RawUse[] {
  const name = `${use.subject.name}=${value}`;
  return CHOICE.test(name) ? [use, { ...use, subject: { ...use.subject, name } }] : [use];
}

type ReadItem = (item: string, evidence: Evidence, at: Node) => RawUse[];

const readGate: ReadItem = (item, evidence, at) => {
  const [name = "", setting = ""] = item.replace(/^kube:/, "").split("=");
  return gateUse(name, setting, evidence, at);
};
const readPlugin: ReadItem = (name, evidence, at) =>
  PLAIN_NAME.test(name) ? [{ subject: { type: "plugin", name, owner: "admission" }, evidence, at }] : [];
const readKey: ReadItem = (item, _, at) => labelUse(item.replace(/[=:].*/, ""), "node label or taint", at);

/** Flags whose value is a list of further subjects. */
const LIST_FLAGS: Record<string, ReadItem> = {
  "--feature-gates": readGate,
  "--enable-admission-plugins": readPlugin,
  "--disable-admission-plugins": readPlugin,
  "--admission-control": readPlugin,
  "--node-labels": readKey,
  "--register-with-taints": readKey,
};

/** The flags among these words. A value may be a secret, so one that starts with `--` must not pass for a flag. */
function flagsIn(words: readonly Word[]): { name: string; at: Node; value?: Word }[] {
  const flags = [];
  let bareFlag: string | undefined;
  for (const [position, { text, at }] of words.entries()) {
    const [, typed, joined] = FLAG.exec(text) ?? [];
    const name = typed && `--${typed.replaceAll("_", "-")}`;
    const isValue = bareFlag && (TAKES_VALUE.test(bareFlag) || !LOWER_CASE_WORDS.test(name ?? ""));
    bareFlag = isValue || joined !== undefined ? undefined : name;
    if (name && !isValue)
      flags.push({ name, at, value: joined === undefined ? words[position + 1] : { text: joined, at } });
  }
  return flags;
}

/** The flags in a program's arguments, and what they list. */
export function readArguments(program: Program, words: readonly Word[], where: string): RawUse[] {
  const evidence = settingEvidence(where, program);
  const flags = flagsIn(words);
  const uses = flags.flatMap(({ name, at, value }) => {
    const flag: RawUse = { subject: { type: "flag", name, owner: program }, evidence, at };
    const readItem = LIST_FLAGS[name];
    if (!readItem || !value) return withChoice(flag, value?.text);
    const items = value.text.replace(/["'\\\s]/g, "").split(",");
    return [flag, ...items.flatMap((item) => readItem(item, evidence, value.at))];
  });
  return [...uses, ...valuesInFlags(program, flags, evidence)];
}

/** Arguments in one value, of which the first may lack its dashes. */
export const argumentsIn = ({ text, at }: Word) => scriptIn({ text: text.replace(/^-*/, "--"), at }).flat();

function handedOn(command: readonly Word[]) {
  return command.flatMap(({ text, at }, position) => {
    const [, name = "", joined] = HANDED_ON.exec(text) ?? [];
    const program = programNamed(name);
    const value = joined === undefined ? command[position + 1] : { text: joined, at };
    return program && value ? { program, words: argumentsIn(value) } : [];
  });
}

/** The Kubernetes program that a command starts, with its arguments; behind `sh -c` there may be several. */
export function programsIn(
  typed: readonly Word[],
  variables = new Variables(),
): { program: Program; words: Word[] }[] {
  // hyperkube also takes a program's name without its prefix.
  const command = typed.map((word, position) =>
    typed[position - 1]?.text.endsWith("hyperkube") && !word.text.startsWith("kube")
      ? { ...word, text: `kube-${word.text}` }
      : word,
  );
  const candidates = LAUNCHER.test(command[0]?.text ?? "") ? command : command.slice(0, 1);
  const start = candidates.findIndex(
    ({ text }) => !text.startsWith("-") && (PROGRAM.test(text) || SHELL.test(text)),
  );
  if (start < 0) return candidates.some(({ text }) => INSTALLER.test(text)) ? handedOn(command) : [];
  if (command.slice(0, start).some(({ text }) => MANAGER.test(text))) return [];
  const words = command.slice(start + 1);
  const program = programNamed(command[start]?.text ?? "");
  if (program) return [{ program, words }];
  const option = words.findIndex(({ text }) => /^-[a-z]*c[a-z]*$/.test(text));
  const [script, , ...passed] =
    option < 0 ? [] : words.slice(option + (words[option + 1]?.text === "--" ? 2 : 1));
  if (!script) return [];
  return programsInScript(script, variables, passed);
}

/** The Kubernetes programs that a script starts. `passed` are its arguments. */
export function programsInScript(script: Word, variables = new Variables(), passed: Word[] = []) {
  return scriptIn(script).flatMap((command) => {
    const words = command.map(({ text }) => text);
    if (/^(?:\w+\+?=|export$|local$|readonly$)/.test(words[0] ?? "")) variables.assign(words);
    const whole = command.flatMap((word) => (word.text === "$@" ? passed : word));
    return programsIn(expanded(whole, variables), variables);
  });
}
