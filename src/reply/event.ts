import { unique } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import { changesCitedBy, forecastOf } from "../model/citations.js";
import type { Event } from "../model/event.js";
import { isUpcoming } from "../model/minors.js";
import type { Change } from "../model/note.js";
import { plannedRemoval } from "../model/removal.js";
import type { Replacement } from "../model/replacement.js";
import type { Subject } from "../model/subject.js";
import { noteLink } from "./change.js";
import { inlineList } from "./lists.js";
import { cited, code, joined, link, type Rich, rich, type Span, sentence } from "./reply.js";

/** A version that only pluto gives may be its guess, so it is always attributed. */
const SOURCES = {
  binary: "tested on real builds",
  code: "source code",
  guide: "migration guide",
  page: "reference page",
  table: "according to pluto",
};

/** Where the guide agrees with a binary it is the one to cite, since a reader can open it. */
export const citedSource = ({ source }: Event) =>
  source.url?.includes("/deprecation-guide/") ? "guide" : source.type;

/** The table that dates an event; nothing where only a note does. */
export function sourceLink(event: Event): Span | undefined {
  const type = citedSource(event);
  return type === "note" ? undefined : link(SOURCES[type], event.source.url);
}

/** The table that dates an event, and the first note that mentions it. */
export function evidenceOf(catalog: Catalog, event: Event): Rich {
  const [change] = changesCitedBy(catalog, event);
  return joined([sourceLink(event), change && noteLink(catalog, change)]);
}

export const SUBJECT_NOUNS = {
  api: "API",
  config: "config version",
  flag: "flag",
  gate: "feature gate",
  plugin: "plugin",
  field: "field",
  label: "label",
  metric: "metric",
  chart: "chart",
  value: "value",
  addon: "add-on",
  node: "node setting",
};

/** Subjects of one type and owner, or APIs: "kubelet flags `--a` and `--b`", "`batch/v1beta1` CronJob". */
export function subjectNames(subjects: readonly Subject[], most = subjects.length): Rich {
  const listed = (parts: (string | Span)[]) =>
    parts.length > most
      ? inlineList(parts, most)
      : joined([joined(parts.slice(0, -1), ", "), parts.at(-1)], " and ");
  const names = unique(subjects.map(({ name }) => name));
  const owners = unique(subjects.flatMap(({ owner }) => owner ?? []));
  const type = subjects[0]?.type ?? "name";
  if (type === "api" || type === "config") return joined([listed(names.map(code)), listed(owners)], " ");
  const noun = type !== "name" && type !== "label" && `${SUBJECT_NOUNS[type]}${names.length > 1 ? "s" : ""}`;
  return joined([listed(owners), noun, listed(names.map(code))], " ");
}

/** Advice is one line beside a link to its source, so it needs no Markdown parser, which `check` would wait for. */
const LINK_OR_BOLD = /\[([^\]]*)\]\([^)]*\)|\*\*/g;

/** One sentence on what to move to; nothing where no source says. */
export function replacementAdvice({ name, since, until, available, advice }: Replacement): Rich {
  if (advice) return sentence(advice.replace(LINK_OR_BOLD, "$1"));
  if (!name) return [];
  if (!available) return rich("Its replacement ", code(name), ` is only available from ${since}.`);
  return rich(
    "Use ",
    code(name),
    since && `, available since ${since}`,
    until && ` (until its own removal in ${until})`,
    ".",
  );
}

/** When a deprecated thing goes, and on whose word. */
export function removalPhrase(catalog: Catalog, change: Change): Rich {
  const { removedIn, removal, isForecast } = plannedRemoval(catalog, change);
  const forecast = forecastOf(change);
  if (!removedIn) return rich(forecast && `not removed in ${forecast} as the note says`);
  const isOwnWord =
    removal?.source.type === "note" && removal.told?.some((citation) => citation.change === change.id);
  return rich(
    isForecast ? `removal planned for ${removedIn}` : `removed in ${removedIn}`,
    forecast && forecast !== removedIn && `, not ${forecast} as the note says`,
    removal && !isOwnWord && cited(evidenceOf(catalog, removal)),
    isForecast && !isUpcoming(catalog, removedIn) && " and not confirmed",
  );
}
