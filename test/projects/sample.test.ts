import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { type Facts, mergeFacts } from "../../src/model/facts.js";
import { kubernetes } from "../../src/projects/kubernetes/index.js";
import { mirrorPath } from "../../src/sync/fetcher/index.js";
import { corpus, inCorpus } from "../support/corpus.js";

const SAMPLE = "assets/sample/mirror";
const NEXT_RELEASE = "assets/sample/next-release";

/** Reads every document, each from the first folder that has it. One that is unreadable, or missing and not optional, throws. */
function notesIn(...folders: string[]) {
  const readAll = (facts: Partial<Facts>) =>
    kubernetes.documents(facts).flatMap(({ url, read, optional }) => {
      const path = folders.map((folder) => mirrorPath(folder, url)).find((file) => existsSync(file));
      if (optional && !path) return [];
      return read(readFileSync(path ?? url, "utf8"), {});
    });
  return readAll(mergeFacts(readAll({}).map(({ facts }) => facts ?? {})))
    .flatMap(({ releases }) => releases ?? [])
    .flatMap(({ version, notes }) => notes().map((note) => ({ ...note, version })));
}

describe("the built-in sample", () => {
  it("has every document, and tells of dockershim, a backport and a CVE", () => {
    const notes = notesIn(SAMPLE);
    const versionsOf = (word: string) =>
      notes.filter(({ text }) => text.includes(word)).map(({ version }) => version);
    expect(notes.length).toBeGreaterThanOrEqual(50);
    expect(versionsOf("Dockershim")).toEqual(["1.24.0"]);
    expect(versionsOf("PreFilter")).toEqual(["1.29.5", "1.28.10", "1.27.14"]);
    expect(versionsOf("CVE-2023-5528")).toEqual(["1.28.4", "1.27.8"]);
  });

  it("gains a release with a SIG Node deprecation on release day", () => {
    const added = notesIn(NEXT_RELEASE, SAMPLE).filter(({ version }) => version === "1.34.0");
    expect(added).toContainEqual(
      expect.objectContaining({ sigs: ["node"], text: expect.stringContaining("deprecated") }),
    );
  });

  it.skipIf(!corpus)(
    "gives each PR its true release and author, in other words",
    { timeout: 120_000 },
    () => {
      const real = notesIn(inCorpus("upstream"));
      for (const { version, prs, authors, text } of notesIn(NEXT_RELEASE, SAMPLE)) {
        const originals = real.filter((note) => note.version === version && note.prs[0] === prs[0]);
        expect(
          originals.map((note) => note.authors),
          text,
        ).toContainEqual(authors);
        expect(originals.map((note) => note.text)).not.toContain(text);
      }
    },
  );
});
