import fc from "fast-check";
import { expect, it } from "vitest";
import { InputError } from "../../src/base/errors.js";
import { changelogReleases } from "../../src/projects/changelog/releases.js";
import { kubernetesReleases } from "../../src/projects/kubernetes/changelog/releases.js";
import type { ReleaseText } from "../../src/projects/parsed-changelog.js";

const fragment = fc.oneof(
  fc.string({ unit: "binary", maxLength: 8 }),
  fc.constantFrom("\n", "\n\n", "\n- ", "\n  - ", "\n    * ", "\n1. ", "\n### ", "\n```\n", "\n===\n", "\t"),
  fc.constantFrom("\n# v1.2.3\n", "\n# v1.9.0\n", "\n## [2.0.0] - 2024-02-30\n", "\n### CVE-2024-1234: x\n"),
  fc.constantFrom(
    "Fixed",
    "SIG Node",
    "kubelet:",
    "constructor",
    "[BUGFIX] ",
    "feat(a)!: ",
    "some more words",
  ),
  fc.constantFrom("<!--", "-->", "**", "`", "[", "](", ")", " #12", "#0", " [SIG , and ]", "\n[a]: /b\n"),
  fc.constant(" ([#7](https://github.com/kubernetes/kubernetes/pull/7), [@a](https://github.com/a))"),
);
const documents = fc
  .tuple(fc.constantFrom("", "# v1.8.0\n", "# v1.8.1\n"), fc.array(fragment, { maxLength: 60, size: "max" }))
  .map(([start, fragments]) => start + fragments.join(""));

const READERS: Record<string, (document: string) => ReleaseText[]> = {
  kubernetes: kubernetesReleases,
  general: (document) => changelogReleases(document, { name: "widget" }),
};

it.each(Object.entries(READERS))("the %s reader gives valid notes or an InputError", (_, read) => {
  let notesSeen = 0;
  const holds = (document: string) => {
    let releases: ReleaseText[];
    try {
      releases = read(document);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      return;
    }
    expect(new Set(releases.map(({ version }) => version)).size).toBe(releases.length);
    for (const release of releases) {
      expect(release.version).toMatch(/^\d\S*$/);
      if (release.date) expect(new Date(release.date).toISOString()).toContain(release.date);
      for (const note of release.notes()) {
        notesSeen++;
        expect(note.text).toBe(note.text.trim());
        expect(note.text).not.toBe("");
        expect(note.prs.filter((pr) => !Number.isInteger(pr) || pr < 1)).toEqual([]);
        expect([...note.sigs, ...note.kinds].filter((label) => !/^\S+$/.test(label))).toEqual([]);
      }
    }
  };
  fc.assert(fc.property(documents, holds), { seed: 20240501, numRuns: 800 });
  expect(notesSeen).toBeGreaterThan(500);
});

it.each(Object.entries(READERS))("the %s reader survives nesting that would overflow a parser", (_, read) => {
  const [release] = read(`# v1.8.0\n\n- top\n  ${"- ".repeat(50_000)}deep`);
  expect(release?.notes()).toHaveLength(1);
});
