import { InputError } from "../notes/errors.js";
import type { Interest, Schedule, Topic } from "../notes/subscription.js";
import { isMinor, minorOf } from "../notes/versions.js";
import { has, type Term, valuesOf } from "./terms.js";

export interface Target {
  topic: Topic;
  sig?: string;
}

const USUAL_TIME = "09:00";
const MONDAY = 1;

/**
 * What the terms subscribe to. SIGs narrow `deprecations` when they stand right beside it (`deprecations node,
 * apps`); set apart (`node, apps and deprecations`) they get digests, and the alerts cover every SIG.
 */
export function targetsOf(terms: readonly Term[]): Target[] {
  const sigs = valuesOf(terms, "sig");
  const topics = valuesOf(terms, "topic");
  const position = terms.findIndex((term) => term.type === "topic" && term.value === "deprecations");
  const narrowed =
    position >= 0 && [terms[position - 1], terms[position + 1]].some((term) => term?.type === "sig");
  const alerts = topics.flatMap((topic): Target[] =>
    topic === "deprecations" && narrowed ? sigs.map((sig) => ({ topic, sig })) : [{ topic }],
  );

  // In `all deprecations` the word is no subscription of its own.
  const wantsAll = terms.some(
    (term, at) => term.type === "all" && terms[at + 1]?.type !== "topic" && terms[at + 1]?.type !== "sig",
  );
  if (wantsAll) return [{ topic: "digest" }, ...alerts];
  return [...(narrowed ? [] : sigs).map((sig): Target => ({ topic: "digest", sig })), ...alerts];
}

function single<T>(values: T[], what: string): T | undefined {
  if (values.length > 1) throw new InputError(`Give one ${what}, not ${values.length}. Nothing was stored.`);
  return values[0];
}

async function scheduleOf(
  terms: readonly Term[],
  ownZone: () => Promise<string | undefined>,
): Promise<Schedule | undefined> {
  const time = single(valuesOf(terms, "time"), "time");
  const zone = single(valuesOf(terms, "zone"), "time zone");
  const weekday = single(valuesOf(terms, "weekday"), "weekday");
  const period =
    single(valuesOf(terms, "period"), "period") ??
    (weekday ? "weekly" : (time ?? zone) ? "daily" : undefined);
  if (!period) return undefined;
  if (period === "daily" && weekday)
    throw new InputError("A daily digest has no weekday. Say `weekly`, or leave the day out.");
  return {
    period,
    time: time ?? USUAL_TIME,
    zone: zone ?? (await ownZone()) ?? "UTC",
    weekday: weekday ?? MONDAY,
  };
}

export async function interestsOf(
  project: string,
  targets: readonly Target[],
  terms: readonly Term[],
  ownZone: () => Promise<string | undefined>,
): Promise<Interest[]> {
  const schedule = await scheduleOf(terms, ownZone);
  const kinds = valuesOf(terms, "kind");
  if (targets.every(({ topic }) => topic !== "digest")) {
    if (schedule)
      throw new InputError(
        "Alerts are posted as soon as they are found, so they take no period or time. Leave it out.",
      );
    if (kinds.length > 0)
      throw new InputError(
        "Alerts are found under every kind of note, so they take no kinds. Leave them out.",
      );
  }
  const minors = terms.flatMap((term) => {
    if (term.type !== "version") return [];
    if (!isMinor(term.value) && !term.onward) {
      throw new InputError(
        `Subscriptions follow minors. Write \`${minorOf(term.value)}\`, or \`${minorOf(term.value)}+\` for later ones too.`,
      );
    }
    return `${minorOf(term.value)}${term.onward ? "+" : ""}`;
  });
  return targets.map((target) => ({
    project,
    ...target,
    minors,
    prereleases: has(terms, "prereleases"),
    ...(target.topic === "digest" ? { kinds, schedule } : { kinds: [] }),
  }));
}
