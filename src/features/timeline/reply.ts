import { groupBy, unique } from "../../base/collections.js";
import { programIn } from "../../derive/english/names.js";
import { type Api, apisOf, beyondTables, type Cited, replacementAt, statusAt } from "../../model/apis.js";
import type { Catalog } from "../../model/catalog.js";
import { compareMinors, isUpcoming } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { compareVersions } from "../../model/versions.js";
import { apiNames, replacementAdvice, tableLink } from "../../reply/api.js";
import { mainPrLink, versionsLine } from "../../reply/change.js";
import { excerpt, oneLine } from "../../reply/excerpt.js";
import { markdownToRich } from "../../reply/markdown.js";
import {
  aside,
  type Block,
  bold,
  code,
  joined,
  link,
  list,
  paragraph,
  type Rich,
  rich,
} from "../../reply/reply.js";
import { outlookOf } from "../alert/outlook.js";
import { gateListReach, type History, type Milestone } from "./history.js";

const MOST_STEPS = 8;
const MOST_API_HEADLINES = 4;

function apiHeadline(catalog: Catalog, together: Api[], target: string | undefined): Rich {
  const [api] = together;
  const event = api?.removed ?? api?.deprecated;
  if (!api || !event) return [];
  const verb = api.removed
    ? isUpcoming(catalog, event.version)
      ? "to be removed"
      : "removed"
    : "deprecated";
  const status = target && statusAt(catalog, api, target);
  return rich(
    apiNames({
      apiVersions: unique(together.map(({ apiVersion }) => apiVersion)),
      kinds: unique(together.map(({ kind }) => kind)),
    }),
    ": ",
    bold(`${verb} in ${event.version}`),
    " (",
    tableLink(event),
    api.removed ? "). " : "); no removal date is known. ",
    api.removed &&
      target &&
      target !== event.version &&
      `It is ${status === "removed" ? "gone" : "not yet removed"} in ${target}. `,
    replacementAdvice(
      replacementAt(
        catalog,
        api,
        target && (status === "removed" ? target : (api.removed?.version ?? target)),
      ),
    ),
  );
}

const maturityOf = (apiVersion: string) => /v\d+(alpha|beta)/.exec(apiVersion)?.[1] ?? "GA";

/** The dated steps of one kind: the API versions asked about, and those that replace them. */
function apiSteps(catalog: Catalog, apis: Api[]): Rich[] {
  const successors = apisOf(catalog).filter((other) =>
    apis.some(
      (api) =>
        api.kind === other.kind && api.replacements.includes(other.apiVersion) && !apis.includes(other),
    ),
  );
  const step = ({ apiVersion }: Api, event: Cited | undefined, what: string) =>
    event ? [{ apiVersion, event, what }] : [];
  return [
    ...[...apis, ...successors].flatMap((api) =>
      step(api, api.introduced, `available (${maturityOf(api.apiVersion)})`),
    ),
    ...apis.flatMap((api) => [
      ...step(api, api.deprecated, "deprecated"),
      ...step(api, api.removed, "removed"),
    ]),
  ]
    .sort((a, b) => compareVersions(a.event.version, b.event.version))
    .map(({ apiVersion, event, what }) =>
      rich(bold(event.version), " ", code(apiVersion), ` ${what} · `, tableLink(event)),
    );
}

/** `changes` are the notes on these APIs; `target` is a minor that the question names. */
export function apiTimeline(catalog: Catalog, apis: Api[], changes: Change[], target?: string): Block[] {
  const newestFirst = apis.toSorted((a, b) =>
    compareVersions(b.removed?.version ?? "9999.0", a.removed?.version ?? "9999.0"),
  );
  const isOneKind = unique(apis.map(({ kind }) => kind)).length === 1;
  const groups = groupBy(
    newestFirst,
    (api) =>
      `${api.removed?.version} ${api.removed?.table} ${api.replacements[0]} ${isOneKind || api.apiVersion}`,
  );
  const headlines = [...groups.values()]
    .slice(0, MOST_API_HEADLINES)
    .map((group) => paragraph(apiHeadline(catalog, group, target)));

  const outdated = changes.filter((change) => {
    const { api, forecast, removedIn } = outlookOf(catalog, change);
    return api && apis.includes(api) && forecast && forecast !== removedIn;
  });
  const remarks = [
    isOneKind &&
      apis.some(({ deprecated }) => !deprecated) &&
      "The tables do not say when it was deprecated.",
    outdated.length > 0 &&
      rich(
        "Earlier notes (",
        joined(
          outdated.map((change) => mainPrLink(catalog, change) ?? versionsLine(catalog, change)),
          ", ",
        ),
        ") forecast another version; the migration guide decides.",
      ),
    ...(target ? beyondTables(catalog, target) : []),
  ].filter(Boolean);
  return [
    ...headlines,
    ...(isOneKind ? [list(apiSteps(catalog, apis))] : []),
    ...(remarks.length > 0 ? [aside(joined(remarks, " "))] : []),
  ];
}

function stateOf({ stage, onByDefault, locked, forecast }: Milestone): string {
  const byDefault = onByDefault === undefined ? undefined : `${onByDefault ? "on" : "off"} by default`;
  return [stage, byDefault, locked && "locked", forecast && `removal planned for ${forecast}`]
    .filter(Boolean)
    .join(", ");
}

function milestoneLine(catalog: Catalog, milestone: Milestone, name: string): Rich {
  const { version, listUrl, note } = milestone;
  const isMatch = (word: string) => word === name;
  // What is read from a note's wording is shown with that wording, so the reader can judge it.
  const quote = note && !listUrl && excerpt(oneLine(markdownToRich(note.sentence)), { length: 170, isMatch });
  return joined([
    rich(bold(version), ` ${stateOf(milestone)}`, quote && rich(": ", quote)),
    listUrl && link("gate list", listUrl),
    note && (mainPrLink(catalog, note.change) ?? versionsLine(catalog, note.change)),
  ]);
}

const TYPE_NOUNS = { gate: "Feature gate ", flag: "Flag ", metric: "Metric ", name: "" };

function historyHeadline({ name, type, milestones, namedIn }: History): Rich {
  const staged = milestones.findLast(({ stage }) => stage);
  const subject = rich(TYPE_NOUNS[type], code(name));
  // Other programs may still have a flag, and other APIs a name, that a later note speaks of.
  const isSettled =
    type === "gate" ||
    type === "metric" ||
    compareMinors(staged?.version ?? "0.0", namedIn.last ?? "0.0") >= 0;
  // What an earlier note names was new only to one more program.
  const isLateAddition =
    staged?.stage === "added" && compareMinors(staged.version, namedIn.first ?? staged.version) > 0;
  if (!staged || !isSettled || isLateAddition) return rich(subject, " in the release notes:");
  const state = `${staged.stage} ${/ed$/.test(staged.stage ?? "") ? "in" : "since"} ${staged.version}`;
  // A gate goes once its feature is always on, which is the opposite of the feature going.
  const stable =
    type === "gate" && staged.stage === "removed" && milestones.find(({ stage }) => stage === "GA");
  if (stable)
    return rich(code(name), " is ", bold(`GA since ${stable.version}`), `. Its feature gate was ${state}.`);
  const byDefault =
    staged.stage === "removed" ? undefined : milestones.findLast((step) => step.onByDefault !== undefined);
  const isCurrent = byDefault && compareVersions(byDefault.version, staged.version) >= 0;
  const since = isCurrent && byDefault.version !== staged.version ? ` since ${byDefault.version}` : "";
  // One program's flag may go while its namesake in another stays.
  const program = type === "flag" && programIn(staged.note?.sentence ?? "");
  return rich(
    subject,
    program && ` of ${program}`,
    ": ",
    bold(state),
    isCurrent && `, ${byDefault.onByDefault ? "on" : "off"} by default${since}`,
    ".",
  );
}

function unknowns(catalog: Catalog, { type, milestones }: History): string | undefined {
  const stages = milestones.map(({ stage }) => stage);
  const reach = gateListReach(catalog);
  if (stages.includes("removed")) return undefined;
  if (milestones.some(({ listUrl }) => listUrl)) {
    return `The gate list reaches ${reach}; later steps are known only where a note names the gate.`;
  }
  return type === "gate"
    ? "Only steps that a note names are known."
    : "No note that was read announces its removal.";
}

/** The life of a gate, flag or metric. */
export function historyTimeline(catalog: Catalog, history: History): Block[] {
  const steps = history.milestones
    .slice(-MOST_STEPS)
    .map((milestone) => milestoneLine(catalog, milestone, history.name));
  const remark = unknowns(catalog, history);
  return [paragraph(historyHeadline(history)), list(steps), ...(remark ? [aside(remark)] : [])];
}
