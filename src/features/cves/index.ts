import type { Catalog } from "../../model/catalog.js";
import {
  type Cve,
  cvesOf,
  exposureOf,
  findCve,
  furthestFix,
  openCves,
  patchToMoveTo,
} from "../../model/exposure.js";
import { isUpcoming, newestMinor } from "../../model/minors.js";
import { compareVersions } from "../../model/versions.js";
import { textOf } from "../../question/lexer.js";
import type { Question } from "../../question/question.js";
import { cveEntries, cveVerdictLines } from "../../reply/cves.js";
import {
  type Block,
  bold,
  footnote,
  list,
  paragraph,
  plainText,
  type Rich,
  rich,
  sentence,
  stacked,
} from "../../reply/reply.js";
import type { Asked, Feature, Lead } from "../feature.js";
import { saying } from "../leads.js";
import { addonCveBlocks } from "./addons.js";
import { caveats, exposureSentence, openList } from "./open.js";

/** A version that the question gives, or a cluster. */
type Target = { version: string; name?: string };

const MOST_NAMED = 3;
const ON_ONE_SCREEN = 8;

function targetsOf({ question, clusters }: Asked): readonly Target[] {
  if (question.versions.length > 0)
    return question.versions.slice(0, MOST_NAMED).map(({ version }) => ({ version }));
  return question.cluster ? [question.cluster] : clusters;
}

/** Yes or no to "are we affected?" and to its opposite, "is it fixed?". */
function answerTo({ asking, tokens }: Question, isAffected: boolean): Rich | undefined {
  const text = textOf(tokens);
  const [asksIfAffected, asksIfSafe] = [
    /\b(?:affect|vulnerable|exposed|impact|appl[yi])/.test(text),
    /\b(?:fix|patched|safe|protected)/.test(text),
  ];
  if (!asking.claim || asksIfAffected === asksIfSafe) return undefined;
  return rich(bold(isAffected === asksIfAffected ? "Yes" : "No"), ". ");
}

function aboutNamed({ catalog, question }: Asked, cves: Cve[], targets: readonly Target[]): Lead {
  const [only] = targets.length === 1 ? targets : [];
  const isJudged =
    only &&
    cves.every(
      (cve) =>
        (cve.fixes === "listed" || cve.fixes === "unfixed") &&
        exposureOf(cve, only.version).state !== "unknown",
    );
  const open = only ? openCves(catalog, only.version).filter(({ cve }) => cves.includes(cve)) : [];
  const state = isJudged && cves.length === 1 && cves[0] && exposureOf(cves[0], only.version).state;
  const answer =
    state && state !== "patch-unknown" && state !== "older" && answerTo(question, open.length > 0);
  const moveTo = furthestFix(open) ?? null;
  return {
    blocks: [
      ...cves.flatMap((cve) => [
        ...cveVerdictLines(cve, targets).map((line) => paragraph(answer, line)),
        ...cveEntries(catalog, cve.id, []),
      ]),
      ...(targets.length > 0
        ? [footnote("These are upstream's versions: a vendor's build may differ.")]
        : []),
    ],
    changes: cves.flatMap((cve) => cve.changes),
    verdict: isJudged
      ? { type: "cves", at: only.version, affected: open.map(({ cve }) => cve.id), moveTo }
      : undefined,
  };
}

/** Other projects have no feed, so only their release notes can tell. */
function namedSince(catalog: Catalog, version: string): Lead {
  const later = [...cvesOf(catalog).values()].flatMap((cve) => {
    const exposure = exposureOf(cve, version);
    return "fix" in exposure && exposure.state !== "fixed" ? { cve, fix: exposure.fix } : [];
  });
  return {
    blocks: stacked(
      paragraph(
        `Not known: ${catalog.project.title}'s release notes do not list the versions that a CVE affects. `,
        `Releases after ${version} name ${later.length > 0 ? "these:" : "no CVE."}`,
      ),
      later.length > 0 && openList(later),
    ),
    isComplete: true,
  };
}

function aboutOpen(catalog: Catalog, targets: readonly Target[], ofAddons: Block[]): Lead | undefined {
  const [oldest] = targets.toSorted((a, b) => compareVersions(a.version, b.version));
  if (!oldest) {
    const advice =
      "Name a version, as in `which CVEs affect 1.31.2?`, or say what you run: `cluster prod 1.31.2`.";
    return catalog.project.runsOnClusters ? { blocks: [paragraph(sentence(advice))] } : undefined;
  }
  const { version } = oldest;
  if (!catalog.project.runsOnClusters) return namedSince(catalog, version);
  const upcoming = targets.find((target) => isUpcoming(catalog, target.version));
  if (upcoming)
    return saying(
      `Not known: I have no release notes for ${upcoming.version}. The newest minor is ${newestMinor(catalog)}.`,
    );
  if (![...cvesOf(catalog).values()].some(({ fixes }) => fixes === "listed")) {
    return {
      blocks: [
        paragraph("Not known: no source that was read gives a CVE's versions."),
        caveats(catalog, version),
      ],
      isComplete: true,
    };
  }
  const sentences = targets.map((target) => exposureSentence(catalog, target.version, target.name));
  const open = openCves(catalog, version);
  const [shown, rest] = [open.slice(0, ON_ONE_SCREEN), open.slice(ON_ONE_SCREEN)];
  return {
    summary: plainText(sentences[0] ?? []),
    blocks: stacked(
      targets.length === 1 ? paragraph(...sentences) : list(sentences),
      ofAddons,
      targets.length > 1 && open.length > 0 && paragraph(`Open on ${oldest.name ?? version}:`),
      openList(shown),
      rest.length > 0 && paragraph(`${rest.length} more follow.`),
      caveats(catalog, version),
    ),
    listed: open.map(({ cve }) => ({ project: catalog.project.name, changes: [], cves: [cve.id] })),
    thread: rest.length > 0 ? [openList(rest)] : undefined,
    verdict:
      targets.length === 1
        ? {
            type: "cves",
            at: version,
            affected: open.map(({ cve }) => cve.id),
            moveTo: patchToMoveTo(catalog, version) ?? null,
          }
        : undefined,
    isComplete: true,
  };
}

async function answerCves(asked: Asked): Promise<Lead | undefined> {
  const { catalog, question } = asked;
  if (question.cves.length === 0) return aboutOpen(catalog, targetsOf(asked), await addonCveBlocks(asked));
  const known = question.cves.slice(0, MOST_NAMED).flatMap((id) => findCve(catalog, id) ?? []);
  return known.length > 0 ? aboutNamed(asked, known, targetsOf(asked)) : undefined;
}

export const cves: Feature = { answers: { cves: answerCves } };
