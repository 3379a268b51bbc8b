import type { Catalog } from "../../model/catalog.js";
import { counted, link, type Rich, rich } from "../../reply/reply.js";
import { daysUntil, supportOf } from "./support.js";

/** One sentence with a minor's end of life and its source. */
export function supportSentence(catalog: Catalog, minor: string, now: number): Rich {
  const support = supportOf(catalog, minor);
  const name = `${catalog.project.title} ${minor}`;
  if (!support) return rich(`The end of life of ${name} is unknown: no calendar that was read lists it.`);
  const { endOfLife, maintenanceFrom, calendar, url } = support;
  const days = daysUntil(endOfLife, now);
  const source = rich(" (", link(calendar, url), ").");
  if (days < 0) return rich(`${name} reached end of life on ${endOfLife}`, source);
  return rich(
    `${name} reaches end of life on ${endOfLife}, ${days === 0 ? "today" : `in ${counted(days, "day")}`}`,
    maintenanceFrom &&
      `; maintenance mode ${daysUntil(maintenanceFrom, now) > 0 ? "from" : "since"} ${maintenanceFrom}`,
    source,
  );
}

/** The rest of what the calendars say of a minor. */
export function supportDetails(catalog: Catalog, minor: string, now: number): Rich {
  const { released, latestPatch, nextPatch, dissent } = supportOf(catalog, minor) ?? {};
  return rich(
    released && ` Released ${released}.`,
    latestPatch && ` Latest known patch: ${latestPatch}.`,
    nextPatch &&
      daysUntil(nextPatch.date, now) >= 0 &&
      ` ${nextPatch.version} is planned for ${nextPatch.date}.`,
    dissent &&
      rich(" ", link(dissent.calendar, dissent.url), ` gives ${dissent.endOfLife} as the end of life.`),
  );
}
