import { describe, expect, it } from "vitest";
import { alertsOf } from "../../../src/derive/alerts.js";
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
    ["## v1.17", "1.17", undefined],
    ["## v1.65.0/v0.159.0", "0.159.0", undefined],
    ["## 1.2.0 / 2024.05.01", "1.2.0", "2024-05-01"],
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

describe("text that is no note", () => {
  it.each([
    "### Breaking Changes\n* No breaking changes",
    "### Deprecations\nThere are no new deprecations in this release.",
    "### Overview\n- 4 breaking changes :warning:\n- 12 bugs fixed",
    "### Breaking Changes\n- **Core**: TODO ([#XXX](https://a.test/issues/XXX))",
    "### Removed\n- a.test/old/lib: [v1.2.0](https://a.test/v1.2.0)\n- a.test/x: [a1b2c3d](https://a.test/a1b2c3d)",
    "### Removed\n_Nothing has changed._\n\n_Thanks to all who helped!_",
    "### Dependencies\n* **a.test/lib**  v1.2.3 -> v1.2.5\n* **a.test/more** v1.0.1 **_new_**",
    `Images:\n\n* a.test/widget:v1.0.0@sha256:${"ab12".repeat(16)}`,
    "### Deprecations\nFor all that is deprecated or removed, see [the list](https://a.test/list).",
    "### Brought to You By\nAda Lovelace\nAlan Turing",
    "<details><summary><h3>Contributors</h3></summary>\n\n* Ada Lovelace\n\n</details>",
    "### Quick start\n```sh\nkubectl apply -f https://a.test/widget.yaml\n```",
    "### Upgrade notes\n#### (Do read all of these lines first)",
  ])("%j", (body) => expect(notesOf(body)).toEqual([]));

  it.each([
    "No retries are made after a timeout.",
    "Python 3.7",
    "Read the token from [a file](https://a.test).",
  ])("is not %j", (text) => expect(notesOf(`- ${text}`)).toMatchObject([{ text }]));
});

describe("warnings", () => {
  it.each([
    ["- ⚠️ Turn off the probe. (#12) ⚠️", "Turn off the probe."],
    ["### 🛑 Changes 🛑\n- Turn off the probe.", "Turn off the probe."],
    ["**Important upgrade notes**\n\n- The probe is off.", "The probe is off."],
    ["It has these breaking changes:\n- The probe is off.", "The probe is off."],
    ["> [!WARNING]\n> The cache is rewritten.", "The cache is rewritten."],
    ["- Store: *breaking :warning:* Add a label.", "Store: *breaking* Add a label."],
    ["- update(cli)!: sort the output", "cli: sort the output"],
    ...[
      "Back up the volume before you upgrade.",
      "Widget needs Kubernetes 1.34+.",
      "Users must migrate their rules.",
    ].map((text) => [`- ${text}`, text]),
  ])("reads %j as action required", (body, text) => {
    expect(notesOf(body)).toMatchObject([{ text, actionRequired: true }]);
  });

  it.each([
    "> [!NOTE]\n> The new tool is young, so expect breaking changes.",
    "- Fix login after a breaking change in the directory's API.",
    "- Sidecar mode (requires Kubernetes 1.29+).",
    "- Warning events name the pod.",
    "- A NON-BREAKING change of format.",
    "- This would be a breaking change, so the old port stays.",
  ])("reads none in %j", (body) => expect(notesOf(body)).toMatchObject([{ actionRequired: false }]));

  it.each([
    "Action required when coming from 0.9.x:\n\n- The port is now 81.",
    "These defaults differ (breaking changes), as in\nWidget 2:\n\n- The port is now 81.",
    "- The chart has some breaking changes.",
  ])("reads one in %j", (body) => expect(notesOf(body)).toMatchObject([{ actionRequired: true }]));

  it("keeps a callout apart from the prose around it", () => {
    const notes = notesOf(
      "A quiet release.\n\n> [!CAUTION]\n> The logs have moved away.\n\nIt starts faster.",
    );
    expect(notes.map(({ actionRequired }) => actionRequired)).toEqual([false, true, false]);
  });

  it("takes major changes for breaking ones only in a major release", () => {
    const releases = read("## 2.1.0\n### Major Changes\n- A.\n## 2.0.0\n### Major Changes\n- B.");
    expect(releases.map((release) => release.notes()[0].actionRequired)).toEqual([false, true]);
  });
});

describe("alerts", () => {
  it.each([
    [
      "### Major changes, deprecations and removals\n- Keys are now PEM.\n- `a.b` is deprecated.\n- Remove Zed.",
      ["", "deprecation", "removal"],
    ],
    ["### Deprecations and removals\n- The `a` key\n- Removed the dial.", ["deprecation", "removal"]],
    ["### Removed flags and metrics\n- `--old`", ["removal"]],
    ["### Removed flags\n| Flag | Use |\n|--|--|\n| `--a` | `--c` |\n| `--b` | - |", ["removal", "removal"]],
    ["These flags have been removed:\n\n- `--a`\n- `--b`, which set the size", ["removal"]],
    ["- The following API will be removed: `a.stop`.", ["deprecation"]],
    [
      "### Breaking\n- The `a` setting is deprecated and removed, use `b`.\n- Delete old jobs first.",
      ["removal", ""],
    ],
    ["- **[dns,api]** Remove the Zed provider\n- **Removed** the dial.", ["removal", "removal"]],
    [
      "- Remove plugins from the e2e docs.\n- Remove deprecated code\n- ci: remove the `--fast` flag",
      ["", "", ""],
    ],
    [
      "### Refactoring\n- Rename the store package to db\n- Remove the deprecated dial wrapper\n- Remove the `--slow` flag\n- Deprecate the dial",
      ["", "", "removal", "deprecation"],
    ],
    ["- docs: remove the Zed provider\n- chore!: drop the legacy dial", ["", "removal"]],
    ["- Bump zlib to address a [CVE](https://example.com/a).\n- Fix the CVE scanner.", ["security", ""]],
    ["- Update the base image for two CVEs.", ["security"]],
    ["- Proxy: Several security fixes.\n- Fix the vulnerability scanner's output.", ["security", ""]],
  ])("of %j", (body, alerts) => expect(notesOf(body).map((note) => alertsOf(note).join())).toEqual(alerts));
});

describe("a file about one release or minor", () => {
  const pageOf = (name, text) =>
    changelogReleases(text, { name: "widget" }, name).map(({ version, date, notes }) => [
      version,
      ...(date ? [date] : []),
      ...notes().map(({ text, actionRequired }) => (actionRequired ? `!${text}` : text)),
    ]);

  it.each([
    [
      "v1.2.3-release-notes.md",
      "3 May 2024\n\n## Changes since v1.2.2\n- A.",
      [["1.2.3", "2024-05-03", "A."]],
    ],
    [
      "notes.md",
      '+++\nrelease = "1.20.1"\ndate = "2024-05-03T00:00:00Z"\n+++\n- A.',
      [["1.20.1", "2024-05-03", "A."]],
    ],
    ["notes.md", "\uFEFF---\r\ntitle: Widget 1.20\r\n---\r\n- A.", [["1.20.0", "A."]]],
    ["notes.md", "---\rversion: 1.2.3\r---\r- A.", [["1.2.3", "A."]]],
    [
      "1.2.md",
      "**1.2.1**\n- A.\n\n**1.2.0**\n- B.",
      [
        ["1.2.1", "A."],
        ["1.2.0", "B."],
      ],
    ],
    ["CHANGELOG-1.17.md", "## v1.17\n### Go 1.22\n- A.", [["1.17.0", "A."]]],
    ["v2-9.md", "# Widget v2.9.0 Release Notes\n- A.", [["2.9.0", "A."]]],
    [
      "1.2.0.md",
      "## Breaking changes\n- A.\n### widget-v1.2.0\n### All changes\n- B.",
      [["1.2.0", "!A.", "B."]],
    ],
    [
      "1.2.md",
      "## Themes\n- A.\n## v1.2.1\n- B.\n## v1.2.0\n- C.",
      [
        ["1.2.1", "B."],
        ["1.2.0", "A.", "C."],
      ],
    ],
    ["1.2.md", "# Changelog\n## Unreleased\n- A.\n## v1.2.0\n- B.", [["1.2.0", "B."]]],
    ["4.0.md", "Older notes are elsewhere.\n## v4.0.0 (TBD)\n- A.", []],
    ["1.3.md", "# Changelog\n## Unreleased\n- A.", []],
    ["1.3.md", "# Widget 1.3\n**1.3 has not been released yet.**\n- A.", []],
    ["1.3.0.md", "---\ndraft: true\n---\n- A.", []],
  ])("%s: %j", (name, text, releases) => expect(pageOf(name, text)).toEqual(releases));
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

describe("alerts that the words only seem to give", () => {
  const alertsIn = (body) =>
    notesOf(body).flatMap((note) => [...alertsOf(note), ...(note.actionRequired ? ["action"] : [])]);

  it("takes from a table of statuses only what the newest version changes", () => {
    const body = `### Deprecated and removed features\n\nThe following table shows what is deprecated or removed.\n
| Feature | 0.8 | 0.9 | 1.0 |\n|---|---|---|---|\n| Relay | GA | GA | Deprecated |
| Tunnel | GA | Deprecated | Deprecated |\n| Bridge | GA | Deprecated | Removed |\n
GA = ready, Deprecated = to be removed, Removed = gone.`;
    expect(notesOf(body).map((note) => [note.text, ...alertsOf(note)])).toEqual([
      ["Relay is deprecated.", "deprecation"],
      ["Bridge is removed.", "removal"],
    ]);
  });

  it.each([
    ["### Deprecated and removed\n| Name | Status |\n|---|---|\n| Relay | Deprecated |", ["deprecation"]],
    ["- Mount in order. This fixes a regression introduced in our [CVE-2031-0001] mitigation patches.", []],
    ["- Fix a crash caused by the fix for CVE-2031-0001.", []],
    ["- Complete the fix for CVE-2031-0001.", ["security"]],
    [`### Before upgrading\n- **Patch releases:** Review the release notes of [0.9.1](${PULL}x).`, []],
    ["- Quota: Fixed a miscount. Negative resource requests are now dropped.", []],
    ["- Fixed an escape. Removing the queue label is now rejected.", []],
    ["- Fixed a miscount. The `--count` flag has been dropped.", ["removal"]],
    ["### Urgent Upgrade Notes\n*(No, really, you MUST read this before you upgrade)*", []],
    ["**Update note 1**: Pods restart once.", ["action"]],
    ["Set `hooks=false` on the operator before upgrading.", ["action"]],
    ["### Upgrading\nThe old index has to be rebuilt by hand.", ["action"]],
    ["### Upgrading\nThe chart is in the usual place.", []],
    [
      "### Before upgrading\n - Check the sizes of all slices, so that:\n  - each one is set\n  - none is zero",
      ["action"],
    ],
  ])("reads %j", (body, alerts) => expect(alertsIn(body)).toEqual(alerts));

  it("finds no release in an MDX comment", () => {
    expect(versionsOf("## 1.0.0\n- Done.\n\n{/*\n## 1.0.1\n\nDD MMMM YYYY\n*/}")).toEqual(["1.0.0"]);
  });
});
