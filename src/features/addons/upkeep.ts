import { addonCves, addonExposure, addonExposures } from "../../assessment/addons/cves.js";
import { endOfLifeOf } from "../../assessment/addons/support.js";
import { rowsOf } from "../../assessment/addons/table.js";
import {
  addonTitle,
  cvesPhrase,
  endOfLifePhrase,
  upkeepAdvice,
  upkeepSentence,
} from "../../assessment/addons/wording.js";
import type { AddonCve } from "../../model/addon.js";
import { newestFirst } from "../../model/versions.js";
import { firstLines } from "../../reply/lists.js";
import {
  andList,
  bold,
  counted,
  footnote,
  joined,
  link,
  list,
  paragraph,
  type Rich,
  rich,
  stacked,
} from "../../reply/reply.js";
import type { Asked, Lead } from "../feature.js";
import { clusterNames, type Releases, titleOf } from "./releases.js";

const MOST_CVES = 12;
const MOST_RELEASES = 5;

/** "Is ingress-nginx being retired?", "when does Istio 1.27 reach its end of life?" */
export function endOfLifeLead(
  { question, catalog, now }: Asked,
  name: string,
  { releases, basis }: Releases,
): Lead {
  const title = addonTitle({ name });
  const endOf = (version?: string) => endOfLifeOf(catalog, name, version, now);
  const opening = (hasEnded: boolean) => {
    const { claim } = question.asking;
    const supposesEnd = claim === "gone" || claim === "ending" || claim === "deprecated";
    return (supposesEnd || claim === "works") && bold(hasEnded === supposesEnd ? "Yes. " : "No. ");
  };
  const lead = (first: Rich, ...rest: Rich[]): Lead => ({
    blocks: stacked(paragraph(first), list(rest), releases.length > 0 && basis),
    isComplete: true,
  });
  const retirement = endOf();
  if (retirement) {
    const project = rich(
      bold(title),
      " is ",
      endOfLifePhrase({ endOfLife: retirement }),
      ". ",
      upkeepAdvice({ endOfLife: retirement }),
    );
    const running = releases.filter(({ clusters }) => clusters.length > 0).map(titleOf);
    return lead(
      rich(
        retirement.hasPassed && opening(true),
        project,
        running.length > 0 && rich(" You run ", joined(running, "; "), "."),
      ),
    );
  }
  const phraseOf = (version?: string) => {
    const endOfLife = endOf(version);
    return endOfLife ? rich(" is ", endOfLifePhrase({ endOfLife }), ".") : rich(" has no known end of life.");
  };
  const [first, ...others] = releases.map((release) => rich(titleOf(release), phraseOf(release.version)));
  // Without a version, "is it being retired?" is about the project and not about the release that runs here.
  const ended = endOf(question.addon?.version)?.hasPassed;
  if (first) return lead(rich(ended !== undefined && opening(ended), first), ...others);
  const cycles = rowsOf(catalog, "addonCycles", name)
    .map(({ version }) => version)
    .sort(newestFirst)
    .slice(0, MOST_RELEASES);
  if (cycles.length === 0) return lead(rich(bold("That is not known. "), `I have no calendar for ${title}.`));
  return lead(
    rich(bold(`I know of no end for ${title} itself.`), " Its newest known releases:"),
    ...cycles.map((version) => rich(version, phraseOf(version))),
  );
}

const fixesOf = ({ affected }: AddonCve) => affected.flatMap(({ fixed }) => fixed ?? []);

function cveLine(cve: AddonCve): Rich {
  const fixes = fixesOf(cve);
  return rich(
    link(cve.id, cve.url),
    cve.title && `: ${cve.title.replace(/\.$/, "")}`,
    fixes.length > 0 ? `. Fixed in ${andList(fixes)}.` : ". No fixed release is listed.",
  );
}

const notFound = (name: string, seen: readonly string[]) =>
  `I have not found ${addonTitle({ name })} on ${clusterNames(seen)}.`;

/** "Are we affected by CVE-2025-1974?" */
export function exposureLead(
  { question, catalog }: Asked,
  name: string,
  { releases, seen, basis }: Releases,
): Lead {
  const cves = question.cves
    .flatMap((id) => addonCves(catalog).get(id) ?? [])
    .filter(({ addon }) => addon === name);
  const verdicts = cves.flatMap((cve) =>
    releases.map((release) => {
      const { state, fix } = addonExposure(cve, release.version);
      const verdict = { open: "is affected by", fixed: "is not affected by", unknown: "may be affected by" }[
        state
      ];
      const advice =
        state === "open"
          ? fix && ` Upgrade it to ${fix} or later.`
          : state === "unknown" && " The versions that I have do not tell.";
      return { state, text: rich(titleOf(release), " ", bold(verdict), ` ${cve.id}.`, advice) };
    }),
  );
  const [first, ...others] = verdicts.sort((a, b) => Number(b.state === "open") - Number(a.state === "open"));
  const where = rich(
    bold(
      `${andList(cves.map(({ id }) => id))} ${cves.length > 1 ? "are" : "is"} in ${addonTitle({ name })}, not in Kubernetes.`,
    ),
  );
  return {
    blocks: stacked(
      paragraph(first?.text ?? rich(where, seen.length > 0 && ` ${notFound(name, seen)}`)),
      list(others.map(({ text }) => text)),
      cves.map((cve) => paragraph(cveLine(cve))),
      basis,
    ),
    isComplete: true,
  };
}

/** "Which CVEs does our ingress-nginx have?" Undefined where no source lists the add-on's CVEs. */
export function openCvesLead(
  { catalog }: Asked,
  name: string,
  { releases, basis }: Releases,
): Lead | undefined {
  const all = addonExposures(catalog, name, undefined).map(({ cve }) => cve);
  if (all.length === 0) return undefined;
  const judged = releases.map((release) => {
    const exposures = addonExposures(catalog, name, release.version);
    const open = exposures.filter(({ state }) => state === "open");
    const unknown = exposures.filter(({ state }) => state === "unknown");
    const text = rich(
      titleOf(release),
      open.length > 0 ? rich(" has ", cvesPhrase(open), ".") : " has no CVE that is known to be open.",
      unknown.length > 0 && ` For ${unknown.length} more, the versions that I have do not tell.`,
    );
    return { text, cves: [...open, ...unknown].map(({ cve }) => cve) };
  });
  const shown =
    releases.length > 0 ? all.filter((cve) => judged.some(({ cves }) => cves.includes(cve))) : all;
  return {
    blocks: stacked(
      releases.length === 0 &&
        paragraph(bold(`I know of ${counted(all.length, "CVE")} in ${addonTitle({ name })}.`)),
      judged.map(({ text }) => paragraph(text)),
      list(firstLines(shown.map(cveLine), MOST_CVES)),
      footnote("These are from the Go vulnerability database and Kubernetes' CVE feed, which may lack some."),
      basis,
    ),
    isComplete: true,
  };
}

/** "What version of ingress-nginx do we run?" */
export function runningLead(
  { catalog, now }: Asked,
  name: string,
  { releases, seen, basis }: Releases,
): Lead {
  const lines = releases.map(({ version, clusters }) => {
    const names = clusterNames(clusters.map(({ name }) => name));
    const open = addonExposures(catalog, name, version).filter(({ state }) => state === "open");
    const release = version
      ? addonTitle({ name, version })
      : `${addonTitle({ name })}, whose version is not known`;
    return joined(
      [
        bold(`${names} ${clusters.length > 1 ? "run" : "runs"} ${release}.`),
        upkeepSentence({ endOfLife: endOfLifeOf(catalog, name, version, now) }, open),
      ],
      " ",
    );
  });
  const none =
    seen.length > 0
      ? notFound(name, seen)
      : basis.length > 0
        ? "That is not known."
        : "That is not known: no cluster is named here.";
  return {
    blocks: stacked(lines.length > 0 ? lines.map((line) => paragraph(line)) : paragraph(bold(none)), basis),
    isComplete: true,
  };
}
