import { unique } from "../../../src/base/collections.js";
import { compareMinors } from "../../../src/model/minors.js";
import type { Answers } from "../answers.js";
import { flagsOnPage, generatedPages, type Pages } from "../pages.js";
import { comingsAndGoings, marked, plans, type Row, type Sighting } from "./steps.js";

const DEPRECATED = /DEPRECATED(?! - default)|\bDeprecated[:.,]/;
/** Such flags have worked for years, and installers set them. */
const PREFERS_A_FILE = /should be set via the config file|ignored if a config\s+file/;
const INEFFECTIVE =
  /(?:has|have) no effect(?! (?:if|unless|when|on|for))|no longer has any effect|non-?functional|\bno-?op\b/i;
const PLANNED_END = /removed in (?:\w+ )?v?(1\.\d+)/;

export function flagRows(answers: Answers[], pages: Pages): Row[] {
  return Object.keys(answers[0].flags).flatMap((owner) => {
    const buildOf = (minor: string) => answers.find((build) => build.minor === minor);
    const all = [...pages.programs]
      .filter(([, programs]) => owner in generatedPages(programs))
      .map(([minor, programs]) => ({ minor, flags: flagsOnPage(programs[owner]) }));
    // The pages' generator links in some flags that the program lacks.
    const spurious = all.flatMap(({ minor, flags }) =>
      flags.filter((flag) => buildOf(minor) && buildOf(minor)?.flags[owner][flag] === undefined),
    );
    const printed = all.filter(({ minor }) => !buildOf(minor));
    const newer = printed.filter(({ minor }) =>
      answers.every((build) => compareMinors(build.minor, minor) < 0),
    );
    const names = unique([
      ...answers.flatMap(({ flags }) => Object.keys(flags[owner])),
      ...newer.flatMap(({ flags }) => flags),
    ]);
    return names.map((name) => {
      const isThere: Sighting<boolean>[] = answers.map(({ minor, flags }) => ({
        version: minor,
        value: name in flags[owner],
      }));
      // A page leaves out hidden flags, so it can show only that a flag is there, or has yet to come.
      for (const { minor, flags } of spurious.includes(name) ? [] : printed) {
        const hasCome = isThere.some(({ version, value }) => value && compareMinors(version, minor) < 0);
        if (flags.includes(name) || !hasCome)
          isThere.push({ version: minor, value: flags.includes(name), by: "page" });
      }
      const said = answers
        .filter(({ flags }) => flags[owner][name])
        .map(({ minor, flags }) => ({ version: minor, text: flags[owner][name].replace(/\s+/g, " ") }))
        .map(({ version, text }) => ({
          version,
          text: DEPRECATED.test(text) && !PREFERS_A_FILE.test(text) ? text : "",
        }));
      const steps = [
        ...comingsAndGoings(isThere),
        ...marked(
          "deprecated",
          said.map(({ version, text }) => ({ version, value: text !== "" })),
        ),
        ...marked(
          "ineffective",
          said.map(({ version, text }) => ({ version, value: INEFFECTIVE.test(text) })),
        ),
        ...plans(
          "removed",
          said.map(({ version, text }) => ({ version, value: PLANNED_END.exec(text)?.[1] })),
        ),
      ];
      return { name, owner, steps };
    });
  });
}
