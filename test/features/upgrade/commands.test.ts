import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { runUpgrade } from "../../../src/adapters/cli/upgrade.js";
import { answer } from "../../../src/features/answer/answer.js";
import { checkManifests } from "../../../src/features/check/check.js";
import { compareMinors } from "../../../src/model/minors.js";
import { eventsOf } from "../../../src/model/timeline.js";
import { migrationGuide } from "../../../src/projects/kubernetes/tables/migration-guide.js";
import { corpusCatalog, corpusCatalogs } from "../../support/catalog.js";
import { run } from "../../support/command.js";
import { corpus, inCorpus } from "../../support/corpus.js";
import { catalog, NOW } from "../../support/lifecycle-catalog.js";
import { storyOf } from "../timeline/story.js";

it("prints an upgrade as Markdown with links, narrowed by SIG", async () => {
  const { output } = await run(() => runUpgrade(catalog, "1.23", "1.25", { sig: ["node"] }));
  expect(output).toContain("- **1.24** The old runtime plugin was removed. ([#4](");
  expect(output).not.toContain("drain_wait_seconds");
});

it("refuses a provider that it does not know, and manifests that it cannot read", async () => {
  await expect(runUpgrade(catalog, "1.23", "1.25", { provider: "rke" })).rejects.toThrow(
    /one of eks, gke, aks/,
  );
  await expect(runUpgrade(catalog, "1.23", "1.25", { against: ["absent.yaml"] })).rejects.toThrow(
    /cannot be read/,
  );
});

describe.skipIf(!corpus)("on the corpus", () => {
  const printed = async (from, to, options) =>
    (await run(async () => runUpgrade(await corpusCatalog(), from, to, options))).output;
  const visible = (markdown) => markdown.replace(/\]\(http[^)]*\)|[[*`\\]/g, "");

  it("fits any four minors into 8,000 characters, with no word of kubeadm at a provider", async () => {
    const against = [inCorpus("cases/uses"), inCorpus("cluster/seed-1.24.yaml")];
    for (let minor = 19; minor <= 33; minor++) {
      const [from, to] = [`1.${minor}`, `1.${minor + 4}`];
      const managed = await printed(from, to, { provider: "gke", against: minor % 2 ? against : undefined });
      const [own] = (await printed(from, to, {})).split("The whole checklist follows.").slice(-2);
      expect(visible(managed).length, from).toBeLessThanOrEqual(8_000);
      expect(visible(own).length, from).toBeLessThanOrEqual(8_000);
      expect(managed.replace(/\S*cases\/uses\S*/g, ""), from).not.toMatch(/kubeadm/i);
    }
  });

  it.each([
    ["1.27", "1.29", [117793, 121028]],
    ["1.29", "1.31", [122745, 123561, 123905, 124061, 124465]],
    ["1.31", "1.35", [125271, 129923, 130019, 134577]],
  ])("names the changes that broke real upgrades from %s to %s", async (from, to, prs) => {
    const [runbook] = (await printed(from, to, {})).split("## Support");
    expect(prs.filter((pr) => !runbook.includes(`#${pr}`))).toEqual([]);
  });

  it("tells of changed behaviour and new minimum versions that upstream does not mark", async () => {
    const managed = await printed("1.29", "1.33", { provider: "eks" });
    const everything = await printed("1.29", "1.33", { provider: "eks", all: true });
    for (const pr of [129923, 122745, 124061, 124465]) {
      expect([managed, everything].map((text) => text.includes(`#${pr}`))).toEqual([pr !== 124465, true]);
    }
  });

  const items = async (from: string, to: string): Promise<{ text: string; prs: number[] }[]> =>
    JSON.parse((await run(async () => runUpgrade(await corpusCatalog(), from, to, { json: true }))).output)
      .items;

  it.each([
    ["1.23", "1.25", [/dockershim/, /PodSecurityPolicy/, /batch\/v1beta1 CronJob/]],
    ["1.32", "1.34", [/resource.k8s.io\/v1alpha3/, /--cloud-config/, /Static pods/]],
  ])("starts %s to %s with what breaks, and repeats no note", async (from, to, wanted) => {
    const all = await items(from, to);
    const first = all.slice(0, 15).map(({ text }) => text);
    for (const pattern of wanted) expect(first).toContainEqual(expect.stringMatching(pattern));
    expect(new Set(all.map(({ text }) => text)).size).toBe(all.length);
  });

  it("gives every API in the guide the guide's version, in a check and in an answer", async () => {
    const real = await corpusCatalog();
    const guide = readFileSync(inCorpus("upstream", migrationGuide.url.replace("https://", "")), "utf8");
    const rows = migrationGuide.read(guide, {}).facts.events.filter(({ step }) => step === "removed");
    expect(rows).toHaveLength(50);
    for (const {
      subject: { name: apiVersion, owner: kind },
      version: removedIn,
    } of rows) {
      const read = async () => Buffer.from(JSON.stringify({ apiVersion, kind }));
      const { findings } = await checkManifests(real, [{ name: kind, read }], removedIn);
      expect(findings).toMatchObject([{ status: "removed", since: removedIn }]);
      for (const question of [
        `when was ${apiVersion} ${kind} removed?`,
        `${kind} ${apiVersion}`.toLowerCase(),
      ]) {
        expect(storyOf(real, question).split("\n")[0]).toContain(`removed in ${removedIn} (migration guide)`);
      }
    }
  });

  it("has no story for an unanswerable message", async () => {
    const real = await corpusCatalog();
    const lines = readFileSync(inCorpus("eval/unanswerable.jsonl"), "utf8").trim().split("\n");
    expect(lines.filter((line) => storyOf(real, JSON.parse(line).q))).toEqual([]);
  });

  it("leads with a component's own removal, and not with a note about its flags", async () => {
    const { reply, results } = await answer(await corpusCatalogs(), "when was dockershim removed?", {
      now: NOW,
    });
    expect(reply.summary).toBe("dockershim: removed in 1.24.");
    expect(results[0].prs).toEqual([97252]);
  });

  it("names the guide as the table of an API that it lists", async () => {
    const cronJob = (await items("1.24", "1.25")).find(({ kinds }) => kinds?.includes("CronJob"));
    expect(cronJob).toMatchObject({
      apiVersions: ["batch/v1beta1"],
      replacement: "batch/v1",
      table: "guide",
    });
  });

  it("gives every gate's timeline the table's stages, whatever its notes say", async () => {
    const real = await corpusCatalog();
    expect(storyOf(real, "DynamicResourceAllocation")).toContain("stable (GA) since 1.34");
    expect(storyOf(real, "ValidatingAdmissionPolicy gate")).toMatch(
      /stable \(GA\) since 1.30(?!.*1.31 beta)/s,
    );
    // A note may still date a removal for which the table has only a span, or tell that a gate is idle.
    const fromNotes = real.events.filter(({ subject, source, step, version, forecast }) => {
      const isCovered = (event) => event.knownThrough && compareMinors(version, event.knownThrough) <= 0;
      return (
        subject.type === "gate" &&
        source.type === "note" &&
        !forecast &&
        !["removed", "ineffective"].includes(step) &&
        eventsOf(real, subject).some(isCovered)
      );
    });
    expect(fromNotes).toEqual([]);
  });

  it("lists the removal of kubectl's auth plugins in the release that kept it", async () => {
    const hops = (await items("1.24", "1.26")).filter(({ text }) =>
      /auth plugins have been removed/.test(text),
    );
    expect(hops).toMatchObject([{ hop: "1.26" }]);
  });
});
