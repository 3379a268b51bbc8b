import { createHash } from "node:crypto";
import { cached, groupBy } from "../../src/base/collections.js";
import type { Catalog } from "../../src/model/catalog.js";
import { changesCitedBy } from "../../src/model/citations.js";
import type { Event } from "../../src/model/event.js";
import { renamesOf } from "../../src/model/gates.js";
import { subjectKey } from "../../src/model/subject.js";
import { isPrerelease } from "../../src/model/versions.js";
import { history } from "../../src/projects/kubernetes/history.js";
import type { ShippedFacts } from "../../src/projects/shipped.js";

export const tablesHash = () => createHash("sha256").update(JSON.stringify(history())).digest("hex");

/** A synced catalog's names, versions, dates and links. No sentence of upstream's is kept. */
export function packCatalog(catalog: Catalog, date: string): ShippedFacts {
  const ownAdvice = new Set(history().replacements.map(({ advice }) => advice));
  const positions = new Map<string, number>();
  const sources: Event["source"][] = [];

  function pack(event: Event) {
    const { subject: _subject, told: _told, source, advice, ...rest } = event;
    return {
      ...rest,
      advice: ownAdvice.has(advice) ? advice : undefined,
      pr: changesCitedBy(catalog, event)[0]?.prs[0],
      cites: cached(positions, JSON.stringify(source), () => sources.push(source) - 1),
    };
  }

  const releases = [...catalog.releases.values()].filter(({ version }) => !isPrerelease(version));
  const { supportPeriods, providerPeriods } = catalog.facts;
  return {
    project: catalog.project,
    date,
    tablesHash: tablesHash(),
    facts: { supportPeriods, providerPeriods },
    renamedGates: Object.fromEntries(
      renamesOf(catalog).map(({ former, later }) => [former.name, later.name]),
    ),
    releases: releases.map(({ version, date }) => ({ version, date })),
    subjects: [...groupBy(catalog.events, ({ subject }) => subjectKey(subject)).values()].map((events) => ({
      subject: events[0].subject,
      steps: events.map(pack),
    })),
    sources,
  };
}

/** JSON with a line for each item of a list, so that a diff shows which subjects changed. */
export function printFacts(facts: ShippedFacts): string {
  const print = (value: unknown) =>
    Array.isArray(value)
      ? `[\n${value.map((item) => JSON.stringify(item)).join(",\n")}\n]`
      : JSON.stringify(value);
  return `{\n${Object.entries(facts)
    .map(([key, value]) => `"${key}": ${print(value)}`)
    .join(",\n")}\n}\n`;
}
