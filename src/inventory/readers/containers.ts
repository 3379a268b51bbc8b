import { expanded, programsIn, readArguments, type Word } from "../arguments.js";
import type { Node } from "../node.js";
import type { Reader } from "../resource.js";
import { Variables } from "../shell.js";

const wordsOf = (list: Node): Word[] => list.children.map((at) => ({ text: at.text, at }));

function commandOf(container: Node): Word[] {
  const command = wordsOf(container.get("command"));
  const args = wordsOf(container.get("args"));
  if (command.length > 0) return [...command, ...args];
  // The image's entry point runs, unless the arguments start with a program of their own.
  if (programsIn(args).length > 0) return args;
  const image = container.get("image");
  return [
    { text: image.text.slice(image.text.lastIndexOf("/") + 1).replace(/[:@].*/s, ""), at: image },
    ...args,
  ];
}

function programsOf(container: Node) {
  const variables = new Variables();
  const command = commandOf(container);
  if (command.some(({ text }) => text.includes("$"))) {
    for (const variable of container.get("env").children)
      variables.assign([`${variable.get("name").text}=${variable.get("value").text}`]);
  }
  return programsIn(expanded(command, variables), variables);
}

/** Kubernetes' own programs, run as static pods or by any workload. */
export const readContainers: Reader = (resource) =>
  [...resource.within("containers"), ...resource.within("initContainers")]
    .flatMap(programsOf)
    .flatMap(({ program, words }) => readArguments(program, words, "command line"));
