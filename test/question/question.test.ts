import { expect, it } from "vitest";
import { followUp } from "../../src/question/follow-up.js";
import { readMessage } from "../../src/question/message.js";
import { plainQuestion } from "../../src/question/paste.js";
import { readQuestion } from "../../src/question/question.js";
import { inRange } from "../../src/question/scope.js";
import { sampleCatalog } from "../search/sample-catalog.js";

const read = (text: string) => readQuestion(sampleCatalog, plainQuestion(text));
const only = (version: string) => ({ from: version, to: version });

it.each([
  ["swap in 1.30", [only("1.30")], []],
  ["swap since v1.28", [{ from: "1.28" }], []],
  ["swap between 1.28 and 1.30", [{ from: "1.28", to: "1.30" }], []],
  ["swap v:1.29+", [{ from: "1.29" }], []],
  ["v1.29.2-gke.100", [only("1.29.2")], []],
  ["pods crash since we moved to 1.29", [], [only("1.29")]],
  ["is swap stable in 1.30?", [], [only("1.30")]],
  ["built with go 1.29.2", [], []],
])("reads the versions of: %s", (text, ranges, hints) => {
  expect(read(text)).toMatchObject({ scope: { ranges }, hints });
});

it.each([
  ["What’s new in 1.30 for storage", { sigs: ["storage"], kinds: [] }],
  ["sig node bug fixes", { sigs: ["node"], kinds: ["bug"] }],
  ["SIG:node,apps kind:features", { sigs: ["node", "apps"], kinds: ["feature"] }],
  ["what was removed in 1.28", { sigs: [], kinds: ["removal"] }],
])("reads a request for a list: %s", (text, scope) => {
  expect(read(text)).toMatchObject({ topic: "", scope });
});

it.each([
  ["before 1.29", "1.28.0"],
  ["prior to 1.29", "1.28.0"],
  ["older than 1.29", "1.28.0"],
  ["pre-1.29", "1.28.0"],
  ["< 1.29", "1.28.0"],
  ["before 1.29.2", "1.28.0 1.29.0"],
  ["until 1.29", "1.28.0 1.29.0 1.29.2"],
  ["up to 1.29", "1.28.0 1.29.0 1.29.2"],
  ["in 1.29 and earlier", "1.28.0 1.29.0 1.29.2"],
  ["after 1.29", "1.30.0"],
  ["newer than 1.29.0", "1.29.2 1.30.0"],
  ["since 1.29", "1.29.0 1.29.2 1.30.0"],
  [">=1.29", "1.29.0 1.29.2 1.30.0"],
  ["between 1.30 and 1.29", "1.29.0 1.29.2 1.30.0"],
  ["v:1.29..1.28", "1.28.0 1.29.0 1.29.2"],
])("bounds bug fixes %s to %s", (bound, versions) => {
  const [range] = read(`bug fixes ${bound}`).scope.ranges;
  expect(
    ["1.28.0", "1.29.0", "1.29.2", "1.30.0"].filter((version) => inRange(version, range)).join(" "),
  ).toBe(versions);
});

it.each(["performance", "test", "build", "revert", "change", "design"])("filters on the kind %s", (kind) => {
  expect(read(`kind:${kind}`)).toMatchObject({ scope: { kinds: [kind] }, problem: undefined });
});

it.each(["--show-all", "is --version deprecated", "was --node removed in 1.30"])(
  "reads no list in: %s",
  (text) => {
    expect(read(text)).toMatchObject({
      topic: expect.stringContaining("--"),
      scope: { sigs: [], kinds: [] },
    });
  },
);

it.each([
  ["```E0102 03:04:05.678901 77 mount.go:12] mount failed```", "mount failed"],
  ["2031-01-02T03:04:05Z dial 10.0.0.7:443 refused", "dial refused"],
  ["pod web-7d9c6b5f4-x2k9q is stuck", "pod is stuck"],
  ["<@U123> a &gt; b, see <https://example.com|the docs>", "a > b, see the docs"],
  ["is —drain-grace-period “gone”", 'is --drain-grace-period "gone"'],
  ["CVE-2031-25743", "CVE-2031-25743"],
  ["same line\nsame line", "same line"],
])("cleans %j", (pasted, plain) => {
  expect(plainQuestion(pasted)).toBe(plain);
});

it("keeps the error in the middle of a long paste", () => {
  const lines = Array.from({ length: 200 }, (_, number) => `synced object number ${number} again`);
  const plain = plainQuestion(lines.toSpliced(100, 0, "failed to detach").join("\n"));
  expect(plain).toContain("failed to detach");
  expect(plain.length).toBeLessThanOrEqual(1800);
});

it.each([
  ["swap in 1.28?", "and in 1.30?", /^swap/, { scope: { ranges: [only("1.30")] } }],
  ["swap in 1.28", "is it GA?", /^swap/, { asking: { stage: "stable" } }],
  ["swap sig:node", "only sig:apps", /^swap/, { scope: { sigs: ["apps"] } }],
  ["swap", "and on Windows?", /^swap.* windows/, {}],
  ["swap in 1.28", "what about sidecars?", /^sidecars/, { scope: { ranges: [only("1.28")] } }],
  ["swap in 1.28", "kubelet memory leak", /^kubelet memory leak/, { scope: { ranges: [] } }],
])("after %j, %j is about %s", (previous, message, topic, parts) => {
  const whole =
    followUp(sampleCatalog, readMessage(sampleCatalog, message), { ...read(previous), shown: [] }) ??
    read(message);
  expect(whole).toMatchObject({ topic: expect.stringMatching(topic), ...parts });
});
