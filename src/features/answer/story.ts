import { unique } from "../../base/collections.js";
import type { Api } from "../../model/apis.js";
import { type Catalog, perCatalog } from "../../model/catalog.js";
import type { Change } from "../../model/note.js";
import { minorOf } from "../../model/versions.js";
import { type Subject, subjectOf } from "../../question/subject.js";
import { aside, type Block, paragraph, plainText } from "../../reply/reply.js";
import { apisAffectedBy } from "../alert/outlook.js";
import { cveEntries } from "../cves/reply.js";
import { supportDetails, supportSentence } from "../support/reply.js";
import { supportedMinors } from "../support/support.js";
import { apiTimeline, historyTimeline } from "../timeline/reply.js";

export interface Story {
  summary: string;
  blocks: Block[];
  /** The notes that the timeline rests on, newest first. */
  changes: Change[];
  /** No note could add to it. */
  isComplete?: boolean;
}

const MOST_VERSIONS = 3;

const apiAlerts = perCatalog((catalog) =>
  catalog.changes.filter(({ alerts, text }) => alerts.length > 0 && /\/v\d/.test(text)),
);

function changesOn(catalog: Catalog, apis: Api[]): Change[] {
  return apiAlerts(catalog).filter(
    (change) =>
      apis.some(({ apiVersion }) => change.text.includes(apiVersion)) &&
      apisAffectedBy(catalog, change).some((api) => apis.includes(api)),
  );
}

function tell(catalog: Catalog, subject: Subject, versions: string[], now: number): Omit<Story, "summary"> {
  switch (subject.type) {
    case "cves": {
      // A version in the question is answered as a cluster would be.
      const asked = versions.map((version) => ({ name: "Your version", version }));
      return {
        blocks: subject.cves.flatMap((cve) => cveEntries(catalog, cve.id, asked)),
        changes: subject.cves.flatMap((cve) => cve.changes),
      };
    }
    case "apis": {
      const changes = changesOn(catalog, subject.apis);
      const target = versions.map(minorOf).at(-1);
      return { blocks: apiTimeline(catalog, subject.apis, changes, target), changes };
    }
    case "histories":
      return {
        blocks: subject.histories.flatMap((history) => historyTimeline(catalog, history)),
        changes: subject.histories.flatMap(({ milestones }) =>
          milestones.flatMap(({ note }) => note?.change ?? []).reverse(),
        ),
      };
    case "support": {
      const minors = subject.minors.length > 0 ? subject.minors : supportedMinors(catalog, now);
      const lines = minors.map((minor) =>
        paragraph(supportSentence(catalog, minor, now), supportDetails(catalog, minor, now)),
      );
      const blocks =
        lines.length > 0 ? lines : [paragraph("No calendar that was read lists a supported minor.")];
      return {
        blocks: [...blocks, aside("These are upstream's dates; a managed service sets its own.")],
        changes: [],
        isComplete: true,
      };
    }
  }
}

/** The timeline that leads an answer about an API, gate, flag, metric, CVE or end of life. */
export function storyFor(catalog: Catalog, question: string, now: number): Story | undefined {
  const subject = subjectOf(catalog, question);
  if (!subject) return undefined;
  const versions = unique(question.match(/(?<![\d.])1\.\d{1,2}(?:\.\d{1,3})?(?!\.?\d)/g) ?? []).slice(
    0,
    MOST_VERSIONS,
  );
  const told = tell(catalog, subject, versions, now);
  const [first] = told.blocks;
  const headline = first?.type === "text" || first?.type === "entry" ? plainText(first.text) : "";
  return { summary: headline.split("\n", 1)[0] ?? "", ...told, changes: unique(told.changes) };
}
