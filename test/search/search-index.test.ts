import MiniSearch from "minisearch";
import { expect, it } from "vitest";
import { parseGlossary } from "../../src/question/glossary.js";
import { chunksOf, termOf, wordsOf } from "../../src/question/words.js";
import { buildIndex, loadIndex } from "../../src/search/search-index.js";
import { BM25 } from "../../src/search/term-index.js";
import { catalogOf } from "../support/catalog.js";
import { sampleCatalog, shelfOf } from "./shelves.js";

it.each([
  ["pod-eviction-timeout", ["podevictiontimeout", "pod", "eviction", "timeout"]],
  ["spec.hostIPs", ["spechostips", "spec", "hostips", "host", "ips"]],
  ["batch/v1beta1", ["batchv1beta1", "batch", "v1beta1"]],
  ["HTTPProbe", ["httpprobe", "http", "probe"]],
  ["IPv6", ["ipv6"]],
  ["v1.20.10", ["1.20.10", "1.20"]],
])("indexes %s whole and in parts", (chunk, words) => {
  expect(wordsOf(chunk)).toEqual(words);
});

it.each(["node", "pod", "the"])("scores %j as MiniSearch does when it fills itself", async (term) => {
  const { index } = await shelfOf(sampleCatalog);
  const plain = new MiniSearch({
    fields: ["text"],
    tokenize: (text) => chunksOf(text).flatMap(wordsOf).map(termOf),
    searchOptions: { bm25: BM25 },
  });
  plain.addAll(sampleCatalog.changes.map(({ text }, id) => ({ id, text })));
  const expected = plain.search(term).sort((a, b) => a.id - b.id);
  const { documents, fits } = index.hitsOf(term);
  expect(documents).toEqual(expected.map(({ id }) => id));
  expect(fits).toEqual(expected.map(({ score }) => expect.closeTo(score / index.rarity(expected.length))));
});

it("finds a change by any of its wordings", async () => {
  const { index } = await shelfOf(
    catalogOf([
      { version: "1.30.0", prs: [1], text: "Fixed a crash." },
      { version: "1.30.0-rc.0", prs: [1], text: "Fixed a segfault." },
    ]),
  );
  expect(index.hitsOf("segfault").documents).toEqual([0]);
});

it("follows new, edited and deleted notes when it is updated", async () => {
  const kept = { version: "1.30.0", prs: [1], text: "Faster watch." };
  const before = catalogOf([kept, { version: "1.30.0", prs: [2], text: "Slow drain." }]);
  const after = catalogOf([{ version: "1.30.1", prs: [3], text: "Quiet drain." }, kept]);
  const index = await loadIndex(buildIndex(after, buildIndex(before)), after);
  expect(["drain", "watch", "slow"].map((term) => index.hitsOf(term).documents)).toEqual([[0], [1], []]);
});

it("starts afresh from an index of another format", async () => {
  expect(buildIndex(sampleCatalog, '{"documentCount":1}')).toBe(buildIndex(sampleCatalog));
  expect((await loadIndex("{}", sampleCatalog)).documentCount).toBe(sampleCatalog.changes.length);
});

it("reads the glossary's arrows one way and names a line under no heading", () => {
  const { alternatives } = parseGlossary("[implies]\nbounce > restart");
  expect([...alternatives]).toEqual([["bounc", [{ phrase: "restart", relation: "implies" }]]]);
  expect(() => parseGlossary("[sane]\na, b")).toThrow(/Line 2 .* \[same\]/);
});
