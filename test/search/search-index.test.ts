import { expect, it } from "vitest";
import { kubernetes } from "../../src/projects/kubernetes/index.js";
import { glossary, parseGlossary, speaksOf } from "../../src/question/glossary.js";
import { wordsOf } from "../../src/question/words.js";
import { indexOf } from "../../src/search/search-index.js";
import { catalogOf } from "../support/catalog.js";

const indexOfTexts = (...texts: string[]) =>
  indexOf(catalogOf(texts.map((text, at) => ({ version: "1.30.0", prs: [at + 1], text }))));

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

it("finds a phrase in its order, with at most one word between", async () => {
  const index = await indexOfTexts(
    "The node starts a node drain.",
    "A drain of the node.",
    "A node can drain.",
    "A node will never drain.",
  );
  expect(index.hitsOf("node drain").documents.toSorted()).toEqual([0, 2]);
});

it("fits a term better to a short note than to a long one", async () => {
  const index = await indexOfTexts("Slow drain of many large pods on old machines.", "Quiet drain.");
  const { documents, fits } = index.hitsOf("drain");
  expect(fits[documents.indexOf(1)]).toBeGreaterThan(fits[documents.indexOf(0)]);
});

it("finds a change by any of its wordings", async () => {
  const index = await indexOf(
    catalogOf([
      { version: "1.30.0", prs: [1], text: "Fixed a crash." },
      { version: "1.30.0-rc.0", prs: [1], text: "Fixed a segfault." },
    ]),
  );
  expect(index.hitsOf("segfault").documents).toEqual([0]);
});

it("reads the glossary's arrows one way and names a line under no heading", () => {
  const { alternatives } = parseGlossary("[implies]\nbounce > restart");
  expect([...alternatives]).toEqual([["bounc", [{ phrase: "restart", relation: "implies" }]]]);
  expect(() => parseGlossary("[same]\na, b\n", "[sane]\na, b")).toThrow(/Line 2 .* \[same\]/);
});

it("keeps a project's words to that project", () => {
  const other = { ...kubernetes.project, name: "loom" };
  const knows = (project, term) => glossary(project).alternatives.has(term);
  expect([knows(kubernetes.project, "sts"), knows(other, "sts"), knows(other, "cfg")]).toEqual([
    true,
    false,
    true,
  ]);
  const phrases = new Set(["kubelet"]);
  expect([speaksOf(kubernetes.project, phrases), speaksOf(other, phrases)]).toEqual([true, false]);
});
