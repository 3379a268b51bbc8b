import { groupBy, unique } from "../../base/collections.js";
import { type Gate, gateIn, gatesOf } from "../../model/gates.js";
import { newestMinor } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import type { Provider } from "../../model/provider.js";
import { compareVersions, minorOf } from "../../model/versions.js";
import { isOfEnd } from "../../question/asking.js";
import { withWords } from "../../search/search.js";
import type { Asked } from "../feature.js";
import { gatesDescribed } from "./find.js";
import { candidatesFor, wordsBeside } from "./signals.js";
import { type FeatureStatus, featureStatus } from "./status.js";

/** A version that an answer is for. */
export interface Target {
  version: string;
  provider?: Provider;
  /** The channel's clusters that run it, where the question named no version. */
  clusters?: string[];
  isNewest?: boolean;
}

export interface Availability {
  /** The feature that the question means, or two that fit alike, each with its status at every target. */
  features: { gate: Gate; statuses: [FeatureStatus, ...FeatureStatus[]] }[];
  targets: [Target, ...Target[]];
  /** Whether the question named the gates. */
  isNamed: boolean;
  /** Whether it named them, or described them beyond doubt. */
  isSure: boolean;
  /** Whether the features account for every word of the question. They do not for the "cgroup v1" beside "swap". */
  isExplained: boolean;
  /** The notes on those other words. */
  notesOnWords: Change[];
}

const NOTES_READ = 10;

type Inputs = Pick<Asked, "catalog" | "question" | "clusters" | "search">;

/** The versions asked about, or else the channel's clusters, oldest first, or else the newest release. */
function targetsOf({
  question: { versions, cluster, provider, asking },
  clusters,
  catalog,
}: Inputs): Target[] {
  if (versions.length > 0) return versions.map(({ version }) => ({ version, provider }));
  const running = (cluster ? [cluster] : clusters).toSorted((a, b) => compareVersions(a.version, b.version));
  const newest = { version: newestMinor(catalog) ?? "", provider, isNewest: true };
  const own = [...groupBy(running, (one) => `${minorOf(one.version)} ${one.provider}`).values()].map(
    (alike) => ({
      version: alike[0].version,
      provider: provider ?? alike[0].provider,
      clusters: alike.map(({ name }) => name),
    }),
  );
  // "Is swap GA?" is about the feature before it is about the channel.
  const isGeneral = !cluster && !asking.isOurs && asking.claim !== undefined && asking.claim !== "works";
  return own.length === 0 || isGeneral ? [newest, ...own] : own;
}

/** Undefined where no gate fits. The notes are searched only for a description that leaves a doubt. */
export async function availabilityOf(inputs: Inputs): Promise<Availability | undefined> {
  const { catalog, question, search } = inputs;
  const named = gatesOf(catalog).filter(({ name }) =>
    question.subjects.some((subject) => subject.name === name),
  );
  const beside = question.feature.filter(
    (word) => !named.some(({ name }) => name.toLowerCase().includes(word.replaceAll("-", ""))),
  );
  // A gate that is named among other words may be only a part of what they describe.
  const isNamed = named.length > 1 || (named.length === 1 && beside.length === 0);
  const candidates = isNamed ? [] : candidatesFor(catalog, question.feature);
  let described = isNamed
    ? { gates: named, isSure: true }
    : gatesDescribed(catalog, question, candidates, []);
  if (!described.isSure) {
    const { doubt, changes } = await search();
    described = gatesDescribed(catalog, question, candidates, doubt ? [] : changes);
  }
  const isDoubted = !described.isSure && named.length === 0 && question.subjects.length > 0;
  const gates = described.gates.length > 0 && !isDoubted ? described.gates : named;
  if (gates.length === 0) return undefined;

  const targets = targetsOf(inputs) as Availability["targets"];
  const features = unique(gates.map((gate) => gateIn(catalog, gate, targets[0].version))).map((gate) => ({
    gate,
    statuses: targets.map(({ version }) => featureStatus(catalog, gate, version)) as [FeatureStatus],
  }));
  // "Does draining a node page anyone?" may be in a gate's own words, and still not ask whether it is there.
  const isOfBehaviour = !described.isSure && !question.asking.isExplicit && !question.asking.isStill;
  const unexplained = unique(gates.flatMap((gate) => wordsBeside(catalog, gate, question.claimWords)));
  // "Is the AppArmor annotation deprecated?" is not about the gate's feature.
  if (unexplained.length > 0 && isOfEnd(question.asking)) return undefined;
  const isClosed = question.asking.claim !== undefined;
  const result = isClosed && unexplained.length > 0 ? await search() : undefined;
  const found =
    result && !result.doubt ? withWords(result, result.changes.slice(0, NOTES_READ), unexplained) : [];
  const isOfGate = (change: Change) =>
    gates.some(({ changes, related }) => changes.includes(change) || related.includes(change));
  // Several words that a doubtful match lacks, all in the best result, say that the match is wrong.
  const isBetter = (change: Change) =>
    !described.isSure && unexplained.length > 1 && change === result?.changes[0];
  const notesOnWords = found.filter((change) => isOfGate(change) || isBetter(change));
  return {
    features,
    targets,
    isNamed,
    isSure: described.isSure,
    isExplained: unexplained.length === 0 && !isOfBehaviour,
    notesOnWords,
  };
}
