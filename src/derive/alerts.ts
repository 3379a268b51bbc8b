import { cvesIn } from "../model/cves.js";
import { isAhead } from "../model/minors.js";
import type { AlertType, ParsedNote } from "../model/note.js";
import { announcementsIn, CUE } from "./english/announcements.js";
import { withoutEarlierFixes } from "./english/warnings.js";

const FIX = /^(?:[^:\n]{1,80}: )?(?:bug ?)?fix/i;
/** A fix goes on to say what the program now does: "Empty values are now dropped", "Removing it is rejected". */
const AT_RUN_TIME =
  /^(?!.*(?:\b(?:support|flags?|gates?|deprecated)\b|--[a-z]))(?:removing\b|.*\b(?:is|are|were|was|being) (?:\w+ )?dropped\b)/i;

export function alertsOf(note: ParsedNote & { version?: string }): AlertType[] {
  const { text, kinds, authors, version, actionRequired } = note;
  // A security section describes old versions and mitigations, which announces nothing.
  if (kinds.includes("security") && text.startsWith("#")) return ["security"];

  const isMarkedBreaking =
    actionRequired || kinds.includes("change") || (kinds.includes("deprecation") && authors.length === 0);
  const isInternal =
    !isMarkedBreaking && kinds.length > 0 && kinds.every((kind) => kind === "test" || kind === "build");
  // "Is removed in v1.40", said earlier, is a warning and no removal.
  const isForecast = (minor?: string) => minor && version && isAhead(minor, version);
  const isFix = !isMarkedBreaking && FIX.test(text);
  const alerts = new Set<AlertType>(
    (isInternal ? [] : announcementsIn(text, isMarkedBreaking))
      .filter(({ sentence }) => !(isFix && AT_RUN_TIME.test(sentence)))
      .map((announced) => (isForecast(announced.version) ? "deprecation" : announced.type)),
  );
  if (note.isChore && !isMarkedBreaking) alerts.delete("removal");
  if (kinds.includes("removal")) alerts.add("removal");
  // Kubernetes files removals under Deprecation too, so the wording has the first say.
  // A contributor's label is sometimes a mistake and needs a word to back it; an editor's heading does not.
  const isCredible = authors.length === 0 || CUE.test(text) || /disabl|legacy/i.test(text);
  if (kinds.includes("deprecation") && alerts.size === 0 && isCredible) alerts.add("deprecation");
  if (kinds.includes("security") || (cvesIn(text).length > 0 && cvesIn(withoutEarlierFixes(text)).length > 0))
    alerts.add("security");
  return [...alerts].sort();
}
