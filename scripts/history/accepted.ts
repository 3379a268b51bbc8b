import { unique } from "../../src/base/collections.js";
import type { Answers } from "./answers.js";

export const ACCEPTED_FILE = new URL("../eval/accepted.txt", import.meta.url);

/** Each thing that a user could write and this build would take, as `type name owner`. */
function takenBy({ apis, flags, gates, configs, admission, scheduler, auth }: Answers): Set<string> {
  const settings = Object.entries(gates).flatMap(([name, { locked, onByDefault }]) =>
    (locked ? [onByDefault] : [true, false]).map((value) => `gate ${name} ${value}`),
  );
  return new Set([
    ...Object.keys(apis).map((api) => `api ${api}`),
    ...configs.flatMap(({ apiVersion, kinds, accepted }) =>
      accepted ? `config ${apiVersion} ${kinds[0]}` : [],
    ),
    ...Object.entries(flags).flatMap(([program, taken]) =>
      Object.keys(taken).map((flag) => `flag ${flag} ${program}`),
    ),
    ...settings,
    ...admission.map((name) => `plugin ${name} admission`),
    ...scheduler.map((name) => `plugin ${name} scheduler`),
    ...Object.keys(auth)
      .filter((name) => !/has been removed|no Auth Provider found/.test(auth[name]))
      .map((name) => `plugin ${name} auth`),
  ]);
}

/** The builds' bare answers, before any table is made of them: what `check` is measured against. */
export function acceptedText(answers: Answers[]): string {
  const taken = answers.map(takenBy);
  const things = unique(taken.flatMap((some) => [...some])).sort();
  return [
    "# Which builds accept each thing, oldest first. `npm run history` writes this file.",
    answers.map(({ minor }) => minor).join(" "),
    ...things.map((thing) => `${taken.map((some) => Number(some.has(thing))).join("")} ${thing}`),
    "",
  ].join("\n");
}
