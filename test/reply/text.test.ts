import { describe, expect, it } from "vitest";
import { renderText } from "../../src/adapters/terminal/render.js";
import { compareVersions, readVersion } from "../../src/model/versions.js";
import { changeDetails } from "../../src/reply/change.js";
import { excerpt } from "../../src/reply/excerpt.js";
import { markdownToRich } from "../../src/reply/markdown.js";
import { paragraph, plainText } from "../../src/reply/reply.js";
import { replyToMarkdown } from "../../src/reply/to-markdown.js";
import { catalogOf } from "../support/catalog.js";

const replyOf = (markdown) => ({ summary: "", blocks: [paragraph(markdownToRich(markdown))] });

describe("Markdown", () => {
  it("keeps placeholders, nested bullets and code, and drops comments and unsafe links", () => {
    const text = markdownToRich("Use <name><!-- hint -->:\n- `--a`\n  - [b](javascript:x)\n\n```\nc  d\n```");
    expect(plainText(text)).toBe("Use <name>:\n◦ --a\n  ◦ b\nc  d");
    expect(text.some(({ href }) => href)).toBe(false);
  });

  it("survives the way back to Markdown", () => {
    const markdown = "**Bold** and `a_b` in \\*stars\\* [#12](https://example.com/12)";
    expect(replyToMarkdown(replyOf(markdown))).toBe(markdown);
  });
});

it("cuts a long note around the match, keeps its opening, and sets the match in bold", () => {
  const text = markdownToRich(
    `Kubeadm: ${"first things ".repeat(60)}the etcd learner is promoted ${"and so on ".repeat(60)}`,
  );
  const cut = excerpt(text, { length: 150, isMatch: (word) => ["etcd", "learner"].includes(word) });
  expect(plainText(cut)).toMatch(
    /^Kubeadm: first things.{0,50} … .{0,60}the etcd learner is promoted.{0,80}…$/,
  );
  expect(cut.filter(({ bold }) => bold)).toEqual([{ text: "etcd learner", bold: true }]);
});

it("names the first version on every branch", () => {
  const text = "Fixed a panic in the scheduler when a node named by a pod was deleted.";
  const catalog = catalogOf(
    [
      ["1.29.0", 1],
      ["1.29.0-alpha.1", 1],
      ["1.28.1", 2],
      ["1.27.5", 3],
    ].map(([version, pr]) => ({ version, text, prs: [pr], sigs: ["scheduling"], kinds: ["bug"] })),
  );
  expect(plainText(changeDetails(catalog, catalog.changes[0]))).toBe(
    "1.29.0; backported to 1.28.1, 1.27.5 · SIG Scheduling · bug · #1",
  );
});

it("wraps and colours a terminal only when asked to", () => {
  const reply = replyOf(`**Note:** ${"many words ".repeat(10)}\u001B[2J`);
  expect(renderText(reply)).toMatch(/^Note: (many words ){10}\[2J$/);
  expect(
    Math.max(
      ...renderText(reply, { width: 30 })
        .split("\n")
        .map((line) => line.length),
    ),
  ).toBeLessThanOrEqual(30);
  expect(renderText(reply, { colour: true })).toContain("\u001B[1mNote:");
});

describe("versions", () => {
  it.each([
    ["1.27+", "1.27"],
    ["V1.24.14-gke.2700", "1.24.14"],
    ["v1.23.17-eks-0a21954", "1.23.17"],
    ["v1.30.2+k3s1", "1.30.2"],
    ["1.33.0-rc.1", "1.33.0-rc.1"],
    ["1.29.x", "1.29"],
    ["latest", undefined],
  ])("reads %s as %s", (typed, version) => expect(readVersion(typed)).toBe(version));

  it("sort as their projects mean them", () => {
    const ordered = [
      "1.9.0",
      "1.10.0-alpha.2",
      "1.10.0-alpha.10",
      "1.10.0",
      "2.15.0rc1",
      "2.15.0",
      "2.15.0.post1",
      "2.15.1",
    ];
    expect(ordered.toReversed().sort(compareVersions)).toEqual(ordered);
  });
});
