import type { Catalog } from "../../model/catalog.js";
import { compareMinors } from "../../model/minors.js";
import { coveredThrough } from "../../model/timeline.js";
import { alertEntry } from "../../notifications/alert/entry.js";
import {
  type Entry,
  entryBlocks,
  fitEntries,
  LEAD_ROOM,
  listedOf,
  noteEntry,
} from "../../notifications/entries.js";
import { byStage, graduationEntry, graduationLead } from "../../notifications/graduation-entries.js";
import { type Graduation, oncePerFeature } from "../../notifications/graduations.js";
import type { Asking } from "../../question/asking.js";
import { Room, visibleLength } from "../../reply/length.js";
import { bold, counted, footnote, paragraph, type Reply, sentence, stacked } from "../../reply/reply.js";
import type { Highlights } from "./highlights.js";

const MOST_TITLED = 10;
const MOST_ENDINGS = 4;
const ROOM_FOR_ENDINGS = 450;

const ENDINGS = { removed: "Removed", "turned-off": "Turned off", deprecated: "Deprecated" } as Record<
  string,
  string
>;

function lagOf(catalog: Catalog, { minor, previous }: Highlights): string {
  const reach = coveredThrough(catalog, "gate") ?? previous;
  return compareMinors(minor, reach) > 0
    ? `The gate lists end at ${reach}, so this is based on the release notes and may miss some. `
    : "";
}

/** The whole of the one list that was asked for. */
function oneList(catalog: Catalog, highlights: Highlights, only: NonNullable<Asking["stage"]>) {
  const { minor, graduations } = highlights;
  const isAsked = ({ stage, isTurnedOn }: Graduation) => (only === "default" ? isTurnedOn : stage === only);
  const entries = byStage(graduations.filter(isAsked)).map((graduation) =>
    graduationEntry(catalog, graduation),
  );
  const what = {
    default: "turned on by default",
    alpha: "came as alpha",
    beta: "became beta or turned on",
    stable: "became stable",
  }[only];
  return {
    blocks: stacked(
      paragraph(
        bold(`${catalog.project.title} ${minor}:`),
        ` ${counted(entries.length, "feature")} ${what}.`,
      ),
      entryBlocks(entries, true),
      footnote(sentence(`${lagOf(catalog, highlights)}\`what's new in ${minor}\` gives the rest.`)),
    ),
    listed: listedOf(catalog, entries),
  };
}

/** One screen, with every feature in the thread. */
export function highlightsReply(
  catalog: Catalog,
  highlights: Highlights,
  only: Asking["stage"],
): Omit<Reply, "summary"> {
  if (only) return oneList(catalog, highlights, only);
  const { minor, previous, endings, actions } = highlights;
  const graduations = oncePerFeature(highlights.graduations);
  const count = (wanted: string) => graduations.filter(({ stage }) => stage === wanted).length;
  const head = paragraph(
    bold(`${catalog.project.title} ${minor}:`),
    ` ${counted(count("stable"), "feature")} became stable and ${count("beta")} beta`,
    count("alpha") > 0 ? `, and ${count("alpha")} came as alpha.` : ".",
    actions.length > 0 && ` ${counted(actions.length, "change needs", "changes need")} action.`,
  );
  const foot = footnote(
    sentence(
      `${lagOf(catalog, highlights)}More: \`deprecations ${minor}.0\`, \`upgrade ${previous} ${minor}\`.`,
    ),
  );
  const ending = endings.map((item) => ({
    ...alertEntry(catalog, item, []),
    section: ENDINGS[item.type] ?? "Also",
  }));
  const top = ending.slice(0, MOST_ENDINGS);
  const toDo = actions.map((mention) => noteEntry(catalog, "Action required", mention, [`${minor}.0`]));
  const isIn = (entries: readonly Entry[]) => (entry: Entry) =>
    entries.some(({ changes }) => changes.some((change) => entry.changes.includes(change)));
  const [going] = fitEntries(new Room(ROOM_FOR_ENDINGS), [
    ...top,
    ...toDo.filter((entry) => !isIn(top)(entry)),
  ]);
  const tail = stacked(entryBlocks(going), foot);
  const lead = graduationLead(
    catalog,
    graduations,
    new Room(LEAD_ROOM - visibleLength([head, ...tail])),
    MOST_TITLED,
  );
  const all =
    lead.entries.length < graduations.length
      ? byStage(graduations).map((one) => graduationEntry(catalog, one))
      : [];
  const later = [
    ...toDo.filter((entry) => !isIn(going)(entry)),
    ...ending.filter((entry) => !going.includes(entry) && !isIn(toDo)(entry)),
    ...all,
  ];
  return {
    blocks: [head, ...lead.blocks, ...tail],
    ...(later.length > 0 && { thread: entryBlocks(later, true) }),
    listed: listedOf(catalog, lead.entries, going, later),
  };
}
