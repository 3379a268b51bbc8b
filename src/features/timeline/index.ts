import { unique } from "../../base/collections.js";
import { newestMinor } from "../../model/minors.js";
import { stateAfter } from "../../model/timeline.js";
import { isOfEnd } from "../../question/asking.js";
import { andList, bold, code, paragraph, rich, stacked } from "../../reply/reply.js";
import { timelineOf } from "../../reply/timeline.js";
import type { Asked, Feature, Lead } from "../feature.js";
import { answerFrom, answerTo, servedAs, unexplainedBy } from "./claims.js";
import { endStatedIn } from "./from-notes.js";

const NOTES_SHOWN = { complete: 1, open: 3 };

/** The versions that a question names or, where it asks what works for "us", the channel's clusters'. */
function versionsAsked({ question: { versions, cluster, asking }, clusters }: Asked): string[] {
  const own = asking.isOurs && (asking.claim === "works" || asking.claim === "gone") ? clusters : [];
  return (versions.length > 0 ? versions : cluster ? [cluster] : own).map(({ version }) => version);
}

const orNewest = ({ catalog }: Asked, versions: string[]) =>
  versions.length > 0 ? versions : [newestMinor(catalog) ?? ""];

export function answerTimeline(asked: Asked): Lead | undefined {
  const { question, catalog } = asked;
  const { subjects, asking } = question;
  if (subjects.length === 0) return undefined;
  const versions = versionsAsked(asked);
  const { blocks, changes } = timelineOf(catalog, subjects, versions.at(-1));
  const isExplained = unexplainedBy(question).length === 0;
  // "Is the AppArmor annotation deprecated?" is not about the gate.
  if (!isExplained && isOfEnd(asking) && subjects.every(({ type }) => type === "gate")) return undefined;
  const answer = isExplained && answerTo(catalog, question, orNewest(asked, versions));
  const served = answer && servedAs(catalog, question, orNewest(asked, versions).at(-1) ?? "");
  const current =
    served && paragraph(`${served.owner} is served as `, code(served.name), ". Only its older versions end:");
  const [first, ...rest] = stacked(current || undefined, blocks);
  // Many notes mention a component or a plugin in passing, and a search cannot tell them from its own.
  const isEverydayName = subjects.every(({ type }) => type === "name" || type === "plugin");
  const isAnswered = isExplained && asking.isExplicit;
  // Without a yes or no, the search picks the one note that is shown: it knows which step was asked about.
  const isComplete =
    changes.length > 0 && (isEverydayName || (isAnswered && Boolean(answer || asking.replacement)));
  return {
    blocks:
      answer && first?.type === "text"
        ? [{ ...first, text: rich(bold(answer), ". ", first.text) }, ...rest]
        : blocks,
    changes,
    isComplete,
    room: isComplete || isAnswered ? NOTES_SHOWN.complete : NOTES_SHOWN.open,
  };
}

/** "Is ipvs deprecated?" No table lists it, so the answer needs a note that says so of exactly that. */
async function answerFromNotes(asked: Asked): Promise<Lead | undefined> {
  const { question, search } = asked;
  if (!isOfEnd(question.asking) && question.asking.claim !== "works") return undefined;
  const stated = endStatedIn((await search()).changes, question.claimWords);
  const [events, changes] = [stated.map(({ event }) => event), stated.map(({ change }) => change).reverse()];
  if (events.length === 0) return undefined;
  const [answer, ...others] = unique(
    orNewest(asked, versionsAsked(asked)).map((version) =>
      answerFrom({ version, state: stateAfter(events, version), events, changes }, question),
    ),
  );
  if (!answer || others.length > 0) return undefined;
  const steps = unique(events.map(({ step, version }) => `${step} from ${version}`));
  return {
    blocks: [
      paragraph(
        bold(answer),
        `. By the release notes it is ${andList(steps)}${events.some(({ step }) => step === "removed") ? "" : ", and not removed"}.`,
      ),
    ],
    changes,
    isComplete: true,
  };
}

export const timeline: Feature = { answers: { timeline: answerTimeline, search: answerFromNotes } };
