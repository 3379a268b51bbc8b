import { describe, expect, it } from "vitest";
import { scoreLeads } from "../../../scripts/eval/leads.js";
import { renderText } from "../../../src/adapters/terminal/render.js";
import { listChanges } from "../../../src/features/digest/changes.js";
import { unannouncedIn } from "../../../src/notifications/alert/items.js";
import { alertsReply } from "../../../src/notifications/alert/layout.js";
import { draftAlerts } from "../../../src/notifications/alert/reply.js";
import { digestReply } from "../../../src/notifications/digest.js";
import { catalogOf, corpusCatalog } from "../../support/catalog.js";
import { corpus } from "../../support/corpus.js";

const leadOf = (reply) => renderText({ ...reply, thread: [] });
const prsIn = (text) => new Set([...text.matchAll(/#(\d+)/g)].map(([, pr]) => Number(pr)));
const notesOf = (version, texts) =>
  texts.map((given, place) => ({ version, prs: [place + 1], ...(given.text ? given : { text: given }) }));

function alertOf(catalog, version) {
  const { mentions } = listChanges(catalog, { versions: [version], topics: ["deprecations"] });
  const events = unannouncedIn(catalog, version);
  return alertsReply(draftAlerts(catalog, { mentions, events, cves: [], unlabelled: [], clusters: [] }));
}

describe("an alert", () => {
  const removed = (name, owner, source) => ({
    subject: { type: "api", name, owner },
    step: "removed",
    version: "1.50",
    replacements: [{ name: name.replace(/(alpha|beta)1/, "") }],
    source,
  });
  const catalog = catalogOf(
    notesOf("1.50.0", [
      "Removed the `kubelet_tide_level_total` metric.",
      "client-go: removed the `Anchor()` function.",
      "Removed the `CalmSeas` feature gate.",
      "Promoted `DeepWater` to GA. The `DeepWater` feature gate is locked and will be removed in v1.53.",
      { text: "Reverted the deprecation of the `--rudder` flag.", kinds: ["deprecation"] },
      "Removed the kubelet flag `--oars`. It was confusing. Use `--sails` instead.",
      "The in-tree harbour volume plugin has been disabled by default.",
      "The `Mooring` struct is deprecated in apimachinery.",
    ]),
    {
      events: [
        removed("docks.k8s.io/v1alpha1", "Crane", { type: "binary" }),
        removed("ships.k8s.io/v1beta1", "Ferry", { type: "guide" }),
      ],
    },
  );
  const reply = alertOf(catalog, "1.50.0");
  const lines = leadOf(reply)
    .split("\n")
    .filter((line) => line.startsWith("•"));

  it("ranks by who is hit, and says what replaces each thing", () => {
    expect(lines.slice(0, 2)).toEqual([
      expect.stringContaining("`ships.k8s.io/v1beta1` Ferry. Use `ships.k8s.io/v1`."),
      expect.stringMatching(/`--oars`\. Use `--sails`/),
    ]);
    expect(leadOf(reply)).toMatch(/--oars.*Crane/s);
    expect(leadOf(reply)).toMatch(/Turned off in 1.50\s+• The in-tree harbour/);
  });

  it("gives gates, Go changes and reverts one entry each, and calls none of them a deprecation", () => {
    expect(lines.slice(-3)).toEqual([
      expect.stringMatching(/^• Feature gates.*`CalmSeas` \(#3\): removed.*`DeepWater` \(#4\): now stable/),
      expect.stringMatching(/^• For Go developers.*Anchor.*Mooring/),
      expect.stringMatching(/^• Postponed or reverted.*--rudder/),
    ]);
    expect(reply.summary).toBe("4 removals and 1 feature turned off in Kubernetes 1.50.0.");
  });

  it("lists its entries in the order shown", () => {
    const textOf = ({ changes: [id], subjects }) =>
      id ? `#${catalog.changes.find((change) => change.id === id).prs[0]}` : subjects[0].owner;
    expect(reply.listed.map((entry, place) => lines[place].includes(textOf(entry)))).toEqual(
      lines.map(() => true),
    );
  });
});

describe("a digest", () => {
  const fixes = Array.from({ length: 20 }, (_, n) => ({
    text: `Fixed fault number ${n}.`,
    kinds: ["bug"],
    sigs: ["node"],
  }));

  it("of a minor opens with its SIG's features by their KEPs' titles, once each", () => {
    const gate = (name, step, version, onByDefault) => ({
      subject: { type: "gate", name },
      step,
      version,
      onByDefault,
      source: { type: "code" },
    });
    const kep = (number, title, sig, gates) => ({ number, title, sig, gates, url: "https://example.com" });
    const catalog = catalogOf(
      notesOf("1.50.0", [...fixes, { text: "Drain each node first.", actionRequired: true, sigs: ["node"] }]),
      {
        events: [
          ...["WarmPools", "PoolTrimming", "ColdStart", "FastMounts"].map((name) =>
            gate(name, "alpha", "1.48", false),
          ),
          gate("WarmPools", "stable", "1.50", true),
          gate("PoolTrimming", "stable", "1.50", true),
          gate("ColdStart", "beta", "1.50", false),
          gate("FastMounts", "stable", "1.50", true),
        ],
        proposals: [
          kep(1, "Pools of started pods", "node", ["WarmPools", "PoolTrimming"]),
          kep(2, "Starting from a snapshot", "node", ["ColdStart"]),
          kep(3, "Quicker mounts", "storage", ["FastMounts"]),
        ],
      },
    );
    const lead = leadOf(digestReply(catalog, listChanges(catalog, { versions: ["1.50.0"], sigs: ["node"] })));
    expect(lead.match(/^• .*/gm)).toEqual([
      expect.stringMatching(/^• Pools of started pods \(`\w+`, `\w+`\)$/),
      "• Starting from a snapshot (`ColdStart`, off by default)",
      "• Drain each node first. (#21)",
    ]);
  });

  it("takes an alpha that a note turns on for a beta, until the gate lists catch up", () => {
    const alpha = { step: "alpha", version: "1.49", onByDefault: false, source: { type: "code" } };
    const catalog = catalogOf(
      notesOf("1.50.0", ["The `ColdStart` feature gate is now enabled by default."]),
      {
        events: [{ subject: { type: "gate", name: "ColdStart" }, ...alpha }],
      },
    );
    expect(listChanges(catalog, { versions: ["1.50.0"] }).graduations).toMatchObject([{ stage: "beta" }]);
  });

  it("of a patch day opens with its security and regression fixes", () => {
    const catalog = catalogOf(
      notesOf("1.50.1", [
        ...fixes,
        "Fixed a 1.50 regression in probes.",
        "Fixed CVE-2031-1111 in the path check.",
      ]),
    );
    const reply = digestReply(catalog, listChanges(catalog, { versions: ["1.50.1"] }));
    expect([...prsIn(leadOf(reply))].slice(0, 2)).toEqual([22, 21]);
    expect(prsIn(renderText(reply)).size).toBe(22);
  });
});

describe.skipIf(!corpus)("on real releases", () => {
  it("leads name what the release team singled out", async () => {
    const scores = await scoreLeads(await corpusCatalog(), `${corpus}/eval/leads.json`);
    const [alert, whatsNew, digest] = scores.map(({ found, total }) => found / total);
    expect([alert >= 0.75, whatsNew >= 0.6, digest >= 0.3]).toEqual([true, true, true]);
  });

  it("a lead fits one screen, and with its thread has every note", async () => {
    const catalog = await corpusCatalog();
    for (let minor = 20; minor <= 37; minor++) {
      const versions = [`1.${minor}.0`];
      for (const [reply, topics] of [
        [alertOf(catalog, versions[0]), ["deprecations"]],
        [digestReply(catalog, listChanges(catalog, { versions })), []],
      ]) {
        const shown = prsIn(renderText(reply));
        const wanted = listChanges(catalog, { versions, topics }).mentions.flatMap(({ notes }) =>
          notes[0].prs.slice(0, 1),
        );
        expect(wanted.filter((pr) => !shown.has(pr))).toEqual([]);
        expect(leadOf(reply).length).toBeLessThanOrEqual(2_000);
      }
    }
  });
});
