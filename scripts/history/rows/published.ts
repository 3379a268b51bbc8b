import { unique } from "../../../src/base/collections.js";
import { compareMinors, nextMinor } from "../../../src/model/minors.js";
import { isTakenAt } from "../../../src/model/timeline.js";
import type { GateState } from "../probes/help.js";
import { isConfigType, type Schemas } from "../types/schemas.js";
import { gateListOf, lifecycleOf, servedApis } from "../types/served.js";
import { successorOf } from "./apis.js";
import { gateSteps } from "./gates.js";
import { comingsAndGoings, narrowed, plans, type Row, type RowStep, rowsIn, sectionText } from "./steps.js";

/** Adds what the published source shows to a section that ends at `through`. */
type Extend = (rows: Row[], through: string, all: Schemas[]) => Row[];

const isAfter = (version: string, other: string) => compareMinors(version, other) > 0;

const keyOf = ({ name, owner }: Row) => `${name} ${owner}`;

/** Dates the spans, continues each row past `through`, and adds the rows that no build has met. */
function withListings(rows: Row[], through: string, listings: [minor: string, keys: string[]][]): Row[] {
  const known = new Map(rows.map((row) => [keyOf(row), row]));
  return unique([...known.keys(), ...listings.flatMap(([, keys]) => keys)]).map((key) => {
    const [name, owner] = key.split(" ");
    const listed = comingsAndGoings(
      listings.map(([version, keys]) => ({ version, value: keys.includes(key), by: "code" })),
    );
    const dated = known.get(key)?.steps.map((step) => {
      const shown = listed.find((other) => other.step === step.step);
      return narrowed(step, shown?.version, "code");
    });
    const steps = dated ? [...dated, ...listed.filter(({ version }) => isAfter(version, through))] : listed;
    return { name, owner, steps };
  });
}

/** A step that names no replacement gets the row's, or else the kind's next version. */
function withSuccessors(rows: Row[]): Row[] {
  return rows.map((row) => {
    const versions = rows.filter(({ owner }) => owner === row.owner).map(({ name }) => name);
    const replacement =
      row.steps.findLast((step) => step.replacement)?.replacement ?? successorOf(row.name, versions);
    const steps = row.steps.map((step) =>
      step.step === "added" ? step : { ...step, replacement: step.replacement ?? replacement },
    );
    return { ...row, steps };
  });
}

const extendApis: Extend = (rows, through, all) => {
  const served = new Map(all.map((schemas) => [schemas, servedApis(schemas)]));
  const listings = [...served].map(([{ minor }, apis]): [string, string[]] => [minor, apis]);
  const extended = withListings(rows, through, listings).map((row) => {
    const serving = all.filter(
      (schemas) => isAfter(schemas.minor, through) && served.get(schemas)?.includes(keyOf(row)),
    );
    const last = serving.at(-1);
    if (!last) return row;
    const lifecycles = serving.map((schemas) => ({
      version: schemas.minor,
      ...lifecycleOf(schemas, keyOf(row)),
    }));
    const lastPlan = row.steps.findLast(({ step, asOf }) => step === "removed" && asOf)?.version;
    const ends = plans(
      "removed",
      lifecycles.map(({ version, removed }) => ({ version, value: removed })),
    );
    const steps = [
      ...row.steps.filter(({ step, asOf }) => step !== "deprecated" || !asOf),
      ...ends
        .filter(({ version }, index) => index > 0 || version !== lastPlan)
        .map((step): RowStep => ({ ...step, by: "code" })),
    ];
    // An alpha API seldom lives to see the deprecation that its code plans.
    const { deprecated } = lifecycleOf(last, keyOf(row));
    const isAhead = deprecated && isAfter(deprecated, last.minor);
    const counts = !isAhead || (row.name.includes("beta") && last === all.at(-1));
    if (deprecated && counts && !steps.some(({ step }) => step === "deprecated"))
      steps.push({
        step: "deprecated",
        version: deprecated,
        by: "code",
        asOf: isAhead ? last.minor : undefined,
      });
    return { ...row, steps };
  });
  return withSuccessors(extended);
};

/** The files that people write, beside those that builds are asked about. */
const CONFIG_FILES =
  /\.(?:(?:Authentication|Authorization|Tracing|PodSecurity)Configuration|CredentialProviderConfig)$|^audit\..*\.Policy$/;

const extendConfigs: Extend = (rows, through, all) => {
  const asked = new Set(rows.map(keyOf));
  const listings = all.map(({ minor, types }): [string, string[]] => [
    minor,
    [...types]
      .filter(([name, { isKind }]) => isKind && isConfigType(name))
      .flatMap(([name]) => {
        const key = name.replace(/\.(?=\w+$)/, " ");
        // kubeadm has a version's types years before it accepts them, so only a build can show its arrival.
        return asked.has(key) || CONFIG_FILES.test(name) ? key : [];
      }),
  ]);
  return withSuccessors(withListings(rows, through, listings));
};

/** A gate as the table leaves it. Null where it has gone. */
function lastState({ steps }: Row): GateState | null {
  const { step, words = [] } = steps[steps.length - 1];
  if (step === "removed") return null;
  const stage = steps.findLast((each) => each.step !== "default")?.step as GateState["stage"];
  return { stage, onByDefault: words.includes("on"), locked: words.includes("locked") };
}

/** The first minor with the list of gates in its present place. */
const FIRST_GATE_LIST = "1.33";

const extendGates: Extend = (rows, through, all) => {
  const listedMinors = all.map(({ minor }) => minor).filter((minor) => isTakenAt(FIRST_GATE_LIST, minor));
  const lists = new Map(listedMinors.map((minor) => [minor, gateListOf(minor)]));
  const minors = listedMinors.filter((minor) => isAfter(minor, through));
  const known = new Map(rows.map((row) => [row.name, row]));
  const listed = new Set([...lists.values()].flatMap((list) => [...list.keys()]));
  return unique([...known.keys(), ...listed]).map((name) => {
    const row = known.get(name) ?? { name, steps: [] };
    // client-go's gates are in no list.
    if (!listed.has(name)) return row;
    const later = minors.map((version) => {
      const spec = lists
        .get(version)
        ?.get(name)
        ?.findLast((each) => isTakenAt(each.version, version));
      const value = spec ? { stage: spec.stage, onByDefault: spec.onByDefault, locked: spec.locked } : null;
      return { version, value, by: "code" as const };
    });
    const before = { version: through, value: row.steps.length > 0 ? lastState(row) : null };
    const steps = gateSteps([before, ...later]).filter(({ version }) => version !== through);
    const lastListed = listedMinors.findLast((minor) => lists.get(minor)?.has(name)) ?? through;
    const dated = row.steps.map((step) =>
      step.step === "removed" ? narrowed(step, nextMinor(lastListed), "code") : step,
    );
    return { name, steps: [...dated, ...steps] };
  });
};

const SECTIONS: Record<string, Extend> = {
  gate: extendGates,
  api: extendApis,
  config: extendConfigs,
  // The field table has the fields that come and go.
  field: (rows) => rows,
};

/** The history table, with the minors of which there is no build filled in from Kubernetes' published source. */
export function withPublished(history: string, all: Schemas[]): string {
  const newest = all[all.length - 1].minor;
  return history.replace(/^\[(\w+)\] through (\S+)\n(?:.+\n)*/gm, (section, type: string, through: string) =>
    type in SECTIONS
      ? sectionText(
          type,
          isAfter(through, newest) ? through : newest,
          SECTIONS[type](rowsIn(section), through, all),
        )
      : section,
  );
}
