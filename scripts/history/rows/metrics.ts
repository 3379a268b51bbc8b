import { unique } from "../../../src/base/collections.js";
import { compareMinors } from "../../../src/model/minors.js";
import { minorOf } from "../../../src/model/versions.js";
import type { Answers } from "../answers.js";
import type { Pages } from "../pages.js";
import { comingsAndGoings, type Row, type RowStep } from "./steps.js";

/** This minor's page was made from the next one's code. */
const MISDATED = ["1.33"];

/** By metric, the minor that deprecated it. */
function metricsOnPage(page: string): Map<string, string | undefined> {
  const entries = page.split(/<(?:td|div) class="metric_name">/).slice(1);
  return new Map(
    entries.map((entry) => [
      entry.slice(0, entry.indexOf("<")),
      /metric_deprecated_version.*?>(\d+\.\d+)\.\d+</.exec(entry)?.[1],
    ]),
  );
}

/** A page can take up a metric years late, so it dates no arrival. */
export function metricRows(answers: Answers[], pages: Pages): Row[] {
  const printed = [...pages.metrics]
    .filter(([minor]) => !MISDATED.includes(minor))
    .map(([minor, page]) => ({ minor, metrics: metricsOnPage(page) }));
  return unique(printed.flatMap(({ metrics }) => [...metrics.keys()])).map((name) => {
    const listing = printed.filter(({ metrics }) => metrics.has(name));
    const last = listing[listing.length - 1];
    const isLater = ({ minor }: { minor: string }) => compareMinors(minor, last.minor) > 0;
    const served = answers.filter(({ metrics }) => metrics.includes(name));
    const sightings = [
      ...listing.map(({ minor }) => ({ version: minor, value: true, by: "page" as const })),
      ...served.map(({ minor }) => ({ version: minor, value: true })),
      // A metric that a server still gives has only left the page.
      ...printed
        .filter((page) => isLater(page) && !served.some(({ minor }) => compareMinors(minor, page.minor) >= 0))
        .map(({ minor }) => ({ version: minor, value: false, by: "page" as const })),
    ];
    const isUndocumented = served.some(isLater) && served.at(-1) === answers.at(-1);
    const steps: RowStep[] = comingsAndGoings(sightings.filter(({ value }) => value || !isUndocumented));
    const deprecated = last.metrics.get(name);
    if (deprecated) steps.push({ step: "deprecated", version: minorOf(deprecated), by: "page" });
    return { name, steps };
  });
}
