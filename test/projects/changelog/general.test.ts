import { describe, expect, it } from "vitest";
import { changelogReleases } from "../../../src/projects/changelog/releases.js";

const read = (text: string) => changelogReleases(text, { name: "widget" });
const versionsOf = (text: string) => read(text).map(({ version }) => version);
const notesOf = (body: string) => read(`## 1.0.0\n\n${body}\n`).flatMap((release) => release.notes());
const PULL = "https://github.com/acme/widget/pull/12";

describe("release headings", () => {
  it.each([
    ["## [1.2.0] - 2024-05-01", "1.2.0", "2024-05-01"],
    ["### [1.2.1](https://example.com/compare/v1.2.0...v1.2.1) (2024-05-01)", "1.2.1", "2024-05-01"],
    ["## 3.0.0-rc.1 / 2024-05-01", "3.0.0-rc.1", "2024-05-01"],
    ["# Release 2.15.0.post1", "2.15.0.post1", undefined],
    ["## v0.10.0 (April 10th, 2018)", "0.10.0", "2018-04-10"],
    ["## 2024-05-01, Version 22.1.0 (Current)", "22.1.0", "2024-05-01"],
    ["## 2015.01.29, Version 0.11.16", "0.11.16", "2015-01-29"],
    ["widget 2.11.2 (8 January 2023)\n===", "2.11.2", "2023-01-08"],
    ["1.4.0\n-----\n\n_Released 2024-05-01_", "1.4.0", "2024-05-01"],
    ["## @acme/widget@4.0.0b1", "4.0.0b1", undefined],
    ["### Changes between Widget 3.0.1 and Widget 3.0.2 [1 Jul 2025]", "3.0.2", "2025-07-01"],
    ["**1.2.0**", "1.2.0", undefined],
    ["## 1.0.1 - 2025-02-01 - Snapshot restore hotfix", "1.0.1", "2025-02-01"],
    ["## 1.0.1 (2025-02-01): Warn of upcoming expiry", "1.0.1", "2025-02-01"],
    ["## 1.0.1 - 2025-02-01 - Free unreleased locks", "1.0.1", "2025-02-01"],
    ["## 1.0.1 - WIP limits", "1.0.1", undefined],
    ["# Changelog\n## Version 42", "42", undefined],
    ["## 2024-05-01", "2024.5.1", "2024-05-01"],
    ["## 1.2.0 - 03/04/2024", "1.2.0", undefined],
  ])("reads %j", (heading, version, date) => {
    const releases = read(`${heading}\n\n- A note.\n`);
    expect(releases).toMatchObject([{ version, date }]);
    expect(releases[0]?.notes()).toMatchObject([{ text: "A note." }]);
  });

  it.each([
    "## [Unreleased]\n- Soon.",
    "## v1.1.0 (TBD)\n- Soon.",
    "## 1.1.0 - YYYY-MM-DD\n- Soon.",
    "## 1.1.0\n* <DESCRIBE FEATURES HERE>\n* <DESCRIBE FIXES HERE>\n* One real note.",
    "<!--\n## 9.9.9\n-->",
    "```\n## 9.9.9\n```",
    "# v1.0 Changelog",
    "## 1.1.0-SNAPSHOT - 2025-02-01 - Faster start\n- Soon.",
    "## 1.1.0 (upcoming, March 1, 2025)\n- Soon.",
    "## 1.1.0 - 2025-03-01 [Unreleased]\n- Soon.",
    "## v1.1.0 WIP\n- Soon.",
    "## 1.1.0 (2025-xx-xx)\n- Soon.",
  ])("takes %j for no release", (top) => {
    expect(versionsOf(`${top}\n\n## 1.0.0\n- Done.`)).toEqual(["1.0.0"]);
  });

  it("tells a nested release from a heading that mentions a version", () => {
    const text =
      "## 2.0.0\n### Go 1.22\n- A.\n### Upgrading from 1.9.0\n- B.\n### 1.9.1\n### Bug Fixes\n- C.";
    expect(read(text).map((release) => [release.version, release.notes().length])).toEqual([
      ["2.0.0", 2],
      ["1.9.1", 1],
    ]);
  });

  it("reads a no-break space as a space", () => {
    expect(notesOf("###\u00A0Fixed\n-\u00A0A note.")).toMatchObject([{ text: "A note.", kinds: ["bug"] }]);
  });

  it("accepts a changelog that has no release yet", () => {
    expect(read("# Changelog\n\n## [Unreleased]\n\n- Soon.")).toEqual([]);
  });

  it("reads CRLF and a byte-order mark as it reads plain text", () => {
    const text =
      "1.1.0\n=====\n\n* One\n  more\n  * sub\n\n## 1.0.0\n### Fixed\n- Two [#12]\n\n[#12]: https://a.test/pull/12\n";
    const parsed = (document: string) =>
      read(document).map((release) => ({ ...release, notes: release.notes() }));
    expect(parsed(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(parsed(text));
  });
});

describe("kinds and areas", () => {
  it.each([
    ["### Added", { kinds: ["feature"], sigs: [] }],
    ["### 🐛 Bug Fixes", { kinds: ["bug"], sigs: [] }],
    ["### Deprecated", { kinds: ["deprecation"] }],
    ["### Removed features", { kinds: ["removal"] }],
    ["### Security fixes", { kinds: ["security"] }],
    ["### ⚠ BREAKING CHANGES", { actionRequired: true, sigs: [] }],
    ["### Non-breaking changes", { actionRequired: false, sigs: [] }],
    ["## What's Changed", { kinds: [], sigs: [] }],
    ["### Widget", { sigs: [] }],
    ["### Package `client/pkg/v3`", { sigs: ["client/pkg/v3"] }],
    ["### Query engine\n#### Fixed", { sigs: ["query-engine"], kinds: ["bug"] }],
    ["BUG FIXES:\n", { kinds: ["bug"] }],
    ["**Deprecations**", { kinds: ["deprecation"] }],
  ])("reads the heading %j", (heading, labels) => {
    expect(notesOf(`${heading}\n- A note.`)).toMatchObject([{ text: "A note.", ...labels }]);
  });

  it.each([
    ["[BUGFIX] TSDB: Stop a leak.", { text: "TSDB: Stop a leak.", kinds: ["bug"], sigs: ["tsdb"] }],
    ["[SECURITY/BUGFIX] Escape names.", { text: "Escape names.", kinds: ["security", "bug"] }],
    [
      "feat(parser)!: drop tabs",
      { text: "parser: drop tabs", kinds: ["feature"], sigs: ["parser"], actionRequired: true },
    ],
    ["**Breaking:** Renamed it.", { actionRequired: true, sigs: [] }],
    ["Removed: the old flag", { text: "Removed: the old flag", kinds: ["removal"] }],
    ["Note: this is slow.", { text: "Note: this is slow.", sigs: [] }],
    ["a1b2c3d: Faster start.", { text: "Faster start." }],
  ])("reads the marks of %j", (bullet, note) => {
    expect(notesOf(`- ${bullet}`)).toMatchObject([note]);
  });

  it("splits a bullet that only names an area, and no other", () => {
    const notes = notesOf(
      "* `db.pool`:\n    * Adds a size limit.\n    * Closes idle `db.pool` links.\n* Adds two modes:\n    * fast and loose\n    * slow",
    );
    expect(notes).toMatchObject([
      { text: "`db.pool`: Adds a size limit.", sigs: ["db.pool"] },
      { text: "Closes idle `db.pool` links.", sigs: ["db.pool"] },
      { text: "Adds two modes:\n  * fast and loose\n  * slow", sigs: [] },
    ]);
  });
});

describe("what belongs to a release", () => {
  it.each(["#### Downloads\n", "#### Credits\n", "- Assets:\n  "])("keeps the component %j", (title) => {
    expect(notesOf(`### Breaking Changes\n${title}- A token is now needed.`)).toMatchObject([
      { text: expect.stringContaining("A token is now needed."), actionRequired: true },
    ]);
  });

  it.each([
    "### Downloads\n- Get the archive from the usual place.",
    "### Security\n#### Credits\n- Thanks to the team that told us.",
    "### Fixed\n#### Downloads\n- [widget for all systems](https://a.test/widget.zip)",
    "### Added\n#### New Contributors\n- @octocat made their first contribution",
    "# Contributing\n- Run the tests first.",
  ])("finds no note in %j", (body) => expect(notesOf(body)).toEqual([]));

  it.each([
    ["Migration guide", ["A.", "Run it."]],
    ["Breaking changes", ["A.", "Run it."]],
    ["Command line", ["A.", "Run it."]],
    ["Older releases", ["A."]],
  ])("places the higher heading %j", (title, texts) => {
    const [release] = read(`## 2.0.0\n- A.\n# ${title}\n- Run it.\n## 1.0.0\n- B.`);
    expect(release?.notes().map(({ text }) => text)).toEqual(texts);
  });
});

describe("the kind security", () => {
  it.each([
    ["### Security fixes for the upload endpoint\n- Check paths.", ["security"]],
    ["**Security fixes for the upload endpoint**\n- Check paths.", ["security"]],
    ["### GHSA-2c3f-4g5h-6j7m\n- Check paths.", ["security"]],
    ["### Fixed\n- Check paths (GHSA-2c3f-4g5h-6j7m)", ["bug", "security"]],
    ["### Security context for init containers\n- Set a user.", []],
  ])("in %j", (body, kinds) => expect(notesOf(body).at(-1)?.kinds).toEqual(kinds));
});

describe("tables", () => {
  const commits = `| Commit | Type | Description |\n| -- | -- | -- |\n| a1b2c3d | fix | allow \`a \\| b\` ([#12](${PULL})) |\n| a1b2c3e | feat | add loops |`;

  it.each(["Deprecations", "Breaking Changes"])("give a note a row, untouched by an earlier %s", (title) => {
    expect(notesOf(`### ${title}\n#### router\n- Old.\n#### parser\n${commits}`).slice(1)).toMatchObject([
      { text: "allow `a | b`", kinds: ["bug"], sigs: ["parser"], prs: [12], actionRequired: false },
      { text: "add loops", kinds: ["feature"], sigs: ["parser"], actionRequired: false },
    ]);
  });

  it("give rows without a type the kind of their heading", () => {
    expect(notesOf("### Removed\nChange | Component | PR\n--|--|--\nThe old flag | CLI | #12")).toMatchObject(
      [{ text: "The old flag", kinds: ["removal"], sigs: ["cli"], prs: [12] }],
    );
  });

  it("stay whole when they list anything else", () => {
    const options = "| Option | Type | Description |\n|--|--|--|\n| size | number | The most to keep |";
    expect(notesOf(options)).toMatchObject([{ text: options }]);
  });
});

describe("credits", () => {
  it.each([
    ["Fix it. #12 #13", { text: "Fix it.", prs: [12, 13] }],
    ["Fix it [GH-12]", { text: "Fix it", prs: [12] }],
    [`Fix it by @octocat in ${PULL}`, { text: "Fix it", prs: [12], authors: ["octocat"], prUrl: PULL }],
    [
      "Fix it ([#12](https://a.test/issues/12)) ([a1b2c3d](https://a.test/commit/a1b2c3d)), closes [#9](https://a.test/issues/9)",
      { text: "Fix it", prs: [12], prUrl: "https://a.test/issues/12" },
    ],
    [`Fix [the leak](${PULL}).`, { text: `Fix [the leak](${PULL}).`, prs: [12], prUrl: PULL }],
    [`Fix it. ([#12])\n\n[#12]: ${PULL}`, { text: "Fix it.", prs: [12], prUrl: PULL }],
    ["Fix a regression from #12", { text: "Fix a regression from #12", prs: [] }],
    ["Use the colour `#123456`", { text: "Use the colour `#123456`", prs: [] }],
  ])("reads %j", (bullet, note) => {
    expect(notesOf(`- ${bullet}`)).toMatchObject([note]);
  });
});

describe("prose", () => {
  it("is a note, unless it only points elsewhere or thanks people", () => {
    const notes = notesOf(
      "The first public release.\n\n### A new cache layout\n\nOld caches are rebuilt on start.\n\n## New Contributors\n* @octocat\n\n## Other\n**Full Changelog**: https://a.test/compare",
    );
    expect(notes.map(({ text }) => text)).toEqual([
      "The first public release.",
      "### A new cache layout\n\nOld caches are rebuilt on start.",
    ]);
  });
});

describe("what is no changelog", () => {
  const chapters = [1, 2, 3].flatMap((a) => [1, 2, 3].map((b) => `## ${a}.${b} Expressions\n\n- A rule.\n`));
  it.each([
    ["nothing", " \n", /empty/],
    ["a web page", "\n<!doctype html>\n<h2>1.2.0</h2>", /web page/],
    ["JSON", '[{"tag_name":"v1.0.0"}]', /JSON/],
    ["a binary file", "\u001f\u008b\0\0", /binary/],
    ["a minified script", `/*! lib v3.7.1 */\n${"!function(a){return a+1.5}();".repeat(500)}`, /minified/],
    [
      "time zones",
      "# tz table, version 2.1\n# 2024-01-01 update\nAD\t+4230+00131\tEurope/Andorra\n",
      /no release headings/,
    ],
    ["domain suffixes", "// ac\nac\ncom.ac\n*.ck\n0.0.1.example\n", /no release headings/],
    ["a specification", `# The Widget Language, Version 1.8\n\n${chapters.join("\n")}`, /chapters/],
    ["a licence", "# Widget Public Terms 2.0\n\nYou may use it.", /no release headings/],
  ])("refuses %s", (_, body, cause) => {
    expect(() => read(body)).toThrow(cause);
  });
});
