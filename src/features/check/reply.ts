import { type Finding, isBlocker, mayBreak } from "../../assessment/finding.js";
import { fileAndLine, findingSentence, placeOf, sourceUrlOf } from "../../assessment/wording.js";
import { groupBy } from "../../base/collections.js";
import type { Problem, Use } from "../../model/use.js";
import { firstLines } from "../../reply/lists.js";
import {
  bold,
  counted,
  footnote,
  joined,
  list,
  paragraph,
  plainText,
  type Reply,
  type Rich,
  rich,
  sentence,
  stacked,
} from "../../reply/reply.js";
import type { CheckResult } from "./check.js";
import { footnotes, headline } from "./summary.js";

const LEAD_LINES = 12;

export interface ReportOptions {
  /** How many lines are listed. The rest are counted. */
  mostLines?: number;
  /** How many places are listed under a line that several share. */
  mostPlaces?: number;
  /** Ends the count of the places that are not listed. */
  wayToAll?: string;
  /** For plain text, which has no links. */
  showsAddresses?: boolean;
}

const whereIs = (use: Use): Rich => joined([fileAndLine(use), use.object && placeOf(use)], " ");

const whatHappens = (finding: Finding): Rich =>
  rich(findingSentence(finding), finding.already && " This already holds before the upgrade.");

export const findingLine = (finding: Finding): Rich =>
  joined([whereIs(finding.use), whatHappens(finding)], ": ");

/** A sentence that holds for several places is said once, above them. */
function withPlaces(text: Rich, places: readonly Rich[], { mostPlaces = 5, wayToAll }: ReportOptions): Rich {
  return joined(
    [text, ...firstLines(places, places.length > mostPlaces + 1 ? mostPlaces : places.length, wayToAll)],
    "\n  ",
  );
}

/** An API version comes and goes kind by kind, and its sentence leaves the kind to the place. */
const nounOf = ({ use: { subject } }: Finding) =>
  subject.type === "api" ? `${subject.owner} object` : "place";

function findingLines(findings: readonly Finding[], options: ReportOptions): Rich[] {
  return [
    ...groupBy(findings, (finding) => `${nounOf(finding)} ${plainText(whatHappens(finding))}`).values(),
  ].map((alike) => {
    const [first] = alike;
    const address = options.showsAddresses && sourceUrlOf(first);
    if (alike.length === 1) return joined([findingLine(first), address], " ");
    const text = joined([`${counted(alike.length, nounOf(first))}:`, whatHappens(first), address], " ");
    return withPlaces(
      text,
      alike.map(({ use }) => whereIs(use)),
      options,
    );
  });
}

export function problemLines(problems: readonly Problem[], options: ReportOptions): Rich[] {
  return [...groupBy(problems, ({ message }) => message)].map(([message, alike]) => {
    const places = alike.map((problem) => rich(fileAndLine(problem))).filter((place) => place.length > 0);
    const where = places.length > 1 ? `in ${counted(places.length, "place")}` : places[0];
    const text = rich(joined([bold("Not checked"), where], " "), ": ", sentence(message));
    return places.length > 1 ? withPlaces(text, places, options) : text;
  });
}

/** What fails the run comes first, and what held before the upgrade comes last. */
export function checkReport(result: CheckResult, options: ReportOptions = {}): Reply {
  const caused = result.findings.filter(({ already }) => !already);
  const earlier = result.findings.filter(({ already }) => already);
  const bySeverity = (findings: Finding[]) =>
    [
      findings.filter(isBlocker),
      findings.filter(({ status }) => status === "at-risk"),
      findings.filter((finding) => !mayBreak(finding)),
    ].map((some) => findingLines(some, options));
  const [blockers = [], ...warnings] = bySeverity(caused);
  const all = [blockers, problemLines(result.problems, options), ...warnings, ...bySeverity(earlier)].flat();
  const lines = all.slice(0, options.mostLines);
  const remarks = footnotes(result);
  if (lines.length < all.length)
    remarks.push(
      `${counted(all.length - lines.length, "more line")} left out: \`sigwatch check\` on the command line lists them all.`,
    );

  const summary = headline(result);
  return {
    summary,
    blocks: stacked(
      paragraph(bold(summary)),
      remarks.map((remark) => footnote(sentence(remark))),
      list(lines.slice(0, LEAD_LINES)),
    ),
    ...(lines.length > LEAD_LINES && { thread: [list(lines.slice(LEAD_LINES))] }),
  };
}
