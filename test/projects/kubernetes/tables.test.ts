import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { InputError } from "../../../src/base/errors.js";
import { endOfLifeCalendar, retiredBranches } from "../../../src/projects/kubernetes/tables/calendars.js";
import { cveFeed } from "../../../src/projects/kubernetes/tables/cve-feed.js";
import { tableDocuments } from "../../../src/projects/kubernetes/tables/index.js";
import { migrationGuide } from "../../../src/projects/kubernetes/tables/migration-guide.js";
import { corpus, inCorpus } from "../../support/corpus.js";

const GUIDE = `## Removed APIs by release

#### Toys {#toys}

The **toys/v1beta1** API version of Kite
and Yoyo is no longer served as of v1.30.

* Migrate to the **toys/v1** API version, available since v1.27.

## Advice
`;

it.each(tableDocuments)("refuses an unusable $title", (document) => {
  for (const body of ["", "<html>Bad gateway</html>", '{"items": [', "Not Found", "[]"]) {
    expect(() => document.read(body, {})).toThrow(InputError);
  }
});

it("reads each kind in the guide, whatever the line ends", () => {
  const { facts } = migrationGuide.read(`\uFEFF${GUIDE.replaceAll("\n", "\r\n")}`, {});
  expect(facts?.events).toMatchObject(
    ["Kite", "Yoyo"].flatMap((owner) => [
      { subject: { name: "toys/v1", owner }, step: "added", version: "1.27" },
      {
        subject: { name: "toys/v1beta1", owner },
        step: "removed",
        version: "1.30",
        replacements: [{ name: "toys/v1", since: "1.27" }],
      },
    ]),
  );
});

it("refuses a guide that is cut short, or has a section that it cannot read", () => {
  expect(() => migrationGuide.read(GUIDE.replace("## Advice", ""), {})).toThrow(/cut short/);
  expect(() => migrationGuide.read(GUIDE.replace("no longer served", "history"), {})).toThrow(/Toys/);
});

it("gives each CVE of a shared announcement its own advisory", () => {
  const content_text = "### CVE-2030-0001: First\r\nOne.\r\n### CVE-2030-0002: Second\r\nTwo.";
  const item = {
    id: "CVE-2030-0001, CVE-2030-0002",
    summary: "Both",
    url: "https://example.com",
    content_text,
  };
  expect(cveFeed.read(JSON.stringify({ items: [item, item] }), {}).facts?.advisories).toMatchObject([
    { id: "CVE-2030-0001", title: "First" },
    { id: "CVE-2030-0002", title: "Second" },
  ]);
});

it("keeps the zero of an unquoted 1.30, and takes `false` for no date", () => {
  const retired = retiredBranches.read("branches:\n- release: 1.30\n  endOfLifeDate: 2025-06-28", {});
  expect(retired.facts?.supportPeriods).toMatchObject([{ minor: "1.30", endOfLife: "2025-06-28" }]);
  const page = "---\nreleases:\n- releaseCycle: 1.40\n  releaseDate: 2027-08-01\n  eol: false\n---\nProse.";
  expect(endOfLifeCalendar.read(page, {}).facts?.supportPeriods).toMatchObject([
    { minor: "1.40", endOfLife: undefined },
  ]);
});

it.skipIf(!corpus)("finds the real guide's 50 APIs", () => {
  const body = readFileSync(inCorpus("upstream", migrationGuide.url.replace("https://", "")), "utf8");
  const { events } = migrationGuide.read(body, {}).facts;
  expect(events.filter(({ step }) => step === "removed")).toHaveLength(50);
});
