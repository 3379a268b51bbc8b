import { unique } from "../../../src/base/collections.js";
import { compareMinors } from "../../../src/model/minors.js";
import type { Answers } from "../answers.js";
import { flagsOnPage, generatedPages, type Pages } from "../pages.js";
import { comingsAndGoings, marked, plans, type Row, type Sighting } from "./steps.js";

const DEPRECATED = /DEPRECATED|\bDeprecated[:.,]/;
/** Such flags have worked for years, and installers set them. */
const PREFERS_A_FILE = /should be set via the config file|ignored if a config\s+file/;
const INEFFECTIVE =
  /(?:has|have) no effect(?! (?:if|unless|when|on|for))|no longer has any effect|non-?functional|\bno-?op\b/i;
const PLANNED_END = /removed in (?:\w+ )?v?(1\.\d+)/;

export function flagRows(answers: Answers[], pages: Pages): Row[] {
  return Object.keys(answers[0].flags).flatMap((owner) => {
    const printed = [...pages.programs]
      .filter(
        ([minor, programs]) =>
          owner in generatedPages(programs) && !answers.some((build) => build.minor === minor),
      )
      .map(([minor, programs]) => ({ minor, flags: flagsOnPage(programs[owner]) }));
    const names = unique([
      ...answers.flatMap(({ flags }) => Object.keys(flags[owner])),
      ...printed.flatMap(({ flags }) => flags),
    ]);
    return names.map((name) => {
      const isThere: Sighting<boolean>[] = answers.map(({ minor, flags }) => ({
        version: minor,
        value: name in flags[owner],
      }));
      // A page leaves out hidden flags, so it can show only that a flag is there, or has yet to come.
      for (const { minor, flags } of printed) {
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
