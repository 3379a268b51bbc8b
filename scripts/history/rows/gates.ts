import { unique } from "../../../src/base/collections.js";
import type { GateSpec } from "../../../src/derive/gate-events.js";
import { compareMinors } from "../../../src/model/minors.js";
import { isTakenAt } from "../../../src/model/timeline.js";
import { compareVersions, isPatch, minorOf } from "../../../src/model/versions.js";
import { ALWAYS, readGateList } from "../../../src/projects/kubernetes/tables/feature-gates.js";
import type { GatePage } from "../../../src/projects/kubernetes/tables/gate-pages.js";
import type { Answers } from "../answers.js";
import { generatedPages, minorsFrom, type Pages } from "../pages.js";
import { type GateState, gatesInHelp } from "../probes/help.js";
import { changesIn, type Row, type RowStep, type Sighting } from "./steps.js";

/** Null where the gate does not exist. */
type Seen = Omit<Sighting<GateState | null>, "version">;

/** What each source has on one gate. */
interface Accounts {
  builds: { minor: string; state?: GateState }[];
  /** By minor: the code's list, and the programs' generated pages. Undefined where they lack the gate. */
  lists: Map<string, GateSpec[] | undefined>;
  listed: Map<string, GateState | undefined>;
  page?: GatePage;
}

const specAt = (specs: GateSpec[] | undefined, minor: string) =>
  specs?.findLast(({ version }) => isTakenAt(version, minor));

const isUnlisted = (spec?: GateState) => spec?.stage === "stable" || spec?.stage === "deprecated";

/** The nearest list at or after the minor that has the gate, since lists keep a gate's past. */
function codeAt({ lists }: Accounts, minor: string): GateSpec | undefined {
  const spec = specAt([...lists].find(([of, specs]) => specs && compareMinors(of, minor) >= 0)?.[1], minor);
  return spec?.version === ALWAYS && !lists.has(minor) ? undefined : spec;
}

function pageAt({ page }: Accounts, minor: string): GateSpec | null | undefined {
  if (!page) return undefined;
  return page.removedIn && isTakenAt(page.removedIn, minor) ? null : (specAt(page.specs, minor) ?? null);
}

/** The best account of a minor of which there is no build. */
function withoutBuild(accounts: Accounts, minor: string): Seen | undefined {
  const { builds, lists, listed } = accounts;
  const before = builds.findLast((build) => compareMinors(build.minor, minor) < 0);
  const after = builds.find((build) => compareMinors(build.minor, minor) > 0);
  const [code, page] = [codeAt(accounts, minor), pageAt(accounts, minor)];
  // The code's lists were written long after these minors, and skip stages.
  if (!before) return page === undefined ? code && { value: code, by: "code" } : { value: page, by: "page" };

  const shown = listed.get(minor);
  if (code && !after) return { value: code, by: "code" };
  if (shown) return { value: shown, by: "page" };
  // From here on the gate is stable, deprecated or absent, since help lists all others.
  const wasShown = [...listed].some(
    ([of, state]) => state && compareMinors(of, minor) < 0 && compareMinors(of, before.minor) > 0,
  );
  const isNew = page && compareMinors(page.version, before.minor) > 0;
  if (isUnlisted(code) && (before.state || wasShown || code?.version === minor))
    return { value: code ?? null, by: "code" };
  if (!before.state && !wasShown && !(isNew && isUnlisted(page))) return { value: null, by: "page" };
  // client-go's gates are in no list.
  const isInAList = [...lists.values()].some(Boolean);
  if (lists.has(minor) && isInAList) return { value: null, by: "code" };
  if (page === null) return after?.state ? undefined : { value: null, by: "page" };
  // A page that nobody closed says nothing of when its gate went.
  const goes = after ? !after.state : isInAList && ![...lists.values()].at(-1);
  const isVouched = !goes || accounts.page?.removedIn || page?.version === minor;
  if (!isUnlisted(page) || !page || !isVouched) return undefined;
  const neighbour = [before, after].find((build) => build?.state?.stage === page.stage)?.state;
  const isAsBefore = neighbour && neighbour === before.state;
  return {
    value: isAsBefore ? neighbour : { ...page, locked: page.locked ?? neighbour?.locked },
    by: "page",
  };
}

function sightingsOf(accounts: Accounts, newest: string): Sighting<GateState | null>[] {
  let lastDefault: boolean | undefined;
  return minorsFrom("1.0", newest).flatMap((minor) => {
    const build = accounts.builds.find((each) => each.minor === minor);
    const seen: Seen | undefined = build ? { value: build.state ?? null } : withoutBuild(accounts, minor);
    if (!seen?.value) return seen ? [{ ...seen, version: minor }] : [];
    const { stage, locked = false } = seen.value;
    const told = [seen.value, codeAt(accounts, minor), pageAt(accounts, minor)].find(
      (spec) => spec?.stage === stage && spec.onByDefault !== undefined,
    );
    lastDefault = told?.onByDefault ?? (stage === "stable" || lastDefault);
    const value = { stage, onByDefault: lastDefault, locked };
    // Only the pages know of a change within a minor.
    const [first, patched] = accounts.page?.specs.filter(({ version }) => minorOf(version) === minor) ?? [];
    if (!patched || !isPatch(patched.version) || patched.onByDefault !== lastDefault) {
      return [{ version: minor, value, by: seen.by }];
    }
    return [
      { version: minor, value: { stage: first.stage, onByDefault: first.onByDefault, locked }, by: "page" },
      { version: patched.version, value, by: "page" },
    ];
  });
}

export function gateSteps(sightings: Sighting<GateState | null>[]): RowStep[] {
  return changesIn(sightings).flatMap(({ value, before, ...when }): RowStep[] => {
    if (!value) return before ? [{ ...when, step: "removed" }] : [];
    const words = [
      value.onByDefault === undefined ? [] : value.onByDefault ? "on" : "off",
      value.locked ? "locked" : [],
    ];
    return [{ ...when, step: before?.stage === value.stage ? "default" : value.stage, words: words.flat() }];
  });
}

export function gateRows(answers: Answers[], pages: Pages): Row[] {
  const lists = [...pages.gateLists]
    .sort(([a], [b]) => compareVersions(a, b))
    .map(([minor, body]) => [minor, readGateList(body)] as const);
  const listed = [...pages.programs].map(
    ([minor, programs]) => [minor, gatesInHelp(Object.values(generatedPages(programs)).join("\n"))] as const,
  );
  const names = unique([
    ...answers.flatMap(({ gates }) => Object.keys(gates)),
    ...[...lists, ...listed].flatMap(([, gates]) => [...gates.keys()]),
    ...pages.gates.map(({ name }) => name),
  ]);
  return names.map((name) => {
    const accounts = {
      builds: answers.map(({ minor, gates }) => ({ minor, state: gates[name] })),
      lists: new Map(lists.map(([minor, gates]) => [minor, gates.get(name)])),
      listed: new Map(listed.map(([minor, gates]) => [minor, gates.get(name)])),
      page: pages.gates.find((page) => page.name === name),
    };
    return { name, steps: gateSteps(sightingsOf(accounts, pages.newest)) };
  });
}
