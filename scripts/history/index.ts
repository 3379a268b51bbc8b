import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { compareVersions, minorOf, readVersion } from "../../src/model/versions.js";
import { HISTORY_FILE, readHistory } from "../../src/projects/kubernetes/history.js";
import { createFetcher } from "../../src/sync/fetcher/index.js";
import { ACCEPTED_FILE, acceptedText } from "./accepted.js";
import { askBuilds } from "./answers.js";
import { buildOf } from "./builds.js";
import { fetchPages } from "./pages.js";
import { apiRows, configRows, fieldRows } from "./rows/apis.js";
import { flagRows } from "./rows/flags.js";
import { gateRows } from "./rows/gates.js";
import { labelRows } from "./rows/labels.js";
import { metricRows } from "./rows/metrics.js";
import { datedByNotes, TOLD_ROWS, withLateRemovals } from "./rows/notes.js";
import { pluginRows } from "./rows/plugins.js";
import { sectionText } from "./rows/steps.js";

const added = process.argv.slice(2).map((typed) => {
  const version = readVersion(typed);
  if (version && version !== minorOf(version)) return version;
  console.error(`"${typed}" is no release. Give one that conda-forge has, as in: npm run history -- 1.35.1`);
  return process.exit(2);
});
const old = existsSync(HISTORY_FILE) ? readFileSync(HISTORY_FILE, "utf8") : "";
const asked = /^# Builds: (.+)$/m.exec(old)?.[1].split(" ") ?? [];
const versions = [
  ...new Map([...asked, ...added].map((version) => [minorOf(version), version])).values(),
].sort(compareVersions);

const fetcher = createFetcher({ mirror: process.env.SIGWATCH_MIRROR });
const pages = await fetchPages(fetcher).finally(() => fetcher.close());
const answers = await askBuilds(versions.map(buildOf), pages);
const newestBuild = answers[answers.length - 1].minor;

const head = `# What came and went in Kubernetes. \`npm run history\` writes this file: see docs/facts.md.
# Builds: ${versions.join(" ")}
# Pages: kubernetes.io and the code's lists, up to ${pages.newest}
#
# A row is NAME [OWNER]: STEP; STEP. A step is a version and what happened in it, followed by:
#   on, off, locked   a gate's default and lock from then on
#   code, page        the source, where that is not a build
#   #112120           the PR whose note dates a step that the builds show only as a span
#   note #115838      only that note tells of the step
#   as-of 1.32        it is a plan, first seen in that minor's build
#   -> NAME           what to move to
# 1.26..1.29 is a span: in one of these minors. ..1.20 is in that minor or before.
# A section's "through" is the last minor in which a removal would have been seen.
`;
const text = [
  head,
  sectionText("gate", pages.newest, gateRows(answers, pages)),
  sectionText("api", newestBuild, apiRows(answers)),
  sectionText("config", newestBuild, [...datedByNotes(configRows(answers)), ...TOLD_ROWS.config]),
  sectionText("field", newestBuild, [...fieldRows(answers), ...TOLD_ROWS.field]),
  sectionText("flag", newestBuild, [
    ...withLateRemovals(datedByNotes(flagRows(answers, pages))),
    ...TOLD_ROWS.flag,
  ]),
  sectionText("plugin", newestBuild, pluginRows(answers, pages)),
  sectionText("label", newestBuild, labelRows(answers, pages)),
  sectionText("metric", pages.newest, metricRows(answers, pages)),
].join("\n");
console.log(`${readHistory(text).length} events. Read the difference before you commit it.`);
writeFileSync(HISTORY_FILE, text);
writeFileSync(ACCEPTED_FILE, acceptedText(answers));
