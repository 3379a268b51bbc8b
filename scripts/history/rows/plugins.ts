import { unique } from "../../../src/base/collections.js";
import type { Answers } from "../answers.js";
import type { Pages } from "../pages.js";
import { admissionPluginsInHelp } from "../probes/help.js";
import { comingsAndGoings, marked, type Row, type RowStep, type Sighting } from "./steps.js";

/** From complete lists of one family's plugins. */
function listedRows(owner: string, lists: Sighting<string[]>[]): Row[] {
  return unique(lists.flatMap(({ value }) => value)).map((name) => ({
    name,
    owner,
    steps: comingsAndGoings(lists.map((list) => ({ ...list, value: list.value.includes(name) }))),
  }));
}

/** The dates in a warning such as "deprecated in v1.25, non-functional in v1.26+". */
export function warnedSteps(warning: string, whenItStops: RowStep["step"]): RowStep[] {
  const dates = [
    ["deprecated", /deprecated (?:in|since) v(1\.\d+)/],
    [whenItStops, /non-functional in v(1\.\d+)/],
    ["ineffective", /disabled by default in v(1\.\d+)/],
  ] as const;
  return dates.flatMap(
    ([step, pattern]) =>
      pattern
        .exec(warning)
        ?.slice(1)
        .map((version) => ({ step, version })) ?? [],
  );
}

/** The server accepts a volume for good. One that it calls deprecated without a date works through a CSI driver. */
function volumeRows(answers: Answers[]): Row[] {
  return Object.entries(answers[answers.length - 1].volumes).map(([name, warning]) => {
    const dated = warnedSteps(warning, "removed");
    const isMarked = answers.map(({ minor, volumes }) => ({ version: minor, value: Boolean(volumes[name]) }));
    const arrival = comingsAndGoings(
      answers.map(({ minor, volumes }) => ({ version: minor, value: name in volumes })),
    );
    // The mark can come years after the announcement, so it gives only the latest date.
    const undated = marked("deprecated", isMarked).map((step) => ({ ...step, earliest: "" }));
    return { name, owner: "volume", steps: [...arrival, ...(dated.length > 0 ? dated : undated)] };
  });
}

function authRows(answers: Answers[]): Row[] {
  return Object.keys(answers[0].auth).map((name) => {
    const isThere = answers.map(({ minor, auth }) => ({
      version: minor,
      value: !/has been removed|no Auth Provider found/.test(auth[name]),
    }));
    const warning = answers.findLast(({ auth }) => auth[name].includes("deprecated"))?.auth[name] ?? "";
    const steps: RowStep[] = isThere.some(({ value }) => value)
      ? comingsAndGoings(isThere)
      : [{ step: "removed", version: answers[0].minor, earliest: "" }];
    return { name, owner: "auth", steps: [...steps, ...warnedSteps(warning, "removed")] };
  });
}

export function pluginRows(answers: Answers[], pages: Pages): Row[] {
  const printed = [...pages.programs]
    .filter(([minor]) => !answers.some((build) => build.minor === minor))
    .map(([version, programs]) => ({
      version,
      value: admissionPluginsInHelp(programs["kube-apiserver"]),
      by: "page" as const,
    }));
  return [
    ...listedRows("admission", [
      ...answers.map(({ minor, admission }) => ({ version: minor, value: admission })),
      ...printed,
    ]),
    ...listedRows(
      "scheduler",
      answers.map(({ minor, scheduler }) => ({ version: minor, value: scheduler })),
    ),
    ...volumeRows(answers),
    ...authRows(answers),
  ];
}
