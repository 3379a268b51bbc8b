import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import type { Interest, Schedule } from "../../model/subscription.js";
import { DEFAULT_SCHEDULE, WAITING_TOPICS } from "../../model/subscription.js";
import { isMinor, minorOf } from "../../model/versions.js";
import type { Target } from "../../question/targets.js";
import { has, type Term, valuesOf } from "../../question/terms.js";

const MOST_MINORS_IN_A_RANGE = 50;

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
    time: time ?? DEFAULT_SCHEDULE.time,
    zone: zone ?? (await ownZone()) ?? "UTC",
    weekday: weekday ?? DEFAULT_SCHEDULE.weekday,
  };
}

function minorsOf(
  { project, releases }: Catalog,
  { value, onward, until }: Extract<Term, { type: "version" }>,
): string[] {
  const numbersOf = (version: string) => minorOf(version).split(".").map(Number) as [number, number];
  const [major, first] = numbersOf(value);
  const [newest = ""] = releases.keys();
  if (major > numbersOf(newest)[0] + 1) {
    throw new InputError(
      `${value} is not a version of ${project.title}, whose newest is ${newest}. A time is written \`at 09:30\`.`,
    );
  }
  if (until === undefined) {
    if (isMinor(value) || onward) return [`${minorOf(value)}${onward ? "+" : ""}`];
    throw new InputError(
      `Subscriptions follow minors. Write \`${minorOf(value)}\`, or \`${minorOf(value)}+\` for later ones too.`,
    );
  }
  const [lastMajor, last] = numbersOf(until);
  if (lastMajor !== major || last - first >= MOST_MINORS_IN_A_RANGE) {
    throw new InputError(
      `That range is too wide. Write \`${minorOf(value)}+\` for that minor and all later ones.`,
    );
  }
  return Array.from({ length: last - first + 1 }, (_, offset) => `${major}.${first + offset}`);
}

export async function interestsOf(
  catalog: Catalog,
  targets: readonly Target[],
  terms: readonly Term[],
  ownZone: () => Promise<string | undefined>,
): Promise<Interest[]> {
  const schedule = await scheduleOf(terms, ownZone);
  const kinds = targets.some(({ topic }) => topic === "regressions") ? [] : valuesOf(terms, "kind");
  if (targets.every(({ topic }) => !WAITING_TOPICS.includes(topic))) {
    if (schedule)
      throw new InputError(
        "Alerts are posted as soon as they are found, so they take no period or time. Leave it out.",
      );
    if (kinds.length > 0)
      throw new InputError(
        "Alerts are found under every kind of note, so they take no kinds. Leave them out.",
      );
  }
  if (
    has(terms, "mine") &&
    !(catalog.project.runsOnClusters && targets.some(({ topic }) => topic === "deprecations"))
  ) {
    throw new InputError(
      "`mine` narrows deprecations to what this channel's clusters use: `subscribe deprecations mine`. Nothing was stored.",
    );
  }
  const minors = terms.flatMap((term) => (term.type === "version" ? minorsOf(catalog, term) : []));
  return targets.map((target) => ({
    project: catalog.project.name,
    ...target,
    minors,
    prereleases: has(terms, "prereleases"),
    ...(target.topic === "deprecations" && has(terms, "mine") && { mine: true }),
    ...(WAITING_TOPICS.includes(target.topic) ? { kinds, schedule } : { kinds: [] }),
  }));
}
