import { readFileSync } from "node:fs";
import {
  BEGINNING,
  type Event,
  type EventSource,
  type KnownReplacement,
  type Step,
} from "../../model/event.js";
import { compareMinors } from "../../model/minors.js";
import type { Subject, SubjectType } from "../../model/subject.js";
import { FAR_FUTURE } from "../../model/versions.js";
import { gateListUrl } from "./tables/feature-gates.js";
import { gateUrl } from "./tables/gate-pages.js";

/** `npm run history` writes it, and its head explains its form. */
export const HISTORY_FILE = new URL("../../../assets/history.txt", import.meta.url);

const SECTION = /^\[(\w+)\] through (\S+)$/;
export const ROW = /^([^#\s]+)(?: (\S+))?: (.+)$/;
export const STEP = /^(?:([\d.]*?)\.\.)?([\d.]+) (\w+)((?: [a-z]+| #\d+)*)(?: as-of (\S+))?(?: -> (.+))?$/;

const REFERENCE = "https://kubernetes.io/docs/reference";

function sourceOf(
  { type, name, owner }: Subject,
  words: string[],
  row: string,
  through: string,
): EventSource {
  const pr = words.find((word) => word.startsWith("#"))?.slice(1);
  if (pr) {
    // Mostly the builds showed the step, and the note only dates it.
    const type = words.includes("note") ? "note" : "binary";
    return { type, url: `https://github.com/kubernetes/kubernetes/pull/${pr}`, shipped: true };
  }
  if (words.includes("code")) {
    return { type: "code", url: type === "gate" ? gateListUrl(through) : undefined, shipped: true };
  }
  if (!words.includes("page")) return { type: "binary", shipped: true };
  const pages: Partial<Record<SubjectType, string>> = {
    gate: gateUrl(name, row.includes(" removed")),
    flag: `${REFERENCE}/command-line-tools-reference/${owner}/`,
    plugin: `${REFERENCE}/command-line-tools-reference/kube-apiserver/`,
    metric: `${REFERENCE}/instrumentation/metrics/`,
    label: `${REFERENCE}/labels-annotations-taints/`,
  };
  return { type: "page", url: pages[type], shipped: true };
}

function eventsOfRow(subject: Subject, row: string, through: string, cut: string): Event[] {
  const knownThrough = compareMinors(cut, through) < 0 ? cut : through;
  const events = new Map<string, Event>();
  for (const text of row.split("; ")) {
    const [, earliest, version, step, rest = "", plannedIn, replacement] = STEP.exec(text) ?? [];
    if (!version) throw new Error(`The history table has an unreadable step for ${subject.name}: "${text}".`);
    if (compareMinors(plannedIn ?? version, cut) > 0) continue;
    const words = rest.split(" ");
    // A later plan replaces an earlier one.
    events.set(plannedIn ? `plan ${step}` : text, {
      subject,
      step: step as Step,
      version,
      earliest: earliest === "" ? BEGINNING : earliest,
      knownThrough,
      forecast: plannedIn ? true : undefined,
      onByDefault: words.includes("on") ? true : words.includes("off") ? false : undefined,
      locked: subject.type === "gate" && step !== "removed" ? words.includes("locked") : undefined,
      replacements: replacement ? [{ name: replacement }] : undefined,
      source: sourceOf(subject, words, row, through),
    });
  }
  return [...events.values()];
}

/** With `cut`, only what a table made when that minor was the newest would hold. */
export function readHistory(text: string, cut = FAR_FUTURE): Event[] {
  let [type, through] = ["", ""];
  return text.split(/\r?\n/).flatMap((line) => {
    [, type = "", through = ""] = SECTION.exec(line) ?? [line, type, through];
    const [, name, owner, row = ""] = ROW.exec(line) ?? [];
    return name && type ? eventsOfRow({ type: type as SubjectType, name, owner }, row, through, cut) : [];
  });
}

const REPLACEMENTS_FILE = new URL("../../../assets/replacements.txt", import.meta.url);
const REPLACEMENT = /^([^#[\s]+)(?: (\w+))?(?: -> (\S+))?(?: \| (.+))?$/;

function readReplacements(text: string): KnownReplacement[] {
  let type = "";
  return text.split(/\r?\n/).flatMap((line) => {
    type = /^\[(\w+)\]$/.exec(line)?.[1] ?? type;
    const [, name, owner, replacement, advice] = REPLACEMENT.exec(line) ?? [];
    const replacements = replacement ? [{ name: replacement }] : undefined;
    return name ? { subject: { type: type as SubjectType, name, owner }, replacements, advice } : [];
  });
}

let whole: Event[] | undefined;

/** What the real binaries and upstream's reference pages showed, up to the table's making. */
export function history(cut?: string): { events: Event[]; replacements: KnownReplacement[] } {
  const replacements = readReplacements(readFileSync(REPLACEMENTS_FILE, "utf8"));
  const read = () => readHistory(readFileSync(HISTORY_FILE, "utf8"), cut);
  if (cut) return { events: read(), replacements };
  whole ??= read();
  return { events: whole, replacements };
}
