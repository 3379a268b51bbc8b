import type { Catalog } from "../../model/catalog.js";
import { isProgram, programReading } from "../../model/programs.js";
import { isTakenAt, stateAfter } from "../../model/timeline.js";
import type { Use } from "../../model/use.js";
import {
  type KnownValue,
  knownValues,
  POD_SECURITY_LEVELS,
  podSecurityLevel,
  ROWS,
  valuesOf,
} from "../../model/values/index.js";
import type { Row } from "../../model/values/row.js";
import { readVersion } from "../../model/versions.js";
import { bold, joined, link, type Rich, rich, sentence } from "../../reply/reply.js";
import type { Finding, Rule, RuleInput } from "../finding.js";
import { isGateOn } from "../gates.js";
import { historyOf } from "../history.js";

/** Before this minor the server stored any pod template of a StatefulSet, and refused only its pods. */
const STATEFUL_SETS_VALIDATED = "1.34";

/** `gate` is set where the gate's setting, and not the minor, is the cause. */
interface Refusal {
  isTooNew: boolean;
  since: string;
  gate?: string;
}

const hasBegun = (minor: string | undefined, target: string): minor is string =>
  minor !== undefined && isTakenAt(minor, target);

function refusalOf(input: RuleInput, row: Row, use: Use): Refusal | undefined {
  const { target } = input;
  const { allowedFrom, refusedFrom, allowedBy, refusedBy, notBefore, notFrom } = row;
  if ((notBefore && !hasBegun(notBefore, target)) || hasBegun(notFrom, target)) return undefined;
  const byMinor = hasBegun(refusedFrom, target)
    ? { isTooNew: false, since: refusedFrom }
    : allowedFrom && !hasBegun(allowedFrom, target)
      ? { isTooNew: true, since: allowedFrom }
      : undefined;
  const gate = allowedBy ?? refusedBy;
  const isOn = gate === undefined ? undefined : isGateOn(input, gate, use);
  if (isOn === undefined) return byMinor;
  if (isOn === (gate === allowedBy)) return undefined;
  return byMinor ?? { isTooNew: false, since: target, gate };
}

const levelsByNamespace = new WeakMap<readonly Use[], Map<string, Use>>();

/** The Pod Security level of a use's namespace, and the minor whose rules it applies. */
function podSecurityOf({ inventory: { uses }, target }: RuleInput, { object }: Use) {
  const levels =
    levelsByNamespace.get(uses) ??
    new Map(
      uses.flatMap((use) =>
        use.subject.type === "value" && use.subject.owner === "Namespace" && use.object
          ? [[use.object.name, use]]
          : [],
      ),
    );
  levelsByNamespace.set(uses, levels);
  const label = levels.get(object?.namespace ?? "");
  if (!label) return undefined;
  const level = POD_SECURITY_LEVELS.findIndex((name) => podSecurityLevel(name).name === label.subject.name);
  return { level, minor: hasBegun(label.value, target) ? label.value : target };
}

/** In an object that a scan has read from the server, which has therefore accepted it. */
const isStored = ({ file, subject, evidence }: Use) =>
  !file &&
  evidence === "value" &&
  programReading(subject.owner) === "kube-apiserver" &&
  !subject.owner?.endsWith("Configuration");

/** Why a refusal is only a risk for this use. */
function caveatOf({ target }: RuleInput, row: Row, use: Use, { isTooNew }: Refusal): string | undefined {
  const { subject, object, evidence } = use;
  if (evidence === "value in a custom resource's pod template")
    return "This matters if the resource hands the template on as it is.";
  const isUnchecked =
    hasBegun(row.onlyInPodsFrom, target) ||
    (object?.kind === "StatefulSet" && !hasBegun(STATEFUL_SETS_VALIDATED, target));
  if (subject.owner === "Pod" && object?.kind !== "Pod" && isUnchecked && !row.effect)
    return "The workload is stored, but its pods are not created.";
  if (isStored(use) && !isTooNew && subject.owner !== "Pod")
    return "The object stays, but cannot be created again as it is.";
}

function sourceOf({ project: { pullUrl } }: Catalog, { source }: Row): Rich {
  if (typeof source === "number") return rich(link(`#${source}`, pullUrl && `${pullUrl}${source}`));
  return rich(link("Kubernetes' code", pullUrl?.replace(/pull\/$/, `blob/master/${source}`)));
}

function describe(row: Row, { isTooNew, since, gate }: Refusal, effect: string): Rich {
  if (gate)
    return rich(
      sentence(effect),
      " ",
      sentence(`while the feature gate \`${gate}\` is ${gate === row.allowedBy ? "off" : "on"}`),
    );
  return rich(sentence(effect), " ", bold(`${isTooNew ? "before" : "from"} ${since}`));
}

function adviceFor(
  input: RuleInput,
  row: Row,
  use: Use,
  { isTooNew, since, gate }: Refusal,
): string | undefined {
  const canEnable = row.allowedBy && !row.refusedFrom && isGateOn(input, row.allowedBy, use) === false;
  const enable = canEnable && `the feature gate \`${row.allowedBy}\``;
  if (isTooNew) return row.advice ?? `It needs ${since} or later${enable ? `, or ${enable}` : ""}.`;
  return gate && enable ? `It needs ${enable}.` : row.advice;
}

type Verdict = Pick<Finding, "status" | "since" | "description" | "advice" | "availableIn" | "removedIn">;

function refusalVerdict(input: RuleInput, row: Row, use: Use): Verdict | undefined {
  const namespace = row.podSecurity && podSecurityOf(input, use);
  const isEnforced =
    row.podSecurity && namespace && namespace.level >= POD_SECURITY_LEVELS.indexOf(row.podSecurity);
  if (row.podSecurity && !isEnforced && (!row.effect || (namespace && row.refusedFrom))) return undefined;
  const refusal = refusalOf(isEnforced ? { ...input, target: namespace.minor } : input, row, use);
  if (!refusal) return undefined;
  // A server that has stored it against a gate's default has the gate on, though its flags may be hidden.
  const running = isStored(use) && readVersion(input.inventory.version ?? "");
  if (running && refusal.isTooNew && refusalOf({ ...input, target: running }, row, use)) return undefined;

  const caveat = caveatOf(input, row, use, refusal);
  const isRefused = isEnforced || !row.effect;
  const refused = isProgram(use.subject.owner ?? "") ? "is refused at startup" : "is refused";
  const effect = isEnforced ? "is refused by the namespace's Pod Security level" : (row.effect ?? refused);
  const advice = adviceFor(input, row, use, refusal);
  return {
    status: isRefused && !caveat ? "unsupported" : "at-risk",
    since: refusal.since,
    availableIn: refusal.isTooNew ? refusal.since : undefined,
    removedIn: refusal.isTooNew || refusal.gate ? undefined : refusal.since,
    description: describe(row, refusal, effect),
    advice: joined([caveat, advice && sentence(advice)], " "),
  };
}

function warningVerdict(
  { target }: RuleInput,
  { deprecatedIn, warnedFrom, refusedFrom, advice = "" }: Row,
): Verdict | undefined {
  const since = deprecatedIn ?? warnedFrom;
  if (!hasBegun(since, target)) return undefined;
  const ahead = hasBegun(refusedFrom, target) ? undefined : refusedFrom;
  return {
    status: "deprecated",
    since,
    removedIn: ahead,
    description: rich(
      deprecatedIn ? "is deprecated since " : "is accepted with a warning from ",
      since,
      ahead && rich(" and ", bold(`refused from ${ahead}`)),
    ),
    advice: sentence(advice),
  };
}

/** Where the target lacks the flag itself, that is the one finding. */
const lacksFlag = ({ catalog, target }: RuleInput, { path, owner }: KnownValue) =>
  isProgram(owner) && stateAfter(historyOf(catalog, { type: "flag", name: path, owner }), target).removed;

function judge(input: RuleInput, known: KnownValue, use: Use): Finding[] {
  const { row, label, owner } = known;
  const verdict = !lacksFlag(input, known) && (refusalVerdict(input, row, use) ?? warningVerdict(input, row));
  if (!verdict) return [];
  const isOwnField = owner === "Pod" || owner === use.object?.kind;
  const name = rich(!isOwnField && `${owner} `, sentence(label));
  return [{ use, name, sources: sourceOf(input.catalog, row), deprecatedIn: row.deprecatedIn, ...verdict }];
}

/** Values and combinations that the target refuses, or warns of, by the table of values. */
export const values: Rule = {
  findings: (input) =>
    input.inventory.uses.flatMap((use) =>
      use.subject.type === "value"
        ? knownValues(use.subject).flatMap((known) => judge(input, known, use))
        : [],
    ),
  changedIn(_, minor) {
    const rows = ROWS.filter((row) => [row.refusedFrom, row.deprecatedIn].includes(minor));
    const levels = rows.some((row) => row.podSecurity) ? POD_SECURITY_LEVELS.map(podSecurityLevel) : [];
    return [...rows.flatMap(valuesOf).map(({ subject }) => subject), ...levels];
  },
};
