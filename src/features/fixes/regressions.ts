import type { Catalog } from "../../model/catalog.js";
import { compareMinors, newestReleases } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { firstReleaseWith, fixesRegression, regressionsFixed } from "../../model/regressions.js";
import { isTakenAt } from "../../model/timeline.js";
import { isMinor, minorOf } from "../../model/versions.js";
import { bold, counted, paragraph } from "../../reply/reply.js";
import type { Lead } from "../feature.js";

interface Regressions {
  release: string;
  /** The later fixes of what the release has, those of its own minor's regressions first. */
  fixes: Change[];
  knownIssues: Change[];
}

const SHOWN = 8;

/** The regressions that a release has, as opposed to those that it fixed. A minor stands for its first release. */
export function regressionsIn(catalog: Catalog, version: string, sigs: readonly string[]): Regressions {
  const release = isMinor(version) ? `${version}.0` : version;
  const patched = regressionsFixed(
    catalog,
    release,
    newestReleases(catalog).get(minorOf(release)) ?? release,
  );
  const sinceOf = ({ reading }: Change) => reading?.regression?.since;
  const isOpen = (change: Change) => {
    const [since, fix] = [sinceOf(change), firstReleaseWith(change, release)];
    return (
      since !== undefined &&
      isTakenAt(since, release) &&
      (fix ? !isTakenAt(fix, release) : change.versions.some((later) => compareMinors(later, release) > 0))
    );
  };
  const changes = catalog.changes.filter(
    (change) => sigs.length === 0 || change.sigs.some((sig) => sigs.includes(sig)),
  );
  return {
    release,
    fixes: changes
      .filter((change) => fixesRegression(change) && (patched.includes(change) || isOpen(change)))
      .sort((a, b) => compareMinors(sinceOf(b) ?? "0.0", sinceOf(a) ?? "0.0")),
    knownIssues: changes.filter(
      ({ kinds, versions }) => kinds.includes("known-issue") && versions.includes(release),
    ),
  };
}

export function regressionsLead({ release, fixes, knownIssues }: Regressions): Lead {
  const issues =
    knownIssues.length > 0 ? ` Its own notes list ${counted(knownIssues.length, "known issue")}.` : "";
  return {
    blocks: [
      fixes.length > 0
        ? paragraph(
            bold(`${release} has ${counted(fixes.length, "regression")} that later releases fix.`),
            issues,
            " Each note names the releases with its fix.",
          )
        : paragraph(
            `The later notes that I have name no regression of ${release}. One is known only once it is fixed.${issues}`,
          ),
    ],
    changes: [...knownIssues, ...fixes],
    isComplete: true,
    room: SHOWN,
  };
}
