import { cached } from "../../base/collections.js";
import {
  allKinds,
  type FieldPath,
  type FieldType,
  firstMinorOfFields,
  followPath,
  type Kind,
  kindNamed,
  lastMinorOfFields,
  type Member,
  typeNamed,
} from "../../model/fields.js";
import { compareMinors, nextMinor, shifted } from "../../model/minors.js";
import { programReading } from "../../model/programs.js";
import { type Subject, subjectKey } from "../../model/subject.js";
import { isTakenAt, stateAfter } from "../../model/timeline.js";
import { placeKey, type Use } from "../../model/use.js";
import { readVersion } from "../../model/versions.js";
import type { Finding, Rule, RuleInput } from "../finding.js";
import { isGateOn } from "../gates.js";
import { historyOf } from "../history.js";
import { describeField, type FieldProblem } from "../schema-wording.js";

/** Where the target lacks the API version, that is the one finding. */
function hasKind({ catalog, target }: RuleInput, { apiVersion, kind, first, last }: Kind): boolean {
  return (
    (first === firstMinorOfFields() || isTakenAt(first, target)) &&
    (last === lastMinorOfFields() || isTakenAt(target, last)) &&
    stateAfter(historyOf(catalog, { type: "api", name: apiVersion, owner: kind }), target).exists
  );
}

const isStrict = ({ isConfig, strictFrom }: Kind, target: string) =>
  !isConfig || (strictFrom !== undefined && isTakenAt(strictFrom, target));

/** In an object that a scan has read from the server: neither in a file nor in a config inside a ConfigMap. */
const isLive = ({ file, subject }: Use) => !file && programReading(subject.owner) === "kube-apiserver";

function absenceOf({ steps }: Member, target: string): FieldProblem | undefined {
  const last = steps.findLast(({ minor }) => isTakenAt(minor, target));
  const next = steps.find(({ minor }) => !isTakenAt(minor, target));
  if (last?.isThere === false) return { reason: "removed", since: last.minor };
  return next?.isThere ? { reason: "too new", since: next.minor } : undefined;
}

function gateOff(input: RuleInput, { gates }: Member, use: Use): string | undefined {
  const isOffAt = (target: string, gate: string) => isGateOn({ ...input, target }, gate, use) === false;
  // A server that has kept the field against the gate's default has the gate on, though its flags may be hidden.
  const running = isLive(use) && readVersion(input.inventory.version ?? "");
  return gates.find((gate) => isOffAt(input.target, gate) && !(running && isOffAt(running, gate)));
}

/** The first later minor in which the field, its parents and something inside it work with the gates as they are set. */
function worksFrom(input: RuleInput, { members }: FieldPath, use: Use): string | undefined {
  const type = typeNamed(members.at(-1)?.typeName);
  const inside = type && !type.hasValues ? [...type.members.values()] : [];
  for (
    let target = nextMinor(input.target);
    isTakenAt(target, lastMinorOfFields());
    target = nextMinor(target)
  ) {
    const works = (member: Member) =>
      !absenceOf(member, target) && !gateOff({ ...input, target }, member, use);
    if (members.every(works) && (inside.length === 0 || inside.some(works))) return target;
  }
}

function gateProblem(input: RuleInput, kind: Kind, member: Member, use: Use): FieldProblem | undefined {
  const gate = gateOff(input, member, use);
  if (!gate) return undefined;
  const isOffAt = (target: string) =>
    !absenceOf(member, target) && gateOff({ ...input, target }, member, use);
  let since = input.target;
  while (compareMinors(kind.first, since) < 0 && isOffAt(shifted(since, -1))) since = shifted(since, -1);
  return { reason: "gate off", since, gate };
}

/** A field that goes with its parent is reported there. */
function problemOf(
  input: RuleInput,
  kind: Kind,
  { members, unknown }: FieldPath,
  use: Use,
): FieldProblem | undefined {
  const member = unknown ? undefined : members.at(-1);
  const parents = members.slice(0, member ? -1 : undefined);
  if (parents.some((parent) => absenceOf(parent, input.target))) return undefined;
  if (!member) return { reason: "unknown", since: kind.first };
  const absence = absenceOf(member, input.target);
  // The server ignores the status that it is sent.
  if (absence || use.evidence === "empty field" || members[0]?.name === "status") return absence;
  return parents.some((parent) => gateOff(input, parent, use))
    ? undefined
    : gateProblem(input, kind, member, use);
}

function judge(input: RuleInput, kind: Kind, use: Use): Omit<Finding, "use"> | undefined {
  const { target } = input;
  const path = hasKind(input, kind) ? followPath(kind, use.subject.name) : undefined;
  const problem = path && problemOf(input, kind, path, use);
  if (!path || !problem) return undefined;
  const { reason } = problem;
  const isValue = use.subject.name.includes("=");
  // A typo that every minor treats alike is no blocker, but one that a program has begun to refuse is.
  const hasTurnedStrict = kind.strictFrom !== undefined && compareMinors(kind.first, kind.strictFrom) < 0;
  const isRefused = {
    unknown: hasTurnedStrict && isStrict(kind, target) && isTakenAt(target, lastMinorOfFields()),
    removed: isValue || isStrict(kind, target),
    "too new": isValue || isStrict(kind, target),
    "gate off": path.members.at(-1)?.whileOff === "refused",
  }[reason];
  const blocks = isRefused && use.evidence !== "field of a custom resource's pod template";
  const since = reason === "unknown" && blocks ? (kind.strictFrom as string) : problem.since;
  const works = reason === "too new" || reason === "gate off" ? worksFrom(input, path, use) : undefined;
  // An older program ignored the field that this one refuses, so an upgrade breaks the config.
  const awaitsGate = reason === "gate off" && !(blocks && kind.isConfig);
  return {
    type: isValue ? "value" : undefined,
    status: !blocks ? "at-risk" : reason === "removed" ? "removed" : "unsupported",
    since,
    removedIn: reason === "removed" ? since : undefined,
    availableIn: reason === "too new" ? since : awaitsGate ? works : undefined,
    ...describeField({ ...problem, since, use, kind, path, target, isRefused, works }),
  };
}

/** The paths in a type that end in such a member. A pod template's are the Pod's. */
function pathsIn(type: FieldType, isWanted: (member: Member) => boolean, seen: FieldType[] = []): string[] {
  if (seen.includes(type) || type.name === "v1.PodTemplateSpec") return [];
  return [...type.members.values()].flatMap((member) => {
    const inner = typeNamed(member.typeName);
    const below = inner ? pathsIn(inner, isWanted, [...seen, type]) : [];
    const paths = below.map((path) => `${member.name}${inner?.hasValues ? "=" : "."}${path}`);
    return isWanted(member) ? [member.name, ...paths] : paths;
  });
}

const changes = new Map<string, Subject[]>();

/** Fields and values that the target does not have, or drops or refuses while a feature gate is off. */
export const schema: Rule = {
  findings(input) {
    const judged = new Map<string, ReturnType<typeof judge>>();
    return input.inventory.uses.flatMap((use) => {
      const { subject, value, evidence, object } = use;
      const kind = subject.type === "field" && value ? kindNamed(value, subject.owner ?? "") : undefined;
      if (!kind) return [];
      // A config can set its own gates.
      const place = kind.isConfig ? placeKey(use) : `${isLive(use)} ${object?.kind === subject.owner}`;
      const finding = cached(judged, `${subjectKey(subject)} ${value} ${evidence} ${place}`, () =>
        judge(input, kind, use),
      );
      return finding ? { use, ...finding } : [];
    });
  },
  changedIn: (_, minor) =>
    cached(changes, minor, () =>
      allKinds().flatMap((kind) => {
        const breaks = ({ steps, whileOff }: Member) =>
          steps.some(
            (step) => step.minor === minor && (!step.isThere || (kind.isConfig && whileOff === "refused")),
          );
        return pathsIn(kind, breaks).map((name): Subject => ({ type: "field", name, owner: kind.kind }));
      }),
    ),
};
