import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { analyzeAhead } from "../../dist/derive/analyses.js";
import * as built from "../../dist/projects/kubernetes/changelog/releases.js";
import { analyzeNote } from "../../src/derive/english/analyze.js";
import { notesByVersion, parseAhead } from "../../src/projects/kubernetes/changelog/releases.js";
import { sampleFolder } from "../../src/server/sample.js";
import { CHANGELOG_FOLDER } from "../support/corpus.js";

// A thread can load only built JavaScript, so it runs for dist/ and fails to start for src/.
const padding = "\n".repeat(100_000);
const changelog =
  readFileSync(join(sampleFolder("next-release"), CHANGELOG_FOLDER, "CHANGELOG-1.34.md"), "utf8") + padding;
const withTwoCores = it.skipIf(availableParallelism() < 2);

withTwoCores("parses a long changelog as the main thread would, also after one that it refused", async () => {
  const [refused, parsed] = await Promise.all([
    built.parseAhead(`Moved.${padding}`),
    built.parseAhead(changelog),
  ]);
  expect(refused).toBeUndefined();
  expect([...parsed.values()].flat().length).toBeGreaterThan(3);
  expect(parsed).toEqual(notesByVersion(changelog));
});

withTwoCores("reads many notes as the main thread would", async () => {
  const texts = Array.from({ length: 2000 }, (_, n) =>
    n % 100 ? `Faster ${n}.` : `Removed the --old-${n} flag.`,
  );
  const readings = await analyzeAhead([...texts, texts[0]].map((text) => ({ text })));
  expect(readings.get("Removed the --old-100 flag.").statements).toHaveLength(1);
  expect(readings).toEqual(new Map(texts.map((text) => [text, analyzeNote(text)])));
});

it("leaves the work to the caller, each time, when the thread cannot start", async () => {
  for (let call = 0; call < 5; call++) {
    expect(await Promise.all([parseAhead(changelog), parseAhead(changelog)])).toEqual([undefined, undefined]);
    await sleep(10);
  }
});
