import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Catalog } from "../../src/model/catalog.js";
import type { Note } from "../../src/model/note.js";
import { IN_MEMORY } from "../../src/store/store.js";
import { openCatalogs } from "../support.js";

const named = z.object({ version: z.string(), contains: z.string() });
const caseSchema = z.object({
  path: z.string(),
  versions: z.array(z.string()),
  alerts: z.array(named.extend({ as: z.string() })),
  quiet: z.array(named),
  notRemoval: z.array(named).default([]),
  absent: z.array(z.string()),
});

const bare = (text: string) => text.toLowerCase().replace(/[`*_]/g, "").replace(/\s+/g, " ");
const holds = (note: Note, words: string) => bare(note.text).includes(bare(words));
const marksOf = (note: Note): string[] => [
  ...note.alerts,
  ...(note.actionRequired ? ["actionRequired"] : []),
];

/** Each expectation in words, and whether it holds. One about a note that was not read does not. */
function outcomes({ notes }: Catalog, expected: z.infer<typeof caseSchema>): [string, boolean][] {
  const about = (
    { version, contains }: z.infer<typeof named>,
    claim: string,
    test: (marks: string[]) => boolean,
  ): [string, boolean] => {
    const found = notes.filter((note) => note.version === version && holds(note, contains));
    return [`${version} "${contains}" is ${claim}`, found.length > 0 && test(found.flatMap(marksOf))];
  };
  return [
    ...expected.versions.map((version) => about({ version, contains: "" }, "a release", () => true)),
    ...expected.alerts.map((it) => about(it, it.as, (marks) => marks.includes(it.as))),
    ...expected.quiet.map((it) => about(it, "quiet", (marks) => marks.length === 0)),
    ...expected.notRemoval.map((it) => about(it, "no removal", (marks) => !marks.includes("removal"))),
    ...expected.absent.map((words): [string, boolean] => [
      `"${words}" is absent`,
      notes.length > 0 && !notes.some((note) => holds(note, words)),
    ]),
  ];
}

/** Syncs other projects' changelogs, and compares their notes with the model-labelled expectations. */
export async function scoreChangelogs(corpusFolder: string) {
  const labels = readFileSync(join(corpusFolder, "cases/changelogs.json"), "utf8");
  const all: [string, boolean][] = [];
  for (const [name, expected] of Object.entries(z.record(z.string(), caseSchema).parse(JSON.parse(labels)))) {
    const [catalog] = await openCatalogs(IN_MEMORY, `other=${join(corpusFolder, expected.path)}`);
    if (!catalog) throw new Error(`Nothing could be read of ${expected.path}.`);
    for (const [claim, isMet] of outcomes(catalog, expected)) all.push([`${name}: ${claim}`, isMet]);
  }
  return { total: all.length, unmet: all.flatMap(([claim, isMet]) => (isMet ? [] : claim)) };
}

export async function evaluateChangelogs(corpusFolder: string): Promise<void> {
  const { total, unmet } = await scoreChangelogs(corpusFolder);
  const met = total - unmet.length;
  console.log(
    `Other projects' changelogs: ${((100 * met) / total).toFixed(0)}% (${met} of ${total} expectations)`,
  );
  for (const claim of unmet) console.log(`  not met: ${claim}`);
}
