import type { SourceDocument } from "../../source.js";
import { endOfLifeCalendar, providerCalendars, releaseSchedule, retiredBranches } from "./calendars.js";
import { cveFeed } from "./cve-feed.js";
import { gateList } from "./feature-gates.js";
import { migrationGuide } from "./migration-guide.js";
import { plutoTable } from "./pluto.js";
import { proposalList } from "./proposals.js";

/** The documents that tell when things come and go, which release notes do not do reliably. */
export const tableDocuments: SourceDocument[] = [
  cveFeed,
  migrationGuide,
  plutoTable,
  gateList(),
  proposalList,
  releaseSchedule,
  retiredBranches,
  endOfLifeCalendar,
  ...providerCalendars,
];
