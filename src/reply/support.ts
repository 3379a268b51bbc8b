import type { Catalog } from "../model/catalog.js";
import type { Provider } from "../model/provider.js";
import { daysUntil, providerPeriodsOf, supportOf } from "../model/support.js";
import { compareVersions } from "../model/versions.js";
import { cited, counted, link, type Rich, rich } from "./reply.js";

const EXTENDED: Record<Provider, string> = {
  eks: "extended support",
  gke: "extended support",
  aks: "long-term support",
};

function fromNow(date: string, now: number): string {
  const days = daysUntil(date, now);
  return days === 0 ? "today" : `in ${counted(days, "day")}`;
}

const ending = (date: string, now: number) =>
  daysUntil(date, now) < 0 ? `ended on ${date}` : `ends on ${date}, ${fromNow(date, now)}`;

function providerSentence(catalog: Catalog, minor: string, now: number, provider: Provider): Rich {
  const title = provider.toUpperCase();
  const periods = providerPeriodsOf(catalog, provider);
  const period = periods.find((candidate) => candidate.minor === minor);
  if (!period?.endOfLife) {
    const listed = periods.map((known) => known.minor).sort(compareVersions);
    const cause = period
      ? "its calendar gives no date yet"
      : listed.length > 0
        ? `its calendar lists ${listed[0]} to ${listed.at(-1)}`
        : "its calendar has not been read";
    return rich(`The end of support for ${minor} on ${title} is not known: ${cause}.`);
  }
  const { endOfLife, endOfExtended, url } = period;
  return rich(
    `On ${title}, standard support for ${minor} ${ending(endOfLife, now)}; `,
    endOfExtended
      ? `${EXTENDED[provider]} ${ending(endOfExtended, now)}`
      : `the calendar has no date for ${EXTENDED[provider]}`,
    cited(link("endoflife.date", url)),
    ".",
  );
}

/** One sentence with a minor's end of life and its source. */
export function supportSentence(catalog: Catalog, minor: string, now: number, provider?: Provider): Rich {
  if (provider) return providerSentence(catalog, minor, now, provider);
  const support = supportOf(catalog, minor);
  const name = `${catalog.project.title} ${minor}`;
  if (!support) return rich(`The end of life of ${name} is unknown: no calendar that was read lists it.`);
  const { endOfLife, maintenanceFrom, calendar, url } = support;
  const source = rich(cited(link(calendar, url)), ".");
  if (daysUntil(endOfLife, now) < 0) return rich(`${name} reached end of life on ${endOfLife}`, source);
  return rich(
    `${name} reaches end of life on ${endOfLife}, ${fromNow(endOfLife, now)}`,
    maintenanceFrom &&
      `; maintenance mode ${daysUntil(maintenanceFrom, now) > 0 ? "from" : "since"} ${maintenanceFrom}`,
    source,
  );
}

/** The rest of what the calendars say of a minor. */
export function supportDetails(catalog: Catalog, minor: string, now: number): Rich {
  const { released, latestPatch, nextPatch, conflicting } = supportOf(catalog, minor) ?? {};
  return rich(
    released && ` Released ${released}.`,
    latestPatch && ` Latest known patch: ${latestPatch}.`,
    nextPatch &&
      daysUntil(nextPatch.date, now) >= 0 &&
      ` ${nextPatch.version} is planned for ${nextPatch.date}.`,
    conflicting &&
      rich(
        " ",
        link(conflicting.calendar, conflicting.url),
        ` gives ${conflicting.endOfLife} as the end of life.`,
      ),
  );
}
