import { describe, expect, it } from "vitest";
import type { Note } from "../../src/model/note.js";
import { catalogOf, corpusCatalog } from "../support/catalog.js";
import { corpus } from "../support/corpus.js";

type Row = [version: string, pr: number | undefined, text: string, more?: Partial<Note>];

function changesOf(...rows: Row[]) {
  return catalogOf(rows.map(([version, pr, text, more]) => ({ version, prs: pr ? [pr] : [], text, ...more })))
    .changes;
}

const versionsOf = (...rows: Row[]) =>
  changesOf(...rows)
    .map(({ versions }) => versions.join(" "))
    .sort();

const LEAK = "Fixed a goroutine leak in the volume reconciler when a detach times out";

describe("one change", () => {
  it("is a PR's pre-release note and its rewording in the release", () => {
    const [change, ...others] = changesOf(["1.30.0-alpha.1", 10, "fix leak"], ["1.30.0", 10, LEAK]);
    expect(change).toMatchObject({ text: LEAK, versions: ["1.30.0-alpha.1", "1.30.0"] });
    expect(others).toEqual([]);
  });

  it("is a fix and its backports, whatever their tense and markup", () => {
    expect(
      versionsOf(
        ["1.30.0", 10, LEAK],
        ["1.29.3", 11, "Fixes a `goroutine` leak in the volume reconciler when a detach times out."],
        ["1.28.8", 12, `${LEAK} under load`],
      ),
    ).toEqual(["1.28.8 1.29.3 1.30.0"]);
  });

  it("is a regression fix that names another release on each branch", () => {
    const text = (broken: string) => `Fixed a ${broken} regression that dropped node labels`;
    expect(versionsOf(["1.29.3", 11, text("1.29.2")], ["1.28.8", 12, text("1.28.7")])).toEqual([
      "1.28.8 1.29.3",
    ]);
  });

  it("is an advisory repeated on each branch", () => {
    const security = { kinds: ["security"] };
    expect(
      versionsOf(
        ["1.29.3", undefined, "### CVE-2031-1000: Token leak\n\nFirst wording.", security],
        ["1.28.8", undefined, "### CVE-2031-1000: Token leak\n\nQuite another text.", security],
      ),
    ).toEqual(["1.28.8 1.29.3"]);
  });

  it("is the same text on several branches of a project without PRs", () => {
    expect(versionsOf(["2.9.0", undefined, LEAK], ["2.8.1", undefined, LEAK])).toEqual(["2.8.1 2.9.0"]);
  });
});

describe("two changes", () => {
  it.each<[string, Row, Row]>([
    ["the same text in two minor releases", ["1.32.0", 10, LEAK], ["1.34.0", 900, LEAK]],
    ["the same text twice on one branch", ["1.29.3", 10, LEAK], ["1.29.5", 90, LEAK]],
    ["a patch on a branch newer than the minor release", ["1.28.0", 10, LEAK], ["1.29.5", 90, LEAK]],
    ["other numbers", ["1.29.3", 10, "Built with Go 1.20.10"], ["1.28.8", 11, "Built with Go 1.20.11"]],
    ["one word swapped", ["1.29.3", 10, LEAK], ["1.28.8", 11, LEAK.replace("detach", "mount")]],
    ["a fix and its revert", ["1.30.0", 10, LEAK], ["1.29.3", 11, `Revert: ${LEAK}`]],
    ["a look-alike older than the supposed original", ["1.30.0", 900, `${LEAK} twice`], ["1.28.8", 11, LEAK]],
    ["different bullets of one PR", ["1.30.0", 10, LEAK], ["1.30.0", 10, "The old plugin is deprecated"]],
    ["texts in another script", ["2.9.0", undefined, "修复内存泄漏"], ["2.8.1", undefined, "更新依赖"]],
  ])("are %s", (_, one, other) => {
    expect(changesOf(one, other)).toHaveLength(2);
  });
});

describe("a revert", () => {
  const promotion = "Promoted the `QuietDrain` feature gate to beta";

  it.each([
    "Reverts #10, which broke draining",
    `Revert "${promotion}"`,
    "Reverted the `QuietDrain` feature gate to alpha",
  ])("is marked by: %s", (text) => {
    const changes = changesOf(["1.30.0", 10, promotion], ["1.30.1", 20, text]);
    expect(changes.map(({ revertedBy }) => revertedBy)).toEqual([
      undefined,
      { version: "1.30.1", prs: [20] },
    ]);
  });

  it.each(["Reverted a default because #10 made it needless", "A partial revert of #10"])(
    "is not: %s",
    (text) => {
      const changes = changesOf(["1.30.0", 10, promotion], ["1.30.1", 20, text]);
      expect(changes.map(({ revertedBy }) => revertedBy)).toEqual([undefined, undefined]);
    },
  );
});

describe.skipIf(!corpus)("in the real changelogs", () => {
  const changeOf = async (pr: number) => (await corpusCatalog()).changes.find(({ prs }) => prs.includes(pr));

  it.each([
    [119800, 119807, 119809, 119810],
    [112607, 112887, 112920, 112921],
    [125039, 125041, 125042, 125043],
    [126543, 127212, 127213, 127214],
    [127162, 127202, 127203, 127204],
    [96051, 96157, 96158, 96159],
    [121120, 121196, 121199, 121200, 121201],
  ])("#%i has exactly its backports", async (...prs) => {
    expect((await changeOf(prs[0]))?.prs.toSorted((a, b) => a - b)).toEqual(prs);
  });

  it.each([
    [120814, 121040],
    [63495, 63925],
    [119201, 119202],
    [120438, 120544],
  ])("#%i and its loose rewording #%i are one change", async (one, other) => {
    expect((await changeOf(one))?.prs).toContain(other);
  });

  it.each([
    [128053, 132704],
    [122285, 122288],
    [126543, 127162],
  ])("#%i and its look-alike #%i are two", async (one, other) => {
    expect((await changeOf(one))?.prs).not.toContain(other);
  });

  it("marks what was taken back", async () => {
    expect((await changeOf(109706))?.revertedBy?.version).toBe("1.25.3");
    expect((await changeOf(125591))?.revertedBy?.prs).toEqual([126191]);
    expect((await changeOf(132704))?.revertedBy).toBeUndefined();
  });

  it("puts every note in exactly one change", async () => {
    const { notes, changes } = await corpusCatalog();
    const grouped = changes.flatMap((change) => change.notes);
    expect([grouped.length, new Set(grouped).size]).toEqual([notes.length, notes.length]);
  });
});
