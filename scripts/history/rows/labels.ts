import { groupBy, unique } from "../../../src/base/collections.js";
import type { Answers } from "../answers.js";
import { labelSections, type Pages } from "../pages.js";
import { warnedSteps } from "./plugins.js";
import { marked, type Row, type RowStep } from "./steps.js";

const SINCE =
  /(?:starting (?:in|from|with)|since|as of) (?:Kubernetes )?v?(1\.\d+)[^.]*deprecated|deprecated (?:in|since|as of|from) (?:Kubernetes )?(?:version )?v?(1\.\d+)/i;
const IN_FAVOUR_OF = /(?:in favou?r of|please use|use)(?: the)? \[?`?([\w.-]+\.io\/[\w.-]*\w)/i;

/** Labels, annotations and taints that are deprecated. The server's warning goes before the page. */
export function labelRows(answers: Answers[], pages: Pages): Row[] {
  const sections = groupBy(
    labelSections(pages.labels).filter(([, section]) => /^.*\(deprecated\)/.test(section)),
    ([key]) => key,
  );
  return unique([...answers.flatMap(({ labels }) => Object.keys(labels)), ...sections.keys()]).map((name) => {
    const warning = answers
      .flatMap(({ labels }) => labels[name] ?? [])
      .reverse()
      .join(" ");
    const prose = (sections.get(name)?.[0][1] ?? "").replace(/\s+/g, " ");
    const since = SINCE.exec(prose)?.slice(1).find(Boolean);
    const fallbacks: RowStep[][] = [
      warnedSteps(warning, "ineffective"),
      since ? [{ step: "deprecated", version: since, by: "page" }] : [],
      marked(
        "deprecated",
        answers.map(({ minor, labels }) => ({ version: minor, value: name in labels })),
      ),
      [{ step: "deprecated", version: pages.newest, earliest: "", by: "page" }],
    ];
    const advised = /use (?:the )?"([^"]+)"/.exec(warning)?.[1] ?? IN_FAVOUR_OF.exec(prose)?.[1];
    const replacement = advised === name ? undefined : advised;
    return {
      name,
      steps: (fallbacks.find((steps) => steps.length > 0) ?? []).map((step) => ({ ...step, replacement })),
    };
  });
}
