import { cached, groupBy, unique } from "../base/collections.js";
import { type Catalog, perCatalog } from "../model/catalog.js";
import { type Feature, featureOfGate, featuresOf, isAboutRemoval, proposalsOf } from "../model/features.js";
import type { Gate } from "../model/gates.js";
import { mentionsOf, notesIn } from "../model/mentions.js";
import { arrivalOf, compareMinors, shifted } from "../model/minors.js";
import type { Change } from "../model/note.js";
import { camelCaseIn } from "../model/subject.js";
import { stateAt } from "../model/timeline.js";
import { isPatch, isPrerelease, minorOf } from "../model/versions.js";

export const STAGES = ["stable", "beta", "alpha"] as const;

/** A feature that reached a stage in a minor or, as a beta, was turned on. */
export interface Graduation {
  feature: Feature;
  minor: string;
  stage: (typeof STAGES)[number];
  /** Those of its gates that moved. Without any, only a note says so. */
  gates: Gate[];
  onByDefault?: boolean;
  /** False for a beta that was only turned on. */
  isPromoted: boolean;
  /** It was off by default in the minor before, or not there. */
  isTurnedOn: boolean;
  /** The release's notes on it. */
  changes: Change[];
}

export const opensMinor = (release: string) => !isPatch(release) && !isPrerelease(release);

function ofGates(catalog: Catalog, feature: Feature, minor: string): Graduation[] {
  const moves = feature.gates.flatMap((gate) => {
    const [before, after] = [shifted(minor, -1), minor].map((version) =>
      stateAt(catalog, gate.subject, version),
    );
    // Until the gate lists catch up, a note may only say that an alpha is now on, which makes it a beta.
    const isLagging =
      after?.stage === "alpha" && after.last?.source.type === "note" && after.onByDefault && before?.exists;
    const stage = isLagging ? "beta" : STAGES.find((name) => name === after?.stage);
    if (!before || !after?.exists || !stage || after.certainty === "forecast") return [];
    // A gate that starts as stable is a switch for something old, mostly on its way out.
    if (stage === "stable" && !before.exists) return [];
    const isTurnedOn = after.onByDefault === true && !(before.exists && before.onByDefault);
    const isPromoted =
      stage === "alpha" ? !before.exists : before.stage !== stage && before.stage !== "stable";
    return isPromoted || isTurnedOn
      ? { gate, stage, isPromoted, isTurnedOn, onByDefault: after.onByDefault }
      : [];
  });
  if (moves.length === 0) return [];
  const changes = feature.changes.filter(({ versions }) => versions.includes(`${minor}.0`));
  return [...groupBy(moves, ({ stage }) => stage)].map(([stage, alike]) => ({
    feature,
    minor,
    stage,
    gates: alike.map(({ gate }) => gate),
    onByDefault: alike.some(({ onByDefault }) => onByDefault) || alike[0].onByDefault,
    isPromoted: alike.some(({ isPromoted }) => isPromoted),
    isTurnedOn: alike.some(({ isTurnedOn }) => isTurnedOn),
    changes,
  }));
}

/** kubectl's features, and options under a shared gate, have no gate of their own. */
function ofNotes(catalog: Catalog, minor: string, gated: readonly Graduation[]): Graduation[] {
  const covered = new Set(gated.flatMap(({ changes }) => changes));
  const moved = gated.flatMap(({ gates }) => gates.map(({ name }) => name));
  // A note may spell a gate's name out, or name the API that it is the gate of.
  const isOfMoved = (text: string) =>
    moved.some(
      (gate) =>
        text.replace(/\W/g, "").toLowerCase().includes(gate.toLowerCase()) ||
        camelCaseIn(text).some((name) => gate.includes(name)),
    );
  const promotions = mentionsOf(catalog, notesIn(catalog, [`${minor}.0`])).flatMap(({ change }) => {
    const { promotion, audience, gates } = change.reading ?? {};
    if (!promotion) return [];
    const namesGate =
      gates ||
      isOfMoved(change.text) ||
      camelCaseIn(change.text).some((name) => featureOfGate(catalog, name));
    if (namesGate || covered.has(change) || audience === "developers" || change.revertedBy) return [];
    const [proposal] = proposalsOf(catalog, change);
    const feature = featuresOf(catalog).find((known) => proposal && known.proposal === proposal);
    return { feature: feature ?? { gates: [], changes: [change] }, stage: promotion, change };
  });
  return [...groupBy(promotions, ({ feature }) => feature)].map(([feature, all]) => ({
    feature,
    minor,
    stage: all[0].stage,
    gates: [],
    isPromoted: true,
    isTurnedOn: false,
    changes: all.map(({ change }) => change),
  }));
}

/** A feature that people use has a KEP, changes the API and is much written about. Later notes do not count. */
function weightOf({ feature, minor, stage, changes }: Graduation): number {
  const written = feature.changes.filter((change) => compareMinors(arrivalOf(change), minor) <= 0);
  const inApi = written.filter(({ kinds }) => kinds.includes("api-change"));
  const isNiche =
    written.length > 0 &&
    written.every(({ reading }) => ["kubeadm", "developers"].includes(reading?.audience ?? ""));
  return (
    { stable: 2.5, beta: 1.5, alpha: -1 }[stage] +
    Math.log2(1 + written.length) +
    Math.log2(1 + inApi.length) / 2 +
    (feature.proposal ? 2 : 0) +
    (changes.length > 0 ? 0.5 : 0) -
    (isNiche ? 2 : 0)
  );
}

const byMinor = perCatalog(() => new Map<string, Graduation[]>());

/** What most people would want to hear of comes first. A KEP that removes something is an alert, and no feature. */
export function graduationsIn(catalog: Catalog, minor: string): readonly Graduation[] {
  return cached(byMinor(catalog), minor, () => {
    const gated = featuresOf(catalog).flatMap((feature) => ofGates(catalog, feature, minor));
    // Without gates there is no telling which features matter.
    const all = gated.length > 0 ? [...gated, ...ofNotes(catalog, minor, gated)] : [];
    const weights = new Map(all.map((graduation) => [graduation, weightOf(graduation)]));
    return all
      .filter(
        ({ feature: { proposal }, gates }) =>
          !(
            proposal &&
            isAboutRemoval(proposal) &&
            gates.every(({ name }) => /^(?:Disable|Remove)/.test(name))
          ),
      )
      .sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0));
  });
}

/** Each feature once, at the furthest stage that one of its gates reached. */
export const oncePerFeature = (graduations: readonly Graduation[]) =>
  [...groupBy(graduations, ({ feature }) => feature).values()].flatMap((all) =>
    [...groupBy(all, ({ minor }) => minor).values()].map(([first]) => first),
  );

/** What became stable or beta in those of the releases that open a minor. With SIGs, what they own comes first. */
export function graduationsFor(
  catalog: Catalog,
  releases: readonly string[],
  sigs: readonly string[],
): Graduation[] {
  const all = oncePerFeature(
    unique(releases.filter(opensMinor).map(minorOf)).flatMap((minor) => graduationsIn(catalog, minor)),
  ).filter(({ stage }) => stage !== "alpha");
  if (sigs.length === 0) return all;
  const isOwned = ({ feature }: Graduation) => sigs.includes(feature.proposal?.sig ?? "");
  const isLabelled = ({ changes }: Graduation) =>
    changes.some((change) => change.sigs.some((sig) => sigs.includes(sig)));
  return unique([...all.filter(isOwned), ...all.filter(isLabelled)]);
}
