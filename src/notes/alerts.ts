import { announcementsIn } from "./alerts-wording.js";
import { cvesIn } from "./cves.js";
import type { AlertType, ParsedNote } from "./model.js";

export function alertsOf({ text, kinds }: ParsedNote): AlertType[] {
  // A security section tells of old versions and mitigations, which announces nothing.
  if (kinds.includes("security") && text.startsWith("#")) return ["security"];

  const alerts = new Set<AlertType>(announcementsIn(text).map(({ type }) => type));
  if (kinds.includes("removal")) alerts.add("removal");
  // Kubernetes files removals under Deprecation too, so the wording has the first say.
  if (kinds.includes("deprecation") && alerts.size === 0) alerts.add("deprecation");
  if (kinds.includes("security") || cvesIn(text).length > 0) alerts.add("security");
  return [...alerts].sort();
}
