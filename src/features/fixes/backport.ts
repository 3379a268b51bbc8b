import type { Catalog } from "../../model/catalog.js";
import { compareMinors, newestReleases } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { firstReleaseWith } from "../../model/regressions.js";
import { isTakenAt } from "../../model/timeline.js";
import { minorOf } from "../../model/versions.js";
import { releaseLink, versionsLine } from "../../reply/change.js";
import { bold, paragraph, type Rich, rich } from "../../reply/reply.js";
import { lookUp } from "../../search/look-up.js";
import type { Asked, Lead } from "../feature.js";

interface Backport {
  change: Change;
  /** `release` is the first that brings the change to that version's minor. */
  targets: { version: string; name?: string; release?: string }[];
}

/** "Was that backported to 1.30?", "does prod have #127807?" */
export function backportOf({ catalog, question, clusters }: Asked): Backport | undefined {
  const { versions, cluster, scope, asking } = question;
  const [change] = [
    ...[...lookUp(catalog, question).values()].flat(),
    ...catalog.changes.filter(({ id }) => scope.among?.includes(id)),
  ];
  const asked = versions.length > 0 ? versions : cluster ? [cluster] : asking.isOurs ? clusters : [];
  return (
    change && {
      change,
      targets: asked.map((target) => ({ ...target, release: firstReleaseWith(change, target.version) })),
    }
  );
}

function targetLine(
  catalog: Catalog,
  { version, name, release }: Backport["targets"][number],
  isClosed: boolean,
): Rich {
  const place = name ? `${name} (${version})` : version;
  const opening = (answer: string) => isClosed && rich(bold(answer), ". ");
  if (!release) {
    const newest = newestReleases(catalog).get(minorOf(version));
    if (!newest) return rich(`That is not known: I have no release notes for ${minorOf(version)}.`);
    return rich(opening("No"), `The notes of ${minorOf(version)}, up to ${newest}, do not list it.`);
  }
  if (!isTakenAt(release, version))
    return rich(opening("No"), `${place} lacks it: it came in `, releaseLink(catalog, release), ".");
  return rich(
    opening("Yes"),
    `${place} has it${compareMinors(release, version) === 0 ? "," : ", as all releases do"} from `,
    releaseLink(catalog, release),
    ".",
  );
}

export function backportLead(catalog: Catalog, { change, targets }: Backport, isClosed: boolean): Lead {
  const lines = targets.map((target) => targetLine(catalog, target, isClosed && !change.revertedBy));
  return {
    blocks: (lines.length > 0 ? lines : [rich("It is in ", versionsLine(catalog, change), ".")]).map((line) =>
      paragraph(line),
    ),
    changes: [change],
    isComplete: true,
  };
}
