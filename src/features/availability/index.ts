import { groupBy, unique } from "../../base/collections.js";
import { type Gate, gateIn, gatesOf } from "../../model/gates.js";
import { newestMinor } from "../../model/minors.js";
import type { Verdict } from "../../model/verdict.js";
import { compareVersions, minorOf } from "../../model/versions.js";
import { type Block, footnote, paragraph } from "../../reply/reply.js";
import type { Asked, Feature, Lead } from "../feature.js";
import { answerTimeline } from "../timeline/index.js";
import { gatesDescribed } from "./find.js";
import { caveats, evidenceEntry, outlook, verdictSentence } from "./reply.js";
import { isAlike, type Standing, standingOf } from "./standing.js";

const NOTES_SHOWN = 2;
const MOST_VERSIONS = 4;
const MOST_CLUSTERS_NAMED = 3;

/** The versions asked about, or else the channel's clusters, oldest first, or else the newest release. */
function placesOf({ question: { versions, cluster, provider }, clusters, catalog }: Asked) {
  const running = versions.length > 0 ? [] : cluster ? [cluster] : clusters;
  if (running.length === 0) {
    const asked = versions.length > 0 ? versions.map(({ version }) => version) : [newestMinor(catalog) ?? ""];
    const newest = versions.length > 0 ? "" : ", the newest release";
    return asked.map((version) => ({ version, words: `in ${version}${newest}`, provider }));
  }
  const oldestFirst = running.toSorted((a, b) => compareVersions(a.version, b.version));
  return [...groupBy(oldestFirst, (one) => `${minorOf(one.version)} ${one.provider}`).values()].map(
    (alike) => {
      const names = alike.slice(0, MOST_CLUSTERS_NAMED).map(({ name }) => name);
      const more = alike.length > names.length ? ` and ${alike.length - names.length} more` : "";
      return {
        version: alike[0].version,
        words: `on ${names.join(", ")}${more} (${minorOf(alike[0].version)})`,
        provider: provider ?? alike[0].provider,
      };
    },
  );
}

function tell(asked: Asked, gate: Gate, isSure: boolean) {
  const { catalog, question } = asked;
  const places = placesOf(asked);
  const shown = places
    .slice(0, MOST_VERSIONS)
    .map((place) => ({ place, standing: standingOf(catalog, gate, place.version) }));
  const standing = shown[0]?.standing as Standing;
  // What comes later, and when, is said once.
  const blocks: Block[] = shown.map(({ place, standing }, at) =>
    at === 0
      ? paragraph(
          verdictSentence(catalog, standing, { place, asking: question.asking, isSure }),
          outlook(standing),
        )
      : paragraph(
          verdictSentence(catalog, standing, {
            place,
            asking: { ...question.asking, when: false },
            isSure,
          }),
        ),
  );
  if (places.length > shown.length) blocks.push(footnote("Name a cluster or a version for the others."));
  return {
    standing,
    blocks: [...blocks, evidenceEntry(catalog, standing)],
    caveats: shown.flatMap((one) => caveats(catalog, one.standing, one.place)),
  };
}

function verdictOf({ catalog }: Asked, standing: Standing): Verdict | undefined {
  const { gate, version, stage, onByDefault } = standing;
  // The patch is part of the answer only where the gate changed within the minor.
  const at = isAlike(standing, standingOf(catalog, gate, minorOf(version))) ? minorOf(version) : version;
  return stage && { type: "availability", gate: gate.name, at, stage, onByDefault };
}

function answerAvailability(asked: Asked): Lead | undefined {
  const { catalog, question } = asked;
  const named = gatesOf(catalog).filter(({ name }) =>
    question.subjects.some((subject) => subject.name === name),
  );
  const beside = question.feature.filter(
    (word) => !named.some(({ name }) => name.toLowerCase().includes(word.replaceAll("-", ""))),
  );
  // A gate that is named among other words may be only a part of what they describe.
  const isNamed = named.length > 1 || (named.length === 1 && beside.length === 0);
  const described = isNamed ? { gates: named, isSure: true } : gatesDescribed(asked);
  const isDoubted = !described.isSure && named.length === 0 && question.subjects.length > 0;
  const gates = described.gates.length > 0 && !isDoubted ? described.gates : named;
  const version = placesOf(asked)[0]?.version ?? "";
  const told = unique(gates.map((gate) => gateIn(catalog, gate, version))).map((gate) =>
    tell(asked, gate, described.isSure),
  );
  const [first] = told;
  if (!first) return answerTimeline(asked);

  const agree = told.every(({ standing }) => isAlike(standing, first.standing));
  const choice = !isNamed && !agree && paragraph("Two features fit those words, and they stand differently.");
  const notes = unique(told.flatMap((one) => one.caveats)).join(" ");
  return {
    blocks: [choice, ...told.flatMap(({ blocks }) => blocks), notes && footnote(notes)].flatMap(
      (block) => block || [],
    ),
    changes: unique(gates.flatMap(({ changes }) => changes)),
    subjects: gates.map(({ subject }) => subject),
    room: told.length > 1 ? 0 : NOTES_SHOWN,
    verdict: agree ? verdictOf(asked, first.standing) : undefined,
  };
}

export const availability: Feature = { answers: { availability: answerAvailability } };
