import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { answer } from "../../src/features/answer/answer.js";
import { sampleCopy, testBot } from "../support/bot.js";
import { corpusCatalogs } from "../support/catalog.js";
import { corpus } from "../support/corpus.js";

it("opens with the answer, for a version or for the channel's clusters", async () => {
  const bot = await testBot({ now: "2025-06-01T00:00:00Z" });
  expect(await bot.say("are we exposed?")).toMatch(/^Name a version/);
  await bot.say("cluster prod v1.29.4-eks-a737599");
  for (const [question, opening] of [
    ["which CVEs affect 1.28.3?", /^2 known CVEs are open in 1.28.3. Move to 1.28.12 or later/],
    ["which CVEs affect 1.29.7?", /^No known CVE is open in 1.29.7/],
    ["are we exposed on prod?", /^1 known CVE is open on prod \(1.29.4\). Move to 1.29.7/],
    ["are we affected by CVE-2024-5321?", /^Yes\. Affected: prod \(1.29.4\)/],
    ["is 1.30.3 affected by CVE-2024-5321?", /^No\. Not affected: 1.30.3/],
    ["is CVE-2024-5321 fixed in 1.30.3?", /^Yes\. Not affected: 1.30.3/],
    ["nodes on 1.27 with a 1.30 control plane", /^Supported: .* That is the limit/],
    ["kubectl 1.29 against 1.31", /^Not supported: .* 1.30 to 1.32/],
    ["our nodes are three versions behind 1.27, is that ok?", /^A 1.27 control plane allows nodes on 1.25/],
    ["can I use kubectl 1.31 with prod?", /^No\. Not supported: .*prod's 1.29/],
    ["when does 1.31 end on EKS?", /^On EKS, standard support for 1.31 ends on 2025-11-26.* 2026-11-26/],
    ["when was the gcp auth plugin removed from kubectl?", /^Auth plugin `gcp`: removed .*1.26/],
    ["when does 1.24 end on AKS?", /^The end of support for 1.24 on AKS is not known/],
  ]) {
    expect(await bot.say(question), question).toMatch(opening);
  }
});

it("says which source is missing, and takes upstream's date for no provider's", async () => {
  const mirror = sampleCopy();
  rmSync(join(mirror, "vuln.go.dev"), { recursive: true });
  rmSync(
    join(mirror, "raw.githubusercontent.com/endoflife-date/endoflife.date/master/products/amazon-eks.md"),
  );
  const bot = await testBot({ mirror });
  expect(await bot.say("which CVEs affect 1.29.7?")).toContain(
    "the Go vulnerability database could not be read",
  );
  expect(await bot.say("when does 1.31 end on EKS?")).toContain("not known: its calendar has not been read");
  expect(await bot.say("when does 1.31 end on GKE?")).toMatch(/^On GKE/);
});

describe.skipIf(!corpus)("on the real sources", () => {
  const verdictOf = async (question) => (await answer(await corpusCatalogs(), question, { now: 0 })).verdict;

  it("lists the CVEs that are open at a patch, and not those that it fixed or an add-on's", async () => {
    const { affected, ...rest } = await verdictOf("which CVEs affect 1.29.4");
    expect(rest).toEqual({ type: "cves", at: "1.29.4", moveTo: "1.29.14" });
    expect(affected).toEqual(expect.arrayContaining(["CVE-2024-5321", "CVE-2024-10220", "CVE-2025-1767"]));
    for (const id of ["CVE-2024-3177", "CVE-2024-3744", "CVE-2025-4563"]) expect(affected).not.toContain(id);
  });

  it.each([
    ["is 1.22.1 affected by CVE-2021-25741", { affected: ["CVE-2021-25741"], moveTo: "1.22.2" }],
    ["is 1.17.2 affected by CVE-2020-8551", { affected: ["CVE-2020-8551"], moveTo: "1.17.3" }],
    ["is 1.23.9 affected by CVE-2023-3676", { affected: ["CVE-2023-3676"] }],
    ["can 1.24 kubelets join a 1.27 cluster?", { type: "skew", supported: false }],
    ["when does 1.33 end on AKS", { type: "support", provider: "aks", endOfLife: "2026-07-31" }],
  ])("%s", async (question, verdict) => {
    expect(await verdictOf(question)).toMatchObject(verdict);
  });
});

it.skipIf(!corpus)("cites a gate's living KEP, and not one that was withdrawn", async () => {
  const { reply } = await answer(await corpusCatalogs(), "is DynamicResourceAllocation GA?", { now: 0 });
  expect(JSON.stringify(reply.blocks.slice(0, 2))).toContain("KEP-4381");
});
