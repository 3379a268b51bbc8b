import { type Catalog, perCatalog } from "../../model/catalog.js";
import { compareMinors, isUpcoming, newestMinor, newestReleases, shifted } from "../../model/minors.js";
import { apiRemovals, plannedRemoval } from "../../model/removal.js";
import { isApi } from "../../model/subject.js";
import { supportedMinors } from "../../model/support.js";
import { compareVersions, isPrerelease } from "../../model/versions.js";
import { noteLink, releaseLink } from "../../reply/change.js";
import { sourceLink, subjectNames } from "../../reply/event.js";
import { gistOf } from "../../reply/gist.js";
import {
  type Block,
  bold,
  cited,
  heading,
  joined,
  paragraph,
  type Rich,
  rich,
  section,
} from "../../reply/reply.js";
import { supportSentence } from "../../reply/support.js";

const BRANCHES_SHOWN = 4;
const REMOVALS_SHOWN = 5;

function newestLine(catalog: Catalog): Rich {
  const [newest] = catalog.releases.keys();
  const finals = [...newestReleases(catalog).values()].slice(-BRANCHES_SHOWN).reverse();
  const versions = newest && isPrerelease(newest) ? [newest, ...finals] : finals;
  return joined(
    versions.map((version) => {
      const date = catalog.releases.get(version)?.date;
      return rich(releaseLink(catalog, version), date && ` (${date})`);
    }),
  );
}

/** What the tables and the notes announce for the next three minors, soonest first. */
const nextRemovals = perCatalog((catalog): Rich[] => {
  const horizon = shifted(newestMinor(catalog) ?? "0.0", 3);
  const apis = apiRemovals(catalog).map((removals) => ({
    minor: removals[0].version,
    text: () => rich(subjectNames(removals.map(({ subject }) => subject)), cited(sourceLink(removals[0]))),
  }));
  const notes = catalog.changes
    .filter((change) => change.alerts.includes("deprecation") && !change.revertedBy)
    .flatMap((change) => {
      const { removedIn, removal } = plannedRemoval(catalog, change);
      const isListed = removal && isApi(removal.subject) && removal.source.type !== "note";

      return removedIn && !isListed
        ? [{ minor: removedIn, text: () => rich(gistOf(change, 160), cited(noteLink(catalog, change))) }]
        : [];
    });
  return [...apis, ...notes]
    .filter(({ minor }) => isUpcoming(catalog, minor) && compareMinors(minor, horizon) <= 0)
    .sort((a, b) => compareVersions(a.minor, b.minor))
    .slice(0, REMOVALS_SHOWN)
    .map(({ minor, text }) => rich(bold(minor), " ", text()));
});

/** A project at a glance: newest releases, supported minors and next removals. */
export function overview(catalog: Catalog, now: number): Block[] {
  const supported = supportedMinors(catalog, now).map((minor) => supportSentence(catalog, minor, now));
  return [
    heading(catalog.project.title),
    paragraph(
      catalog.releases.size > 0
        ? rich(bold("Newest releases: "), newestLine(catalog))
        : "No release has been read yet.",
    ),
    ...section("Supported", supported),
    ...section("Next removals", nextRemovals(catalog)),
  ];
}
