import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import {
  followableName,
  followed,
  kepNamed,
  nearestFollowable,
  splitFollowed,
} from "../../model/followed.js";
import type { Interest } from "../../model/subscription.js";
import { eventsOf } from "../../model/timeline.js";
import { featureTitle } from "../../notifications/feature.js";
import { has, readTerms } from "../../question/terms.js";
import { inlineList } from "../../reply/lists.js";
import { cited, code, counted, joined, link, type Rich, rich } from "../../reply/reply.js";

const MOST_GATES_NAMED = 4;
const STAGED = ["alpha", "beta", "stable", "deprecated"];

/** Takes the features out of a command's words. A SIG or a keyword keeps its meaning. */
export function splitFeatures(catalog: Catalog, text: string): { features: string[]; rest: string } {
  const isUnknown = (words: string) => has(readTerms(catalog, words) ?? [], "unknown");
  if (!isUnknown(text)) return { features: [], rest: text };
  const words: string[] = text.replace(/[`"'“”‘’[\]]|[.?!]$/g, " ").match(/[,;]|[^\s,;]+/g) ?? [];
  const { names, rest } = splitFollowed(catalog, words, isUnknown);
  if (names.length === 0) return { features: [], rest: text };
  // In "all DRA notes" and "the DRA feature digest" these words ask for nothing more.
  const isAttached = (word: string, at: number) =>
    /^(?:digests?|alerts?|gates?)$/i.test(word) ||
    (/^feature$/i.test(word) && [rest[at - 1], rest[at + 1]].includes(",")) ||
    (/^all$/i.test(word) && rest[at + 1] === "," && words[words.indexOf(word) + 1] !== ",");
  return { features: names, rest: rest.filter((word, at) => !isAttached(word, at)).join(" ") };
}

/** Why words that look like a feature's name cannot be followed; nothing if they look like none. */
export function featureProblem(catalog: Catalog, words: string): string | undefined {
  const kep = kepNamed(words);
  if (kep) return `I know no KEP-${kep}. Check the number, or name its feature gate.`;
  const nearest = nearestFollowable(catalog, words).map((name) => `\`${name}\``);
  return nearest.length > 0
    ? `I know no ${catalog.project.groupNoun} or feature called \`${words.slice(0, 60)}\`. The nearest ${nearest.length > 1 ? "features are" : "feature is"} ${nearest.join(", ")}.`
    : undefined;
}

function withKnownFeature(catalog: Catalog, interest: Interest): Interest {
  if (interest.feature === undefined) return interest;
  const feature = followableName(catalog, interest.feature);
  if (feature) return { ...interest, feature };
  const problem =
    featureProblem(catalog, interest.feature) ??
    `I know no feature gate or KEP called \`${interest.feature.slice(0, 60)}\`.`;
  throw new InputError(`${problem} Nothing was stored.`);
}

/** A form passes features on as they were typed, so two of them may be one. */
export function withKnownFeatures(catalog: Catalog, interests: readonly Interest[]): Interest[] {
  return interests
    .map((interest) => withKnownFeature(catalog, interest))
    .filter(({ feature }, at, all) => !feature || all.findIndex((other) => other.feature === feature) === at);
}

/** What a name was taken to mean, and where that stands now. */
export function coverageOf(catalog: Catalog, name: string): Rich {
  const feature = followed(catalog, name);
  const gates = feature.features
    .flatMap(({ gates }) => gates)
    .sort((a, b) => b.changes.length - a.changes.length);
  const names = inlineList(
    gates.map((gate) => code(gate.name)),
    MOST_GATES_NAMED,
  );
  if (feature.isFamily)
    return rich(
      `${name} covers the notes that name it, and ${counted(gates.length, "feature gate")} with their KEPs: `,
      names,
      ".",
    );
  const proposal = feature.features[0]?.proposal;
  const gate = gates.find((known) => known.name === name) ?? gates[0];
  const title = rich(
    featureTitle(feature),
    cited(joined([proposal && link(`KEP-${proposal.number}`, proposal.url), names], "; ")),
  );
  if (!gate)
    return rich(title, " has no feature gate, so only the notes that link to it or name it are found.");
  const staged = eventsOf(catalog, gate.subject).findLast(
    ({ step, forecast }) => !forecast && STAGED.includes(step),
  );
  return rich(title, staged && ` is ${staged.step} since ${staged.version}`, ".");
}
