import { statementsOf } from "../../derive/english/old-statements.js";
import { type Api, apisNamedIn } from "../../model/apis.js";
import type { Catalog } from "../../model/catalog.js";
import { arrivalOf, compareMinors } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { compareVersions } from "../../model/versions.js";
import { historyOf } from "../timeline/history.js";

/** When a deprecated thing goes, by the best source there is. */
export interface Outlook {
  /** A minor; absent where nothing says. */
  removedIn?: string;
  /** The API table's row that gives `removedIn`. */
  api?: Api;
  /** The later note that gives `removedIn`. Without this or `api`, it is the note's own forecast. */
  removal?: Change;
  /** The minor that the note itself names. */
  forecast?: string;
}

/** The tables' APIs that a change deprecates or removes, soonest removal first. */
export function apisAffectedBy(catalog: Catalog, change: Change): Api[] {
  const announced = statementsOf(change)
    .filter(({ stage, forecast }) => forecast ?? (stage === "deprecated" || stage === "removed"))
    // The API to move to may have a removal date too.
    .map(({ sentence }) => sentence.split(/\b(?:use|in favou?r of|migrate|replaced)\b/i, 1)[0] ?? "")
    .filter((sentence) => !/\bfields?\b/i.test(sentence));
  return apisNamedIn(catalog, announced.join(" "))
    .filter((api) => api.removed)
    .sort((a, b) => compareVersions(a.removed?.version ?? "", b.removed?.version ?? ""));
}

export function outlookOf(catalog: Catalog, change: Change): Outlook {
  const statements = statementsOf(change);
  // A version that had passed when the note was written is an abandoned plan.
  const forecast = statements
    .map((statement) => statement.forecast)
    .find((minor) => minor && compareMinors(minor, arrivalOf(change)) > 0);
  const [api] = apisAffectedBy(catalog, change);
  // Pluto's forecasts are no better than the note's own.
  if (api?.removed && (api.removed.table === "guide" || !forecast)) {
    return { removedIn: api.removed.version, api, forecast };
  }

  // Only gates and metrics have names of their own: a flag of the same name may be another program's.
  const names = new Set(statements.flatMap((s) => (s.forecast || s.stage === "deprecated" ? s.names : [])));
  const removals = [...names]
    .map((name) => historyOf(catalog, name))
    .filter(({ type }) => type === "gate" || type === "metric")
    .map(({ milestones }) => milestones.find(({ stage }) => stage === "removed"));
  const [first] = removals;
  const isAgreed = first && removals.every((removal) => removal?.version === first.version);
  return isAgreed && compareMinors(first.version, arrivalOf(change)) > 0
    ? { removedIn: first.version, removal: first.note?.change, forecast }
    : { removedIn: forecast, forecast };
}
