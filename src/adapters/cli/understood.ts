import type { AlertType, Note } from "../../model/note.js";
import { compareVersions, isPrerelease, ownVersions } from "../../model/versions.js";
import { counted } from "../../reply/reply.js";

/** What was made of a project's notes, so that a misreading is seen before anyone subscribes. */
export function understood(releases: readonly { version: string; notes: readonly Note[] }[]): string {
  const versions = ownVersions(releases.map(({ version }) => version)).sort(compareVersions);
  const newest = versions.findLast((version) => !isPrerelease(version)) ?? versions.at(-1);
  if (!newest) return "no release yet";
  const notes = releases.flatMap((release) => release.notes);
  const alerts = (type: AlertType) => notes.filter((note) => note.alerts.includes(type)).length;
  const marked = [
    `${notes.filter((note) => note.actionRequired).length} action-required`,
    counted(alerts("removal"), "removal"),
    counted(alerts("deprecation"), "deprecation"),
    counted(alerts("security"), "security alert"),
  ];
  return `${counted(releases.length, "release")}, the newest ${newest}; ${counted(notes.length, "note")}, with ${marked.join(", ")}`;
}
