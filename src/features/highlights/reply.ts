import type { Catalog } from "../../model/catalog.js";
import type { Gate } from "../../model/gates.js";
import { compareMinors } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import type { Subject } from "../../model/subject.js";
import { coveredThrough } from "../../model/timeline.js";
import type { Asking } from "../../question/asking.js";
import { mainPrLink } from "../../reply/change.js";
import { subjectNames } from "../../reply/event.js";
import { gistOf } from "../../reply/gist.js";
import {
  type Block,
  bold,
  code,
  counted,
  footnote,
  joined,
  link,
  list,
  paragraph,
  type Rich,
  sentence,
} from "../../reply/reply.js";
import type { Highlights } from "./highlights.js";

const SHOWN = { gates: 5, groups: 3, names: 3, actions: 3 };
const ACTION_LENGTH = 130;

function section<Item>(title: string, items: Item[], shown: number, line: (item: Item) => Rich): Block[] {
  if (items.length === 0) return [];
  const share = items.length > shown ? ` (${shown} of ${items.length})` : "";
  return [paragraph(bold(title), share), list(items.slice(0, shown).map(line))];
}

const gateLine = ({ name, proposal }: Gate) =>
  joined([code(name), proposal && link(proposal.title, proposal.url)], ": ");

const groupLine = (subjects: Subject[]) => subjectNames(subjects, SHOWN.names);

/** One screen, or the whole of the one list that was asked for. */
export function highlightBlocks(catalog: Catalog, highlights: Highlights, only: Asking["stage"]): Block[] {
  const { minor, previous, stable, turnedOn, removed, deprecated, actions } = highlights;
  const actionLine = (change: Change) => joined([gistOf(change, ACTION_LENGTH), mainPrLink(catalog, change)]);
  const stableSection = (shown: number) => section("Now stable", stable, shown, gateLine);
  const turnedOnSection = (shown: number) => section("Newly on by default", turnedOn, shown, gateLine);
  const counts = [
    `${counted(stable.length, "feature")} became stable`,
    `${turnedOn.length} more turned on by default`,
    `${counted(actions.length, "change is", "changes are")} marked as needing action`,
  ];
  const reach = coveredThrough(catalog, "gate") ?? previous;
  const lag =
    compareMinors(minor, reach) > 0
      ? `The gate lists end at ${reach}, so this is based on the release notes and may miss some. `
      : "";
  const sections =
    only === "stable"
      ? stableSection(stable.length)
      : only === "default"
        ? turnedOnSection(turnedOn.length)
        : [
            ...stableSection(SHOWN.gates),
            ...turnedOnSection(SHOWN.gates),
            ...section("Removed", removed, SHOWN.groups, groupLine),
            ...section("Deprecated", deprecated, SHOWN.groups, groupLine),
            ...section("Action required", actions, SHOWN.actions, actionLine),
          ];
  return [
    paragraph(bold(`${catalog.project.title} ${minor}:`), ` ${counts.join(", ")}.`),
    ...sections,
    footnote(
      sentence(
        `${lag}In full: \`what went stable in ${minor}\`, \`what is on by default in ${minor}\`, \`upgrade ${previous} ${minor}\`, \`digest all ${minor}\`.`,
      ),
    ),
  ];
}
