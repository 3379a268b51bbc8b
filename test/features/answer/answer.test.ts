import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { answer } from "../../../src/features/answer/answer.js";
import { deserialize } from "../../../src/question/saved.js";
import { plainText, type Reply } from "../../../src/reply/reply.js";
import { sampleCatalog } from "../../search/sample-catalog.js";
import { catalogOf } from "../../support/catalog.js";

const kubernetes = sampleCatalog;
const now = Date.UTC(2031, 0, 1);
const ask = (question, page?: number) => answer([kubernetes], question, { now, page });
const prsOf = async (question: string) => (await ask(question)).results.map(({ prs }) => prs[0]);

function textOf({ blocks }: Reply): string {
  return blocks
    .flatMap((block) =>
      block.type === "entry"
        ? [block.text, block.details]
        : block.type === "text" || block.type === "aside"
          ? [block.text]
          : [],
    )
    .map(plainText)
    .join("\n");
}

describe("the first result", () => {
  it.each([
    ["an exact name over the same words in prose", "--drain-grace-period", 1006],
    ["a name by its parts", "quiet preemption", 1012],
    ["short names", "can an sts grow its pvc", 1008],
    ["an operator's words", "kubelet rss keeps climbing", 1003],
    ["the component that was named", "kube-proxy memory leak", 1005],
    ["typos", "kubadm certifcate renewal", 1013],
    ["the stage that was asked for", "when did swap go stable", 1002],
    ["the version that was asked for", "swap in 1.28", 1001],
    [
      "a pasted error",
      'E0102 03:04:05.6 7 a.go:1] pod="shop/web" volume is still attached to another node',
      1009,
    ],
    ["a backport's number", "#1004", 1003],
    ["a PR's address", "<https://github.com/kubernetes/kubernetes/pull/1005/files|this one>", 1005],
    ["a CVE", "cve-2031-25743", 1011],
    ["a KEP", "kep 4242", 1012],
  ])("follows %s", async (_, question, pr) => {
    expect((await ask(question)).answered).toBe(true);
    expect((await prsOf(question))[0]).toBe(pr);
    expect(await prsOf(question.toUpperCase())).toEqual(await prsOf(question));
  });
});

describe("no answer", () => {
  it.each([
    ["who wants pizza", "I found nothing"],
    ["any update on the test", "I found nothing"],
    ["redis 7.2 memory leak", "seems to be about redis"],
    ["is PodTimeTravel beta", "No Kubernetes release note names PodTimeTravel"],
    ["kubelet --swap-forever", "names --swap-forever"],
    ["#999999", "names #999999"],
    ["what is new in 1.99", "no release notes for Kubernetes 1.99. The newest is 1.30.0"],
    ["swap sig:nod", "There is no SIG nod. The nearest: node"],
    ["swap kind:nice", "There is no kind nice"],
    ["swap v:soon", "soon is not a version"],
    ["swap sig:storage", "SIG Storage"],
    ["", "I found nothing"],
  ])("to %j says why", async (question, reason) => {
    const { answered, reply } = await ask(question);
    expect(answered).toBe(false);
    expect(textOf(reply)).toContain(reason);
  });
});

describe("the reply", () => {
  it("gives a change once, with its backport, the match in bold and how the question was read", async () => {
    const { reply } = await ask("kubelet memroy leak sig:node");
    expect(textOf(reply)).toContain("1.30.0; backported to 1.29.2");
    expect(textOf(reply)).toContain("Read as: memory (for “memroy”) · only SIG Node");
    expect(reply.blocks[0]).toMatchObject({
      text: expect.arrayContaining([{ text: "memory leak", bold: true }]),
    });
  });

  it("says when the answer lies outside the version that was named", async () => {
    expect(textOf((await ask("psp in 1.30")).reply)).toMatch(
      /^Nothing on that for 1\.30.*\nRemoved PodSecurityPolicy/,
    );
  });

  it("pages through every result once", async () => {
    const pages = await Promise.all(
      Array.from({ length: 60 }, async (_, page) => (await ask("1.27", page + 1)).reply),
    );
    const entries = pages.flatMap((page) => textOf(page).match(/image \d+/g) ?? []);
    expect([entries.length, new Set(entries).size]).toEqual([300, 300]);
    expect(pages[0]?.blocks.at(-1)).toEqual({
      type: "actions",
      actions: [{ label: "More results", command: expect.stringMatching(/^more 2 /) }],
    });
    expect(pages.findLast((page) => textOf(page).includes("image"))?.blocks.at(-1)?.type).toBe("entry");
    expect((await ask("1.27", 61)).reply.summary).toBe("There are no more results.");
  });

  it("keeps the subject for a follow-up", async () => {
    const { saved } = await ask("swap in 1.28");
    const { results } = await answer([kubernetes], "and in 1.30?", { now, previous: saved });
    expect(results.map(({ prs }) => prs)).toEqual([[1002]]);
  });

  it("has a command that fits a button and shows the same changes, whatever was typed", async () => {
    const piece = fc.oneof(
      fc.string({ unit: "grapheme" }),
      fc.constantFrom(
        "swap",
        "kubelet leak",
        "1.30",
        "sig:",
        "--",
        "#1",
        "(",
        "\n",
        "constructor",
        "a-".repeat(900),
      ),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece), async (pieces) => {
        const { again, saved, reply } = await ask(pieces.join(" "));
        expect(reply.summary).not.toBe("");
        if (!again) return;
        expect(again.length).toBeLessThanOrEqual(1900);
        expect((await ask(deserialize(again.slice("more 1 ".length)))).saved.shown).toEqual(saved.shown);
      }),
      { seed: 1 },
    );
  });
});

describe("with another project", async () => {
  const notes = [
    "`loom::Status` is deprecated.",
    "Fixed a memory leak in the shuttle.",
    "Faster bobbin winding.",
  ];
  const project = { name: "loom", title: "Loom", groupNoun: "area" } as const;
  const loom = catalogOf(
    notes.map((text) => ({ version: "2.1.0", text })),
    {},
    project,
  );
  const askBoth = (question: string) => answer([kubernetes, loom], question, { now });

  it.each([
    ["memory leak", "kubernetes"],
    ["Loom memory leak", "loom"],
    ["Is loom::Status deprecated?", "loom"],
    ["what's new in loom 2.1", "loom"],
    ["bobbin winding", "loom"],
    ["loom pods hit a kubelet memory leak when probes time out", "kubernetes"],
  ])("%j is answered from %s", async (question, name) => {
    const { answered, results } = await askBoth(question);
    expect([answered, results[0]?.project]).toEqual([true, name]);
  });

  it("names the project of each result", async () => {
    expect(textOf((await askBoth("kubelet memory leak")).reply)).toContain("Kubernetes 1.30.0");
  });
});
