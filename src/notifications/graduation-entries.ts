import { groupBy } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import { mainPrLink } from "../reply/change.js";
import { firstSentence, quoted } from "../reply/gist.js";
import type { Room } from "../reply/length.js";
import { inlineList } from "../reply/lists.js";
import { type Block, cited, code, joined, link, type Rich, rich, section } from "../reply/reply.js";
import type { Entry } from "./entries.js";
import { type Graduation, STAGES } from "./graduations.js";

const TITLES = { stable: "Stable", beta: "Beta", alpha: "New as alpha" };
const TITLE_LENGTH = 70;
const MOST_GATES_NAMED = 2;
/** A longer run of names is not read. */
const MOST_NAMED = 12;

interface Part {
  stage: Graduation["stage"];
  entry: Entry;
  line: Rich;
  name: Rich;
}

/** A KEP's title, or else what the gate's page or a note says. */
function titleOf({ feature: { proposal }, gates: [gate], changes: [change] }: Graduation): Rich {
  if (proposal) return rich(link(proposal.title, proposal.url));
  return quoted(firstSentence(gate ? (gate.description?.text ?? "") : (change?.text ?? "")), TITLE_LENGTH);
}

function defaultOf({ stage, onByDefault, isPromoted }: Graduation): string | false {
  if (!isPromoted) return "now on by default";
  return stage === "beta" && onByDefault === false && "off by default";
}

export function graduationEntry(catalog: Catalog, graduation: Graduation): Entry {
  const { stage, minor, gates, changes } = graduation;
  const [change] = changes;
  const title = titleOf(graduation);
  const names = gates.map(({ name }) => code(name));
  const lineOf = (most: number) => {
    const handle = gates.length > 0 ? inlineList(names, most) : rich(change && mainPrLink(catalog, change));
    return title.length > 0
      ? rich(title, cited(joined([handle, defaultOf(graduation)], ", ")))
      : rich(handle, cited(defaultOf(graduation)));
  };
  return {
    section: `${TITLES[stage]} in ${minor}`,
    line: () => lineOf(MOST_GATES_NAMED),
    fullLine: () => lineOf(names.length),
    changes,
    subjects: gates.map(({ subject }) => subject),
  };
}

export const byStage = (graduations: readonly Graduation[]) =>
  STAGES.flatMap((stage) => graduations.filter((graduation) => graduation.stage === stage));

/** The first ones get a line each. The next are named by their gates or, without any, by their KEPs. */
function leadOf(parts: readonly Part[], titled: number, shown: number) {
  const lined = new Set(parts.slice(0, titled));
  const mayBeNamed = new Set(parts.slice(titled, shown).filter(({ name }) => name.length > 0));
  const ordered = STAGES.flatMap((stage) => parts.filter((part) => part.stage === stage));
  const blocks = [...groupBy(ordered, ({ entry }) => entry.section)].flatMap(([title, all]) => {
    const lines = all.filter((part) => lined.has(part)).map(({ line }) => line);
    const names = all.filter((part) => mayBeNamed.has(part)).map(({ name }) => name);
    const left = all.length - lines.length;
    const others =
      names.length > 0
        ? rich(lines.length > 0 && "Also ", inlineList(names, Math.min(names.length, MOST_NAMED), left))
        : rich(`${left} more`);
    return lines.length + names.length > 0 ? section(title, left > 0 ? [...lines, others] : lines) : [];
  });
  return { blocks, entries: ordered.filter((part) => lined.has(part)).map(({ entry }) => entry) };
}

/** As many as fit, by stage. `entries` are those that have a line, of which there are `titled` unless all fit. */
export function graduationLead(
  catalog: Catalog,
  graduations: readonly Graduation[],
  room: Room,
  titled: number,
): { blocks: Block[]; entries: Entry[] } {
  const parts = graduations.map((graduation): Part => {
    const {
      stage,
      feature,
      gates: [gate],
      onByDefault,
    } = graduation;
    const entry = graduationEntry(catalog, graduation);
    const line = entry.line();
    const name = gate
      ? rich(code(gate.name), stage === "beta" && onByDefault === false && " (off)")
      : rich(feature.proposal && line);
    return { stage, entry, line, name };
  });
  const whole = leadOf(parts, parts.length, parts.length);
  if (room.admits(whole.blocks)) return whole;
  for (let shown = parts.length; shown > 0; shown--) {
    const lead = leadOf(parts, Math.min(titled, shown), shown);
    if (room.admits(lead.blocks)) return lead;
  }
  return { blocks: [], entries: [] };
}
