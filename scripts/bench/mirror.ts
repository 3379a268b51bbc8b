import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CHANGELOG_FOLDER } from "../../test/support/corpus.js";

const LABELS = "dl.k8s.io/release";

export function overwrite(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  writeFileSync(path, text);
}

/**
 * A copy of the mirror, `times` as large. Each further copy of the changelogs and labels has its own minors and
 * PR numbers, and a word of its own in every note, so that nothing is saved by noticing repeats.
 */
export function enlargedMirror(upstream: string, folder: string, times: number): void {
  cpSync(upstream, folder, { recursive: true });
  const changelogs = readdirSync(join(upstream, CHANGELOG_FOLDER)).filter((name) =>
    name.startsWith("CHANGELOG-"),
  );
  const labelled = readdirSync(join(upstream, LABELS)).filter((name) => name.startsWith("v"));
  const allChangelogs: string[] = [];
  const allLabelled: string[] = [];

  for (let copy = 0; copy < times; copy++) {
    const moved = (name: string) => name.replace(/(?<=1\.)\d+/, (minor) => `${Number(minor) + 50 * copy}`);
    const renumbered = (pr: string) => `${Number(pr) + 1_000_000 * copy}`;
    allChangelogs.push(...changelogs.map(moved));
    allLabelled.push(...labelled.map(moved));
    if (copy === 0) continue;
    for (const name of changelogs) {
      const text = readFileSync(join(upstream, CHANGELOG_FOLDER, name), "utf8")
        .replace(/^#+ .*v1\.\d+/gm, moved)
        .replace(
          /\(\[#(\d+)\]\((\S+\/pull\/)\d+\)/g,
          (_, pr, url) => `edition${copy} ([#${renumbered(pr)}](${url}${renumbered(pr)})`,
        );
      overwrite(join(folder, CHANGELOG_FOLDER, moved(name)), text);
    }
    for (const name of labelled) {
      const text = readFileSync(join(upstream, LABELS, name, "release-notes.json"), "utf8");
      overwrite(
        join(folder, LABELS, moved(name), "release-notes.json"),
        text.replace(/(?<=")\d+(?=": ?\{)|(?<="pr_number": ?)\d+/g, renumbered),
      );
    }
  }
  overwrite(
    join(folder, CHANGELOG_FOLDER, "README.md"),
    allChangelogs.map((name) => `- [${name}](./${name})\n`).join(""),
  );
  overwrite(
    join(folder, LABELS, "release-notes-index.json"),
    JSON.stringify(Object.fromEntries(allLabelled.map((name) => [name, ""]))),
  );
}

/** The side sources that 0.1.0 did not read, or the lists that lead to them. */
const LATER_SOURCES = [
  "api.github.com",
  "storage.googleapis.com",
  "vuln.go.dev",
  ...["amazon-eks", "azure-kubernetes-service", "google-kubernetes-engine"].map(
    (product) => `raw.githubusercontent.com/endoflife-date/endoflife.date/master/products/${product}.md`,
  ),
];
const RELEASE_BRANCH = "raw.githubusercontent.com/kubernetes/kubernetes/release-";

/** A copy of the mirror in which a sync finds only the documents of 0.1.0. */
export function firstReleaseMirror(upstream: string, folder: string): void {
  const leftOut = [...LATER_SOURCES, RELEASE_BRANCH].map((path) => join(upstream, path));
  cpSync(upstream, folder, { recursive: true, filter: (path) => !leftOut.some((it) => path.startsWith(it)) });
}

/** Takes the newest `count` patches off a branch. Each call of the result publishes the next of them. */
export function withholdPatches(folder: string, minor: string, count: number): () => void {
  const path = join(folder, CHANGELOG_FOLDER, `CHANGELOG-${minor}.md`);
  const sections = readFileSync(path, "utf8")
    .split(/^(?=# v\d)/m)
    .slice(1);
  let withheld = count;
  const write = () => overwrite(path, sections.slice(withheld).join(""));
  write();
  return () => {
    withheld--;
    write();
  };
}
