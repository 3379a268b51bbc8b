import type { Catalog } from "../../model/catalog.js";
import { compareMinors, newestReleases } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { firstReleaseWith } from "../../model/regressions.js";
import { isTakenAt } from "../../model/timeline.js";
import { minorOf } from "../../model/versions.js";
import { NOTE_TYPES } from "../../question/note-types.js";
import { releaseLink, versionsLine } from "../../reply/change.js";
import { bold, paragraph, type Rich, rich } from "../../reply/reply.js";
import { lookUp } from "../../search/look-up.js";
import { withWords } from "../../search/search.js";
import type { Asked, Lead } from "../feature.js";

interface Backport {
  change: Change;
  /** `release` is the first that brings the change to that version's minor. */
  targets: { version: string; name?: string; release?: string }[];
}

const NOTES_READ = 10;
const CLEAR_MARGIN = 2;
/** How many of the words that describe a fix its note must have. */
const LEAST_SHARE = 0.65;

function backport(change: Change, { question: { versions, cluster, asking }, clusters }: Asked): Backport {
  const asked = versions.length > 0 ? versions : cluster ? [cluster] : asking.isOurs ? clusters : [];
  return {
    change,
    targets: asked.map((target) => ({ ...target, release: firstReleaseWith(change, target.version) })),
  };
}

/** "Was that backported to 1.30?", "does prod have #127807?" */
export function backportOf(asked: Asked): Backport | undefined {
  const { catalog, question } = asked;
  const [named] = [...lookUp(catalog, question).values()].flat();
  const change = named ?? catalog.changes.find(({ id }) => question.scope.among?.includes(id));
  return change && backport(change, asked);
}

/** "Is the UDP conntrack fix in 1.31.2?" The best result must lead clearly, or every fix with those words give the same answer. */
export async function fixDescribed(asked: Asked): Promise<Backport | undefined> {
  const result = await asked.search();
  const described = asked.question.claimWords.filter(
    (word) => !/^(?:fix|bug|issue|regression|problem|patch)/.test(word),
  );
  const words = described.filter((word) => withWords(result, result.changes.slice(0, 1), [word]).length > 0);
  const fixes = withWords(result, result.changes.slice(0, NOTES_READ), words)
    .filter(NOTE_TYPES.fix.fits)
    .map((change) => backport(change, asked));
  const answers = fixes.map(({ targets }) =>
    targets.map(({ version, release }) => release && isTakenAt(release, version)).join(),
  );
  const [best] = fixes;
  const isSure =
    !result.doubt &&
    words.length > 1 &&
    words.length >= described.length * LEAST_SHARE &&
    best?.change === result.changes[0] &&
    (new Set(answers).size === 1 || (result.margin ?? 0) >= CLEAR_MARGIN);
  return isSure && best?.targets[0] ? best : undefined;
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
    return rich(
      opening("No"),
      `The notes of ${minorOf(version)}, up to ${newest}, do not list the change below.`,
    );
  }
  if (!isTakenAt(release, version))
    return rich(
      opening("No"),
      `${place} lacks the change below, which came in `,
      releaseLink(catalog, release),
      ".",
    );
  return rich(
    opening("Yes"),
    `${place} has the change below${compareMinors(release, version) === 0 ? "," : ", as all releases do"} from `,
    releaseLink(catalog, release),
    ".",
  );
}

export function backportLead(catalog: Catalog, { change, targets }: Backport, isClosed: boolean): Lead {
  const since = change.reading?.regression?.since;
  const lines = targets.map((target) =>
    since && !target.release && !isTakenAt(since, target.version)
      ? rich(`${target.version} does not need it: the regression came in ${since}.`)
      : targetLine(catalog, target, isClosed && !change.revertedBy),
  );
  return {
    blocks: (lines.length > 0 ? lines : [rich("It is in ", versionsLine(catalog, change), ".")]).map((line) =>
      paragraph(line),
    ),
    changes: [change],
    isComplete: true,
  };
}
