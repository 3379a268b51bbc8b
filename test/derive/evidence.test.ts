import fc from "fast-check";
import { expect, it } from "vitest";
import { mergeEvidence } from "../../src/derive/evidence.js";
import { subjectResolver } from "../../src/derive/identity.js";
import { inferredRemovals } from "../../src/derive/inferred-removals.js";
import { stateAfter } from "../../src/model/timeline.js";
import { readHistory } from "../../src/projects/kubernetes/history.js";

const RELEASES = ["1.36.0", "1.37.0", "1.38.0-alpha.1"];

const TABLE = `
[gate] through 1.36
Kite: 1.28 alpha off page; 1.29 beta on
Yoyo: 1.20 beta on; 1.22 stable on locked; 1.24 removed

[api] through 1.34
toys/v1beta1 Kite: 1.32 added; 1.36 removed as-of 1.32; 1.38 removed as-of 1.34

[flag] through 1.34
--string kubelet: ..1.20 added; 1.26..1.29 removed
--tail kubelet: ..1.20 added
--port kubelet: ..1.20 added
--port kube-scheduler: ..1.20 added; 1.24 removed
--wind kubelet: ..1.20 added; 1.32 deprecated

[metric] through 1.36
kite_spins_total: ..1.26 added page; 1.30 removed page

[label] through 1.34
toys/old: 1.16 ineffective

[config] through 1.34
tops/v1alpha1 Top: 1.24 removed note #7
`;

const flag = (name, owner?) => ({ type: "flag", name, owner });
const gate = (name) => ({ type: "gate", name });
const API = { type: "api", name: "toys/v1beta1", owner: "Kite" };

const noted = (subject, step, version, saidIn = version) => ({
  subject,
  step,
  version,
  forecast: saidIn !== version,
  source: { type: "note" },
  told: [{ change: `${saidIn}.0/1`, sentence: "So." }],
});

function merged(name, events, cut?) {
  const table = readHistory(TABLE, cut);
  const resolve = subjectResolver(table, [], []);
  const resolved = events.flatMap((event) =>
    event.source.type === "note" ? resolve(event).map((subject) => ({ ...event, subject })) : event,
  );
  return mergeEvidence([...resolved, ...table], RELEASES).filter(({ subject }) => subject.name === name);
}

const story = (...args: Parameters<typeof merged>) =>
  merged(...args)
    .filter(({ step }) => step !== "added")
    .map(({ earliest, version, step, forecast }) =>
      [earliest && `${earliest} to`, version, step, forecast && "(plan)"].filter(Boolean).join(" "),
    );

it("lets a note narrow a span, but not move it", () => {
  expect(story("--string", [])).toEqual(["1.26 to 1.29 removed"]);
  expect(story("--string", [noted(flag("--string"), "removed", "1.27")])).toEqual(["1.27 removed"]);
  expect(story("--string", [noted(flag("--string"), "removed", "1.24")])).toEqual(["1.26 to 1.29 removed"]);
  expect(story("--string", [noted(flag("--string"), "removed", "1.27", "1.25")])).toEqual([
    "1.26 to 1.29 removed",
  ]);
});

it("drops a removal that a later binary contradicts, and keeps one past the table's end", () => {
  expect(story("--tail", [noted(flag("--tail"), "removed", "1.25")])).toEqual([]);
  expect(story("--tail", [noted(flag("--tail"), "removed", "1.30", "1.28")])).toEqual([]);
  expect(story("--tail", [noted(flag("--tail"), "removed", "1.35")])).toEqual(["1.35 removed"]);
});

it("dates a flag's deprecation by its announcement", () => {
  expect(story("--wind", [noted(flag("--wind"), "deprecated", "1.30")])).toEqual(["1.30 deprecated"]);
});

it("dates a metric's removal by its note where its page is a minor late", () => {
  const metric = { type: "metric", name: "kite_spins_total" };
  expect(story(metric.name, [noted(metric, "removed", "1.29")])).toEqual(["1.29 removed"]);
  expect(story(metric.name, [noted(metric, "removed", "1.27")])).toEqual(["1.30 removed"]);
});

it("gives a flag without a program to its owner, where that is clear", () => {
  const told = (version) =>
    merged("--port", [noted(flag("--port"), "removed", version)])
      .filter((event) => event.told)
      .map(({ subject }) => subject.owner);
  expect(told("1.24")).toEqual(["kube-scheduler"]);
  expect(told("1.35")).toEqual(["kubelet"]);
});

it("follows the plan that was told last, until there is a fact", () => {
  const name = API.name;
  expect(story(name, [noted(API, "removed", "1.36", "1.33")])).toEqual(["1.38 removed (plan)"]);
  expect(story(name, [noted(API, "removed", "1.40", "1.36")])).toEqual(["1.40 removed (plan)"]);
  expect(story(name, [noted(API, "removed", "1.37")])).toEqual(["1.37 removed"]);
  expect(story(name, [], "1.32")).toEqual(["1.36 removed (plan)"]);
});

it("takes what master says of an unreleased minor as a plan", () => {
  const source = { type: "code" };
  const events = [
    { subject: gate("Kite"), step: "beta", version: "1.30", onByDefault: true, knownThrough: "1.38", source },
    {
      subject: gate("Kite"),
      step: "stable",
      version: "1.38",
      onByDefault: true,
      knownThrough: "1.38",
      source,
    },
    noted(gate("Kite"), "stable", "1.37"),
  ];
  expect(story("Kite", events)).toEqual(["1.28 alpha", "1.29 beta", "1.38 stable (plan)"]);
  const at = (version) => stateAfter(merged("Kite", events), version);
  expect(at("1.27")).toMatchObject({ exists: false, arrives: { version: "1.28" }, certainty: "sure" });
  expect(at("1.30.4")).toMatchObject({ stage: "beta", onByDefault: true, certainty: "sure" });
  expect(at("1.38")).toMatchObject({ stage: "stable", certainty: "forecast" });
});

it("says how sure a state is", () => {
  const certainty = (name, version) => stateAfter(merged(name, []), version).certainty;
  expect(["1.25", "1.27", "1.29", "1.40"].map((version) => certainty("--string", version))).toEqual([
    "sure",
    "span",
    "sure",
    "sure",
  ]);
  expect(certainty("--tail", "1.35")).toBe("beyond");
  expect(stateAfter(merged("Yoyo", []), "1.30")).toMatchObject({ exists: false, stage: "stable" });
});

it("finds a removal between two lists, and only suspects one on master", () => {
  const roster = (minor, names, isDraft) => ({
    type: "gate",
    minor,
    names,
    isDraft,
    source: { type: "code" },
  });
  const last = roster("1.36", ["Kite"], false);
  expect(story("Kite", inferredRemovals([roster("1.37", [], false), last])).at(-1)).toBe("1.37 removed");
  expect(story("Kite", inferredRemovals([last, roster("1.38", [], true)])).at(-1)).toBe(
    "1.37 to 1.38 removed (plan)",
  );
  expect(story("Kite", inferredRemovals([roster("1.36", [], true), last])).at(-1)).toBe(
    "1.37 removed (plan)",
  );
});

it("lets no note change a gate's state in a minor that the table covers", () => {
  const minor = fc.integer({ min: 10, max: 36 }).map((number) => `1.${number}`);
  const step = fc.constantFrom("added", "alpha", "beta", "stable", "default", "deprecated", "removed");
  const stateOf = (events, version) => {
    const { exists, stage, onByDefault, locked } = stateAfter(merged("Yoyo", events), version);
    return { exists, stage, onByDefault, locked };
  };
  fc.assert(
    fc.property(fc.array(fc.tuple(step, minor)), minor, (claims, version) => {
      const notes = claims.map((claim) => noted(gate("yoyo"), ...claim));
      expect(stateOf(notes, version)).toEqual(stateOf([], version));
    }),
    { seed: 1 },
  );
});

it("drops a kind that only a third party lists in a removal", () => {
  const listed = (owner, type) => ({
    subject: { ...API, name: "toys/v1alpha1", owner },
    step: "removed",
    version: "1.22",
    source: { type },
  });
  const events = [listed("Kite", "guide"), listed("Kite", "table"), listed("Kites", "table")];
  expect(merged("toys/v1alpha1", events)).toMatchObject([listed("Kite", "guide")]);
});

it("drops a note's removal of what a build shows to have worked for longer", () => {
  const label = { type: "label", name: "toys/old" };
  const stepsWith = (version) =>
    merged(label.name, [noted(label, "removed", version)]).map(({ step }) => step);
  expect(stepsWith("1.14")).toEqual(["ineffective"]);
  expect(stepsWith("1.16")).toEqual(["ineffective", "removed"]);
});

it("does not credit the builds with a tabled step that only a note tells", () => {
  expect(merged("tops/v1alpha1", [])).toMatchObject([
    { step: "removed", source: { type: "note", url: expect.stringMatching(/pull\/7$/) } },
  ]);
});
