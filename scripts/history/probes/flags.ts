import type { Build } from "../builds.js";
import { flagsInHelp, helpOf } from "./help.js";

export interface FlagAnswers {
  /** By flag, what the program says of it: its help, or the warning for a hidden one. */
  accepted: Record<string, string>;
  refused: string[];
}

/** A flag warns of its deprecation only once its value is parsed, so these are tried in turn. */
const VALUES = ["1", "1s", "127.0.0.1", "a=1", "a:1", "127.0.0.0/8"];

/**
 * Passes the candidates that help does not list all at once. Parsing stops at the first that is unknown, and
 * the closing `--help` keeps the program from starting.
 */
export async function probeFlags(
  build: Build,
  program: string,
  command: string[],
  candidates: string[],
): Promise<FlagAnswers> {
  const accepted = Object.fromEntries(flagsInHelp(await helpOf(build, program, command)));
  const unlisted = candidates.filter((flag) => !(flag in accepted)).map((flag) => flag.slice(2));
  const tries = new Map(build.spelt(program, unlisted).map((name) => [`--${name}`, 0]));
  const refused: string[] = [];
  while (tries.size > 0) {
    const args = [...tries].map(([flag, tried]) => `${flag}=${VALUES[tried]}`);
    const output = await build.run(program, [...command, ...args, "--help"]);
    const unknown = /unknown flag: (--[\w-]+)/.exec(output)?.[1];
    const invalid = /invalid argument .* for \\?"(?:-\w, )?(--[\w-]+)/.exec(output)?.[1].replaceAll("_", "-");
    if (unknown && tries.delete(unknown)) {
      refused.push(unknown);
    } else if (invalid && tries.has(invalid)) {
      const next = (tries.get(invalid) ?? 0) + 1;
      accepted[invalid] = "";
      if (next < VALUES.length) tries.set(invalid, next);
      else tries.delete(invalid);
    } else if (unknown || invalid) {
      throw new Error(
        `${program} ${build.version} objects to ${unknown ?? invalid}, which it was not given.`,
      );
    } else {
      for (const flag of tries.keys()) {
        accepted[flag] =
          new RegExp(`Flag ${flag} has been (deprecated.*)`)
            .exec(output)?.[1]
            .replace("deprecated", "DEPRECATED") ?? "";
      }
      break;
    }
  }
  return { accepted, refused };
}
