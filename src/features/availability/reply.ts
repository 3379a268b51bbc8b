import { unique } from "../../base/collections.js";
import { shortList } from "../../base/text.js";
import type { Catalog } from "../../model/catalog.js";
import type { Event } from "../../model/event.js";
import { type Gate, renameOf } from "../../model/gates.js";
import { isUpcoming, newestMinor } from "../../model/minors.js";
import { coveredThrough } from "../../model/timeline.js";
import type { Verdict } from "../../model/verdict.js";
import { minorOf } from "../../model/versions.js";
import type { Asking } from "../../question/asking.js";
import { NOTE_TYPES } from "../../question/note-types.js";
import { sourceLink } from "../../reply/event.js";
import { excerpt, oneLine } from "../../reply/excerpt.js";
import { markdownToRich } from "../../reply/markdown.js";
import {
  andList,
  type Block,
  bold,
  code,
  footnote,
  joined,
  link,
  paragraph,
  type Rich,
  rich,
  stacked,
} from "../../reply/reply.js";
import type { Lead } from "../feature.js";
import type { Availability, Target } from "./availability.js";
import { answerTo } from "./claims.js";
import { type FeatureStatus, featureStatus, historyOf, isSameStatus, pageAt } from "./status.js";

const DESCRIPTION_LENGTH = 220;
const NOTES_SHOWN = 2;
const MOST_TARGETS = 4;
const MOST_CLUSTERS_NAMED = 3;

const onOrOff = (isOn: boolean) => `${isOn ? "on" : "off"} by default`;

function stateWords(
  catalog: Catalog,
  { version, stage, onByDefault, state }: FeatureStatus,
  place: string,
): string {
  const { removed, ineffective, arrives, last, next } = state;
  if (stage === "absent") return `does not exist ${place}`;
  if (stage === "removed") return `is gone ${place}: it was removed in ${(ineffective ?? removed)?.version}`;
  if (stage && removed?.forecast)
    return `is stable and always enabled ${place}; its gate was to go in ${removed.version}`;
  if (stage && removed)
    return `is stable and always enabled ${place}; do not set the gate, which went in ${removed.version}`;
  if (stage)
    return `is ${stage} and ${state.locked ? `always ${onByDefault ? "enabled" : "disabled"}` : onOrOff(onByDefault)} ${place}`;
  if (isUpcoming(catalog, version))
    return `may yet change: ${version} is not out, and the newest is ${newestMinor(catalog)}`;
  if (state.certainty === "span")
    return `changes between ${next?.earliest} and ${next?.version}, and no source says when`;
  if (state.certainty === "forecast")
    return `was to change in ${last?.version}, and no source confirms that it did`;
  if (removed)
    return `went in ${removed.version} without becoming stable, and no source says whether its feature stayed`;
  if (arrives && arrives.step !== "deprecated")
    return `is not ${place} by that name, though its reference page dates the feature earlier; it may have had another gate, or come in a patch`;
  if (arrives) return `comes only in ${arrives.version}, as a switch for something older`;
  return `is ${state.stage ?? "there"} ${place}, and no source gives its default`;
}

function stepWords({ step, onByDefault, locked }: Event, isOnBefore?: boolean): string {
  const flips =
    onByDefault !== undefined && onByDefault !== isOnBefore && !(step === "stable" && onByDefault);
  if (step === "default") return flips || !locked ? onOrOff(Boolean(onByDefault)) : "locked";
  if (step === "ineffective") return "without effect";
  const stage = step === "removed" ? "gate removed" : step;
  return flips && step !== "alpha" && step !== "removed" ? `${stage}, ${onOrOff(onByDefault)}` : stage;
}

/** The next steps that matter to someone who waits for the feature, or depends on it. */
function nextSteps({ stage, onByDefault, coming }: FeatureStatus): string | undefined {
  const stable = coming.find(({ step }) => step === "stable");
  const flip = coming.find((event) => event.onByDefault === !onByDefault && event.step !== "removed");
  const end =
    !stable &&
    stage !== "stable" &&
    stage !== "removed" &&
    coming.find(({ step }) => step === "removed" || step === "ineffective");
  const steps = coming.flatMap((event) => {
    const when = `${event.version}${event.forecast ? " (planned)" : ""}`;
    if (event === stable) return `is stable from ${when}`;
    if (event === end) return `is removed in ${when}`;
    if (event === coming[0] && stage === "absent")
      return `comes as ${event.step}${event === flip ? ", on by default," : ""} in ${when}`;
    return event === flip ? `is ${onOrOff(!onByDefault)} from ${when}` : [];
  });
  return steps.length > 0 ? ` It ${andList(steps)}.` : undefined;
}

/** "When did it go GA?" is answered by the step, where there was one. */
function whenWords(catalog: Catalog, gate: Gate, { stage }: Asking): string {
  const isAsked = (event: Event) =>
    stage === "default" ? event.onByDefault : !stage || event.step === stage;
  const step = historyOf(catalog, gate).find((event) => isAsked(event) && !event.forecast);
  const what = stage === "default" ? "on by default" : (stage ?? step?.step);
  return step
    ? `In ${step.version}${stage ? "" : `, as ${what}`}`
    : `Not ${what ?? "out"} in any release that I know`;
}

function placeWords({ version, clusters, isNewest }: Target): string {
  if (clusters) return `on ${shortList(clusters, MOST_CLUSTERS_NAMED)} (${minorOf(version)})`;
  return `in ${version}${isNewest ? ", the newest release" : ""}`;
}

/** "Did it go GA in 1.33?" of what went GA in 1.32 would mislead either way. */
const isOtherStep = ({ stage, version, state }: FeatureStatus, { claim, isOfStep }: Asking) =>
  isOfStep && stage === claim && minorOf(state.last?.version ?? "") !== minorOf(version);

function verdictSentence(
  catalog: Catalog,
  status: FeatureStatus,
  { target, asking, isSure }: { target: Target; asking: Asking; isSure: boolean },
): Rich {
  const { gate, stage, state, onByDefault } = status;
  const service = target.provider?.toUpperCase();
  const answer = asking.when
    ? whenWords(catalog, gate, asking)
    : isOtherStep(status, asking)
      ? undefined
      : answerTo(status, asking, service);
  const needsGate = stage && stage !== "removed" && state.exists && !onByDefault && !state.locked;
  // Words alone can find the wrong gate, so a doubt is put where it cannot be missed.
  const lead = isSure
    ? rich(answer && rich(bold(answer), ". "), code(gate.name))
    : rich(answer ? rich(bold(answer), ", if") : "If", " you mean ", code(gate.name), ": it");
  return rich(
    lead,
    ` ${stateWords(catalog, status, placeWords(target))}`,
    needsGate && !service && rich(": set ", code(`--feature-gates=${gate.name}=true`)),
    ".",
    needsGate &&
      service &&
      ` ${service} sets the control plane's gates itself${stage === "alpha" ? ", and leaves alphas off in ordinary clusters" : ""}.`,
  );
}

/** What the feature is, so that a wrong match shows, with its whole life and the sources. */
function evidenceEntry(catalog: Catalog, { gate, state }: FeatureStatus): Block {
  const { description, proposal } = gate;
  const events = historyOf(catalog, gate);
  const life = events.map(
    (event, at) =>
      `${event.version} ${stepWords(event, events[at - 1]?.onByDefault)}${event.forecast ? " (planned)" : ""}`,
  );
  const decisive = state.last ?? state.next;
  const about = description?.text ?? proposal?.title ?? gate.changes.at(-1)?.text ?? gate.name;
  return {
    type: "entry",
    text: excerpt(oneLine(markdownToRich(about)), { length: DESCRIPTION_LENGTH }),
    details: joined([
      life.join(" → "),
      proposal && link(`KEP-${proposal.number}`, proposal.url),
      decisive && (sourceLink(decisive) ?? "from the release notes"),
      description && decisive?.source.type !== "page" && link("reference page", description.url),
    ]),
  };
}

/** Where the sources end, differ or are missing. */
function caveats(
  catalog: Catalog,
  { gate, version, state, stage, onByDefault }: FeatureStatus,
  { provider }: Target,
): string[] {
  const { gateDescriptions, proposals } = catalog.facts;
  const rename = renameOf(catalog, gate);
  const page = state.exists && stage !== "removed" && pageAt(gate, version);
  const differs =
    page && stage && (page.stage !== stage || (page.onByDefault ?? onByDefault) !== onByDefault);
  return [
    rename &&
      `The gate is ${rename.former.name} before ${rename.version}, and ${rename.later.name} from then on.`,
    provider &&
      onByDefault &&
      stage !== "stable" &&
      `This is upstream's default, which ${provider.toUpperCase()} may change.`,
    state.certainty === "beyond" &&
      `The gate lists end at ${coveredThrough(catalog, "gate")}; after that only the release notes tell of a change.`,
    differs &&
      `The reference page, which is kept by hand, has it as ${page.stage} and ${onOrOff(page.onByDefault ?? onByDefault)}.`,
    !gateDescriptions &&
      "The gates' reference pages have not been read, so a feature is found by names and notes alone.",
    !proposals && "The list of KEPs has not been read.",
  ].flatMap((caveat) => caveat || []);
}

function verdictOf(catalog: Catalog, status: FeatureStatus): Verdict | undefined {
  const { gate, version, stage, onByDefault } = status;
  // The patch is part of the answer only where the gate changed within the minor.
  const at = isSameStatus(status, featureStatus(catalog, gate, minorOf(version)))
    ? minorOf(version)
    : version;
  return stage && { type: "availability", gate: gate.name, at, stage, onByDefault };
}

export function availabilityLead(
  catalog: Catalog,
  { features, targets, isNamed, isSure, isExplained, notesOnWords }: Availability,
  asked: Asking,
): Lead {
  const asking = {
    ...asked,
    claim: isExplained ? asked.claim : undefined,
    isOfStep: asked.isOfStep && !targets[0].isNewest && !targets[0].clusters,
  };
  const shown = features.map(({ statuses }) =>
    statuses.slice(0, MOST_TARGETS).map((status, at) => ({ status, target: targets[at] as Target })),
  );
  const [first] = features.map(({ statuses }) => statuses[0]) as [FeatureStatus];
  const agree = features.every(({ statuses }) => isSameStatus(statuses[0], first));
  const blocks = features.flatMap(({ statuses }, feature) => [
    // What comes later, and when, is said once.
    ...(shown[feature] ?? []).map(({ status, target }, at) =>
      paragraph(
        verdictSentence(catalog, status, {
          target,
          isSure,
          asking:
            at === 0
              ? asking
              : { ...asking, when: false, claim: targets[0].isNewest ? undefined : asking.claim },
        }),
        at === 0 && nextSteps(status),
      ),
    ),
    evidenceEntry(catalog, statuses[0]),
  ]);
  const changes = features.flatMap(({ gate }) => [...gate.changes, ...gate.related]);
  const { stage } = asking;
  const ofStage = stage ? changes.filter(NOTE_TYPES[stage === "default" ? "beta" : stage].fits) : changes;
  return {
    blocks: stacked(
      !isNamed && !agree && paragraph("Two features fit those words, and their status differs."),
      blocks,
      targets.length > MOST_TARGETS && footnote("Name a cluster or a version for the others."),
      footnote(
        unique(shown.flat().flatMap(({ status, target }) => caveats(catalog, status, target))).join(" "),
      ),
    ),
    changes: unique([...ofStage, ...changes]),
    subjects: features.map(({ gate }) => gate.subject),
    room: features.length > 1 ? 0 : NOTES_SHOWN,
    verdict: agree ? verdictOf(catalog, first) : undefined,
    isPartial: !isExplained,
    better: notesOnWords,
    isComplete: isSure && ofStage.length > 0 && notesOnWords.length === 0,
  };
}
