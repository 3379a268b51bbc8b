import type { Change } from "../../model/note.js";

export const changeToJson = (change: Change) => ({
  project: change.project,
  text: change.text,
  prs: change.prs,
  versions: change.versions,
  sigs: change.sigs,
  kinds: change.kinds,
  actionRequired: change.actionRequired,
  revertedIn: change.revertedBy?.version ?? null,
});
