import { unique } from "../../base/collections.js";
import { sentencesOf } from "../../base/sentences.js";
import type { NoteAnalysis } from "../../model/reading.js";
import { type Announcement, announcementsIn, CUE } from "./announcements.js";
import { audienceOf, NAMES_KUBEADM } from "./audience.js";
import { behaviourIn, requirementIn } from "./behaviour.js";
import { ADVICE, endingIn, isWithinOpening, promotionIn } from "./ending.js";
import { featuresIn, gatesIn, namesIn } from "./names.js";
import { regressionIn } from "./regression.js";
import { statementsIn } from "./statements.js";

const MAY_RESTORE = /restor|reinstat|re-?add|re-?introduc|removal|back\b/i;

function gistOf(sentences: readonly string[], announcements: readonly Announcement[]): string | undefined {
  const announced = announcements.map(({ sentence }) => sentence);
  // What "the following flags:" are stands below, and what "this feature" is stands first.
  if (announced.length === 0 || announced.some((sentence) => /:\W*$/.test(sentence))) return undefined;
  const refersBack = announced.some(
    (sentence) =>
      /\b(?:it|this|these|those|they|the feature)\b/i.test(sentence) ||
      isWithinOpening(sentences[0] ?? "", sentence),
  );
  const kept = sentences.filter(
    (sentence, position) =>
      announced.includes(sentence) || ADVICE.test(sentence) || (refersBack && position === 0),
  );
  return kept.length < sentences.length ? kept.join(" ") : undefined;
}

const unlessEmpty = <T>(list: T[]) => (list.length > 0 ? list : undefined);

/** Undefined for the many notes that say nothing of this kind. */
export function analyzeNote(text: string): NoteAnalysis | undefined {
  const announcements = announcementsIn(text);
  const sentences = sentencesOf(text);
  const mayState = announcements.length > 0 || namesIn(text).length > 0 || MAY_RESTORE.test(text);
  const statements = mayState ? statementsIn(text, sentences, announcements) : [];
  const audience = audienceOf(sentences, statements);
  const own =
    audience === "kubeadm" ? sentences : sentences.filter((sentence) => !NAMES_KUBEADM.test(sentence));
  const reading: NoteAnalysis = {
    statements: unlessEmpty(statements),
    ending: CUE.test(text) ? endingIn(sentences, announcements) : undefined,
    promotion: promotionIn(sentences),
    gates: unlessEmpty(unique(gatesIn(text))),
    features: unlessEmpty(unique(featuresIn(text))),
    gist: gistOf(sentences, announcements),
    needsNoAction: /(?:^|[.;] )no (?:user )?action (?:is )?required/i.test(text) || undefined,
    behaviour: behaviourIn(own),
    requirement: requirementIn(own),
    regression: regressionIn(text),
    audience,
    withoutKubeadm: own.length < sentences.length ? own.join(" ") : undefined,
  };
  return Object.values(reading).some(Boolean) ? reading : undefined;
}
