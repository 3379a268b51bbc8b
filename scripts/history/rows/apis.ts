import { unique } from "../../../src/base/collections.js";
import { compareMinors } from "../../../src/model/minors.js";
import type { Answers } from "../answers.js";
import { comingsAndGoings, marked, narrowed, plans, type Row, type RowStep } from "./steps.js";

/** Kubernetes' own order: v1 above v1beta2 above v1beta1 above v1alpha1. */
function maturityOf(apiVersion: string): number {
  const [, major, stage = "", number = 0] = /v(\d+)(?:(alpha|beta)(\d+))?$/.exec(apiVersion) ?? [];
  return ["alpha", "beta", ""].indexOf(stage) * 1e4 + Number(major) * 100 + Number(number);
}

const groupOf = (apiVersion: string) => apiVersion.replace(/\/?v\d\w*$/, "");

/** The next version up, since the most mature may come only later. A reader follows the chain. */
export function successorOf(apiVersion: string, versions: string[]): string | undefined {
  return versions
    .filter((other) => groupOf(other) === groupOf(apiVersion) && maturityOf(other) > maturityOf(apiVersion))
    .sort((a, b) => maturityOf(a) - maturityOf(b))[0];
}

const withReplacement = (steps: RowStep[], replacement?: string) =>
  steps.map((step) => (step.step === "added" ? step : { ...step, replacement }));

export function apiRows(answers: Answers[]): Row[] {
  const newest = answers[answers.length - 1];
  const all = unique(answers.flatMap(({ apis }) => Object.keys(apis)));
  return all.map((api) => {
    const [name, kind] = api.split(" ");
    const serving = answers.filter(({ apis }) => api in apis);
    const compiled = ({ lifecycles }: Answers) => lifecycles[api.replace(/\..*\//, "/")] ?? {};
    // A type stays compiled in after its API has gone. An alpha API seldom lives as long as its code says.
    const lifecycle = answers.map(compiled).findLast(({ introduced }) => introduced) ?? {};
    const isBeta = name.includes("beta");
    const warned = (pattern: RegExp, build = serving.at(-1)) => pattern.exec(build?.apis[api] ?? "") ?? [];
    const endIn = (build?: Answers) =>
      build && (warned(/unavailable in v([\d.]+)/, build)[1] ?? compiled(build).removed);

    const steps = comingsAndGoings(
      answers.map(({ minor, apis }) => ({ version: minor, value: api in apis })),
    ).map((step) =>
      step.step === "added"
        ? narrowed(step, name.includes("alpha") ? undefined : lifecycle.introduced)
        : narrowed(step, isBeta ? (endIn(serving.at(-1)) ?? lifecycle.removed) : undefined),
    );
    const end = steps.findLast(({ step }) => step === "removed")?.version;
    const deprecated = warned(/deprecated in v([\d.]+)/)[1] ?? (isBeta ? lifecycle.deprecated : undefined);
    if (deprecated && (!end || compareMinors(deprecated, end) < 0)) {
      const asOf = compareMinors(deprecated, newest.minor) > 0 ? newest.minor : undefined;
      steps.push({ step: "deprecated", version: deprecated, asOf });
    }
    steps.push(
      ...plans(
        "removed",
        serving.map((build) => ({ version: build.minor, value: endIn(build) })),
      ),
    );

    const [, advised, advisedKind] = warned(/; use (\S+) (\w+?)(?:List)?"/);
    const ofKind = all.filter((other) => other.endsWith(` ${kind}`)).map((other) => other.split(" ")[0]);
    const isOtherKind = advised && advisedKind !== kind;
    const replacement = isOtherKind ? `${advised} ${advisedKind}` : (advised ?? successorOf(name, ofKind));
    return { name, owner: kind, steps: withReplacement(steps, replacement) };
  });
}

export function configRows(answers: Answers[]): Row[] {
  const accepted = unique(
    answers.flatMap(({ configs }) => configs.filter((c) => c.accepted).map((c) => c.apiVersion)),
  );
  return answers[0].configs.flatMap(({ apiVersion, kinds }, index) => {
    const seen = answers.map(({ minor, configs }) => ({ version: minor, ...configs[index] }));
    const steps = [
      ...comingsAndGoings(seen.map(({ version, accepted }) => ({ version, value: accepted }))),
      ...marked(
        "deprecated",
        seen
          .filter((each) => each.accepted)
          .map(({ version, deprecated }) => ({ version, value: deprecated })),
      ),
    ];
    const replacement = successorOf(apiVersion, accepted);
    return kinds.map((owner) => ({ name: apiVersion, owner, steps: withReplacement(steps, replacement) }));
  });
}

/** Only fields that were deprecated or have gone. */
export function fieldRows(answers: Answers[]): Row[] {
  const hasKind = ({ apis }: Answers, kind: string) =>
    Object.keys(apis).some((api) => new RegExp(`v\\d+ ${kind}$`).test(api) && !/alpha|beta/.test(api));
  return unique(answers.flatMap(({ fields }) => Object.keys(fields))).flatMap((field) => {
    const [owner, name] = field.split(" ");
    const parent = field.replace(/\.\w+$/, "");
    // A field that goes with its parent is told of there.
    const builds = answers.filter(
      (build) => hasKind(build, owner) && (parent === field || parent in build.fields),
    );
    const steps = [
      ...comingsAndGoings(builds.map(({ minor, fields }) => ({ version: minor, value: field in fields }))),
      ...marked(
        "deprecated",
        builds
          .filter(({ fields }) => field in fields)
          .map(({ minor, fields }) => ({ version: minor, value: fields[field] })),
      ),
    ];
    return name !== "status" && steps.some(({ step }) => step !== "added") ? [{ name, owner, steps }] : [];
  });
}
