import { cvesIn } from "./cves.js";
import type { AlertType, ParsedNote } from "./model.js";

export function alertsOf(note: ParsedNote): AlertType[] {
  const alerts: AlertType[] = [];
  if (note.kinds.includes("deprecation") || /\bdeprecat/i.test(note.text)) alerts.push("deprecation");
  if (/^removed?\b|\b(?:is|are|been|was|were) removed\b/i.test(note.text)) alerts.push("removal");
  if (note.kinds.includes("security") || cvesIn(note.text).length > 0) alerts.push("security");
  return alerts;
}
