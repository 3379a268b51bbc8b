import { InputError } from "../../base/errors.js";
import { cleaned, namesIn } from "../../fleet/names.js";
import { minorOf, readVersion } from "../../model/versions.js";
import { readDay } from "../../question/dates.js";

export interface PlanSettings {
  target: string;
  /** Absent keeps the plan's date, and null takes it back. */
  date?: string | null;
  /** Absent keeps the plan's clusters, and null stands for all. */
  clusters?: string[] | null;
}

export type PlanRequest =
  | { action: "show" | "csv" | "end" }
  | { action: "blockers"; whose: string }
  | ({ action: "set" } & PlanSettings);

const ACTIONS = {
  show: /^(?:show|status|progress|please)?\??$/i,
  csv: /^(?:as )?csv$|^export$/i,
  end: /^(?:end|stop|cancel)$/i,
};

function readDate(typed: string, now: number): string | null {
  if (/^(?:none|never|no date)$/i.test(typed)) return null;
  const date = readDay(typed, now);
  if (date) return date;
  throw new InputError(
    `I cannot read \`${typed.slice(0, 80)}\` as one day. Write it year first, as in \`by 2027-03-31\`. Nothing was changed.`,
  );
}

/** What follows the word `plan`. Undefined for a sentence that only starts like the command. */
export function readPlan(words: string, now: number): PlanRequest | undefined {
  const text = cleaned(words);
  const action = (["show", "csv", "end"] as const).find((name) => ACTIONS[name].test(text));
  if (action) return { action };
  const whose = /^blockers(?:\s+(.*))?$/is.exec(text);
  if (whose) return { action: "blockers", whose: whose[1] ?? "" };

  const [typed = "", ...clauses] = text.split(/,?\s+(?=(?:by|before|until|for)\s)/i);
  const version = readVersion(typed.trim());
  if (!version || text.endsWith("?")) return undefined;
  const settings: PlanSettings = { target: minorOf(version) };
  for (const clause of clauses) {
    const value = clause.replace(/^\S+\s+/, "");
    if (!/^for/i.test(clause)) settings.date = readDate(value, now);
    else settings.clusters = /^(?:all|every)(?: clusters?)?$/i.test(value) ? null : namesIn(value);
  }
  return { action: "set", ...settings };
}
