import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { tablesHash } from "../../scripts/ship-facts/pack.js";
import { assess } from "../../src/assessment/assess.js";
import { findingToJson } from "../../src/assessment/json.js";
import { distinctSubjects } from "../../src/model/subject.js";
import { history } from "../../src/projects/kubernetes/history.js";
import { SHIPPED_FILE, shippedCatalog } from "../../src/projects/shipped.js";
import { corpusCatalog } from "../support/catalog.js";
import { corpus } from "../support/corpus.js";

const REMEDY = "assets/catalog.json is out of date: run `npm run ship-facts`";

it("was made from the shipped tables as they are", () => {
  expect(JSON.parse(readFileSync(SHIPPED_FILE, "utf8")).tablesHash, REMEDY).toBe(tablesHash());
});

it("holds no sentence but the project's own advice", () => {
  const own = new Set(history().replacements.map(({ advice }) => advice));
  const sentences = [];
  JSON.parse(readFileSync(SHIPPED_FILE, "utf8"), (_key, value) => {
    if (typeof value === "string" && /\S+ \S+ \S+/.test(value) && !own.has(value)) sentences.push(value);
    return value;
  });
  expect(sentences).toEqual([]);
});

it.skipIf(!corpus)("judges every subject as a synced database does", { timeout: 120_000 }, async () => {
  const synced = await corpusCatalog();
  const uses = distinctSubjects(synced.events.map(({ subject }) => subject)).map((subject) => ({
    subject,
    evidence: "test",
    value: subject.type === "gate" ? "false" : undefined,
  }));
  for (const to of ["1.22", "1.30", "1.37"]) {
    const [expected, shipped] = [synced, shippedCatalog()].map((catalog) =>
      assess(catalog, { uses, objects: 1, unseen: [] }, { to }).findings.map((finding) =>
        JSON.stringify(findingToJson(finding)),
      ),
    );
    expect(expected.length).toBeGreaterThan(500);
    expect(shipped, REMEDY).toEqual(expected);
  }
});
