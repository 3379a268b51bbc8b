import { describe, expect, it } from "vitest";
import { kubernetesReleases } from "../../../src/projects/kubernetes/changelog/releases.js";

const pull = (pr: number) => `[#${pr}](https://github.com/kubernetes/kubernetes/pull/${pr})`;
const by = (pr: number) => `(${pull(pr)}, [@octocat](https://github.com/octocat))`;
const notesOf = (body: string, version = "1.33.1") =>
  kubernetesReleases(`# v${version}\n\n${body}\n`).flatMap((release) => release.notes());

describe("releases", () => {
  it("takes no other top heading for a release", () => {
    const releases = kubernetesReleases(
      [
        "- [v1.15.1](#v1151)",
        "# v1.15.1",
        "# Changelog since v1.15.0",
        "```sh\n# v9.9.9\n```",
        "# v1.15.0-rc.1",
        "# Kubernetes v1.15 Release Notes",
        `- Kept. ${by(1)}`,
      ].join("\n\n"),
    );
    expect(releases.map(({ version, anchor }) => [version, anchor])).toEqual([
      ["1.15.1", "v1151"],
      ["1.15.0-rc.1", "v1150-rc1"],
    ]);
    expect(releases[1]?.notes()).toMatchObject([{ text: "Kept." }]);
  });

  it("keeps a release's source when another is put above it", () => {
    const older = `# v1.33.0\n\n- Old. ${by(1)}\n`;
    const later = kubernetesReleases(`- [v1.33.1](#v1331)\n\n# v1.33.1\n\n- New. ${by(2)}\n\n${older}`);
    expect(later[1]?.source).toBe(kubernetesReleases(older)[0]?.source);
  });

  it("does not let a note's unclosed fence hide what follows", () => {
    const notes = notesOf(`- \`\`\`\n  First. ${by(1)}\n- Second:\n  \`\`\`\n  - code\n  \`\`\`\n  ${by(2)}`);
    expect(notes).toMatchObject([
      { text: "First.", prs: [1] },
      { text: "Second:\n```\n- code\n```", prs: [2] },
    ]);
  });

  it.each([
    ["", /empty/],
    ["<!DOCTYPE html><html><body>Too many requests</body></html>", /web page/],
    ["404: Not Found", /no release heading/],
  ])("refuses %j", (body, cause) => {
    expect(() => kubernetesReleases(body)).toThrow(cause);
  });
});

describe("attributions", () => {
  it.each([
    [`Text. ${by(7)} [SIG Apps, Node and API Machinery]`, [7], ["apps", "node", "api-machinery"]],
    [`Text.\n  ${by(7)}[SIG cluster lifecycle]`, [7], ["cluster-lifecycle"]],
    [`Text. (${pull(7)},[ @octocat](https://github.com/octocat))`, [7], []],
    [`Text. ${by(7)} Courtesy of SIG Node, and SIG Testing`, [7], ["node", "testing"]],
    [`Text. ${by(7)} sig-cli`, [7], ["cli"]],
    [`Text. ${by(7)} ${by(8)}`, [7, 8], []],
    [`Text. (${pull(6)}) ${by(7)}`, [7, 6], []],
    ["Text. (#7, @octocat)", [7], []],
  ])("reads %s", (bullet, prs, sigs) => {
    expect(notesOf(`- ${bullet}`)).toMatchObject([{ text: "Text.", prs, sigs, authors: ["octocat"] }]);
  });

  it("leaves a PR that a note only mentions in its text", () => {
    expect(notesOf(`- Reverts ${pull(5)} for now. ${by(7)}`)).toMatchObject([
      { text: `Reverts ${pull(5)} for now.`, prs: [7] },
    ]);
  });
});

describe("generated releases", () => {
  it.each([
    ["Deprecation", "deprecation"],
    ["API Change", "api-change"],
    ["Feature", "feature"],
    ["Bug or Regression", "bug"],
    ["Failing Test", "failing-test"],
    ["Dependency", "dependency"],
    ["Other (Cleanup or Flake)", "cleanup"],
  ])("files notes under %s as %s", (heading, kind) => {
    expect(notesOf(`## Changes by Kind\n### ${heading}\n- Text. ${by(1)}`)).toMatchObject([
      { kinds: [kind] },
    ]);
  });

  it("ends a ragged urgent note at its attribution", () => {
    const notes = notesOf(
      `## Urgent Upgrade Notes\n\n### (No, really, you MUST read this before you upgrade)\n\n - One. ${by(1)}\n  - Two:\n  - a\n  - b ${by(2)} [SIG Node]\n    - Three. ${by(3)}`,
    );
    expect(notes.map(({ text, prs, actionRequired }) => [text, prs, actionRequired])).toEqual([
      ["One.", [1], true],
      ["Two:\n- a\n- b", [2], true],
      ["Three.", [3], true],
    ]);
  });

  it("keeps the sub-bullets that follow an old note's attribution", () => {
    expect(notesOf(`* Bump DNS ${by(1)}\n    * Faster start`, "1.7.3")).toMatchObject([
      { text: "Bump DNS\n  * Faster start" },
    ]);
  });

  it("drops downloads, modules, empty notes and the PR template", () => {
    const notes = notesOf(
      [
        "## Downloads for v1.33.1\n### Client Binaries\nfilename | sha512 hash\n--- | ---\n[a.tar.gz](https://dl.k8s.io/a) | 0f",
        "## Changes by Kind\n### Feature",
        `- NONE ${by(1)}\n- N/A ${by(2)}`,
        `- Real.\n\n  #### Additional documentation e.g., KEPs, usage docs:\n  <!--\n  - [KEP]: <link>\n  --> ${by(3)}`,
        "## Dependencies\n### Added\n_Nothing has changed._\n### Changed\n- golang.org/x/net: v0.1.0 → v0.2.0",
      ].join("\n\n"),
    );
    expect(notes).toMatchObject([{ text: "Real.", prs: [3] }]);
  });

  it("merges a bullet given twice, and keeps different bullets of one PR", () => {
    const notes = notesOf(
      `## Urgent Upgrade Notes\n- Same. ${by(1)}\n## Changes by Kind\n### Feature\n- Same. ${by(1)}\n- Other. ${by(1)}`,
    );
    expect(notes).toMatchObject([
      { text: "Same.", kinds: ["feature"], actionRequired: true },
      { text: "Other.", actionRequired: false },
    ]);
  });

  it.each([
    ["[action required] Rename the flag.", true],
    ["ACTION REQUIRED: rename the flag.", true],
    ["Renamed. No action required.", false],
  ])("reads the urgency of %j", (text, actionRequired) => {
    expect(notesOf(`- ${text} ${by(1)}`)).toMatchObject([{ text, actionRequired }]);
  });

  it("collects KEP links", () => {
    const kep = "https://github.com/kubernetes/enhancements/issues/753";
    expect(notesOf(`- See [the KEP](${kep}). ${by(1)}`)).toMatchObject([{ keps: [kep] }]);
  });

  it("makes one note of an advisory, whatever headings it has", () => {
    const first =
      "### CVE-2022-0001: One\n\nProse.\n\n### Am I vulnerable?\n\n#### Fixed Versions\n\n- kubelet v1.33.1\n\n**CVSS Rating:** Low (3.4)";
    const notes = notesOf(
      `## Important Security Information\n\n${first}\n\n### CVE-2022-0002: Two\n\nMore.\n\n## Changes by Kind\n\n- Text. ${by(1)}`,
    );
    expect(notes.map(({ kinds }) => kinds)).toEqual([["security"], ["security"], []]);
    expect(notes[0]?.text.replace(/\n+/g, "\n")).toBe(first.replace(/\n+/g, "\n"));
  });
});

describe("edited releases", () => {
  it.each([
    ["### SIG Node", "node"],
    ["### **API Machinery**", "api-machinery"],
    ["### SIG-cluster-lifecycle", "cluster-lifecycle"],
    ["### OpenStack", "openstack"],
  ])("takes the SIG from %s", (heading, sig) => {
    expect(notesOf(`## Other notable changes\n${heading}\n- Text. ${by(1)}`, "1.13.0")).toMatchObject([
      { text: "Text.", sigs: [sig] },
    ]);
  });

  it("splits grouping bullets, keeping a component as the prefix", () => {
    const notes = notesOf(
      `## Deprecations\n- API\n  - These go:\n    - one\n    - two ${by(1)}\n- kubelet\n  - A flag is deprecated.\n  - The kubelet warns. ${by(2)}`,
      "1.16.0",
    );
    expect(notes).toMatchObject([
      { text: "These go:\n- one\n- two", prs: [1], sigs: ["api-machinery"], kinds: ["deprecation"] },
      { text: "kubelet: A flag is deprecated.", prs: [] },
      { text: "The kubelet warns.", prs: [2] },
    ]);
  });

  it("files a note with a stage mark as a feature", () => {
    expect(notesOf("### Node\n* [alpha] Huge pages.", "1.8.0")).toMatchObject([{ kinds: ["feature"] }]);
  });

  it("keeps themes and known issues, with the heading as a first line", () => {
    const theme = "### Swap arrives\n\nNodes may now run with swap:\n\n- limited\n- unlimited";
    const notes = notesOf(
      `## Major Themes\n\n${theme}\n\n## Known Issues\n\n### Slow start\n\nThe kubelet may start slowly on large nodes.`,
      "1.22.0",
    );
    expect(notes).toMatchObject([
      { text: theme, kinds: ["theme"], prs: [] },
      { text: expect.stringMatching(/^### Slow start\n/), kinds: ["known-issue"] },
    ]);
  });
});
