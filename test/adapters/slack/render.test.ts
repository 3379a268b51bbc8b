import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { toMrkdwn } from "../../../src/adapters/slack/mrkdwn.js";
import { renderReply, renderView } from "../../../src/adapters/slack/render.js";
import { markdownToRich } from "../../../src/reply/markdown.js";
import {
  type Block,
  bold,
  code,
  heading,
  link,
  list,
  paragraph,
  plainText,
  type Reply,
  type Rich,
  rich,
} from "../../../src/reply/reply.js";
import { buttonsOf, markupOf, messageProblem, readable, viewProblem } from "../../support/slack/block-kit.js";

const mrkdwn = (text: Rich) => toMrkdwn(text, 3000).join("");
const numbered = (count: number, length: number) =>
  Array.from(
    { length: count },
    (_, n): Block => ({
      type: "entry",
      text: rich(`Note ${n}: `.padEnd(length, "kubelet ")),
      details: rich(
        "1.31.2 · ",
        link(`#${100_000 + n}`, `https://github.com/kubernetes/kubernetes/pull/${100_000 + n}`),
      ),
    }),
  );
const numbersIn = (messages) =>
  messages.flatMap(({ blocks }) => [...markupOf(blocks).matchAll(/Note (\d+):/g)].map((m) => Number(m[1])));
const upTo = (count: number) => [...Array(count).keys()];

describe("mrkdwn", () => {
  it("converts Markdown's bold, headings and links", () => {
    const note = "## Heading\n\nIt is **bold**, see [#12](https://example.com/12).";
    expect(mrkdwn(markdownToRich(note))).toBe("*Heading*\nIt is *bold*, see <https://example.com/12|#12>.");
  });

  it.each([
    ["keeps spaces outside marks", rich(bold(" a b "), "c"), "*a b* c"],
    ["joins neighbours of one style", [bold("a"), bold(","), bold(" b")], "*a, b*"],
    ["links a bare address", rich("(see https://x.test/a)."), "(see <https://x.test/a|https://x.test/a>)."],
    [
      "links all of an address with a highlight in it",
      rich("https://", bold("x.test"), "/a b"),
      "<https://x.test/a|https://x.test/a> b",
    ],
    ["does not link an address that was cut short", rich("https://x.test/lo…"), "https://x.test/lo…"],
    ["styles each line alone", [bold("a\nb")], "*a*\n*b*"],
    ["parts a mark from a word", rich(code("Pod"), "s"), "`Pod`\u200bs"],
    ["disarms marks in plain text", rich("*a* snake_case"), "\u00ad*\u00ada* snake_case"],
    ["keeps marks in code", [code("*_~")], "`*_~`"],
    ["keeps a backtick from ending code", [code("a`b")], "`a\u02cbb`"],
    ["fences a code block", rich("a\n", { text: "x\n  y", code: "block" }, "\nb"), "a\n```\nx\n  y\n```\nb"],
    [
      "keeps an address from ending its link",
      [link("a", "https://x.test/?a|b>&c")],
      "<https://x.test/?a%7Cb%3E&amp;c|a>",
    ],
    ["links to the web alone", [link("a", "!channel")], "a"],
    ["mentions by id", [{ text: "x", mention: { type: "user", id: "U1" } }], "<@U1>"],
    ["mentions nothing but an id", [{ text: "x", mention: { type: "user", id: "U1> <!here" } }], "x"],
  ])("%s", (_, text, expected) => {
    expect(mrkdwn(text)).toBe(expected);
  });

  it("splits a long code block between lines, and fences each part", () => {
    const lines = upTo(600).map((n) => `key${n}: <value>`);
    const parts = toMrkdwn([{ text: lines.join("\n"), code: "block" }], 3000);
    expect(parts.length).toBeGreaterThan(3);
    for (const part of parts) expect(part).toMatch(/^```\n[^`]+\n```$/);
    expect(parts.flatMap((part) => readable(part).trim().split("\n"))).toEqual(lines);
  });
});

describe("a reply", () => {
  it("pings nobody, in its blocks or its notification", () => {
    const text = "<!channel> <@U1> @here & co";
    const [message] = renderReply({
      summary: text,
      blocks: [heading(text), paragraph(text), list([[code(text)]])],
    });
    expect(JSON.stringify(message)).not.toMatch(/<[!@]/);
    expect(message.text).toBe("&lt;!channel&gt; &lt;@U1&gt; @here &amp; co");
    expect(message.blocks[1]).toMatchObject({ text: { type: "mrkdwn", verbatim: true } });
  });

  it("gives each entry of a short lead its line of small print", () => {
    const [lead, ...rest] = renderReply({ summary: "s", blocks: [heading("Title"), ...numbered(2, 50)] });
    expect(lead.blocks.map(({ type }) => type)).toEqual([
      "header",
      "section",
      "context",
      "section",
      "context",
    ]);
    expect(rest).toEqual([]);
  });

  it("spills a lead of 40 notes of 200 characters into the thread, ahead of the thread's own", () => {
    const all = numbered(45, 200);
    const messages = renderReply({ summary: "Digest", blocks: all.slice(0, 40), thread: all.slice(40) });
    for (const { blocks } of messages) expect(messageProblem(blocks)).toBeUndefined();
    expect(numbersIn(messages)).toEqual(upTo(45));
    expect(markupOf(messages[0].blocks)).toContain("Continued");
    expect(messages[1].text).toBe(`Digest (2/${messages.length})`);
  });

  it("packs a thread of 300 entries by size, not by the limit on blocks", () => {
    const messages = renderReply({ summary: "s", blocks: [paragraph("Lead")], thread: numbered(300, 100) });
    expect(numbersIn(messages)).toEqual(upTo(300));
    expect(messages.length).toBeLessThanOrEqual(9);
  });

  it("never parts an entry from its heading or its small print", () => {
    const thread = numbered(200, 330).flatMap((entry) => [heading("SIG Node"), entry]);
    const [, ...messages] = renderReply({ summary: "s", blocks: [paragraph("Lead")], thread });
    expect(messages.length).toBeGreaterThan(5);
    for (const { blocks } of messages) expect(markupOf(blocks)).toMatch(/^SIG Node\n.*#\d+>$/s);
  });

  it("loses no button when the lead spills, but has none for a command that Slack cannot carry", () => {
    const actions = [
      { label: "More results", command: "more" },
      { label: "Too long", command: "x".repeat(2001) },
    ];
    const messages = renderReply({
      summary: "s",
      blocks: [...numbered(60, 200), { type: "actions", actions }],
    });
    expect(buttonsOf(messages.flatMap(({ blocks }) => blocks))).toMatchObject([
      { label: "More results", value: "more" },
    ]);
  });
});

describe("any reply", () => {
  const awkward = fc.constantFrom(
    "<!channel>",
    "<@U1>",
    "&amp;",
    "&",
    "<",
    ">",
    "*",
    "_",
    "`",
    "```",
    "\n",
    " ",
    "|",
    "\0",
    "\ud83d",
    "😀",
    "word",
    "https://x.test/",
  );
  const short = fc.oneof(fc.string({ unit: awkward, maxLength: 12 }), fc.string({ unit: "binary" }));
  const text = fc.oneof(
    { weight: 9, arbitrary: short },
    { weight: 1, arbitrary: fc.tuple(short, fc.nat(700)).map(([part, times]) => part.repeat(times)) },
  );
  const span = fc.record(
    {
      text,
      bold: fc.boolean(),
      italic: fc.boolean(),
      code: fc.constantFrom("inline", "block"),
      href: text.map((path) => `https://x.test/${path}`),
    },
    { requiredKeys: ["text"] },
  );
  const spans = fc.array(span, { maxLength: 5 });
  const block = fc.oneof(
    fc.record({ type: fc.constant("heading"), text }),
    fc.record({ type: fc.constantFrom("text", "aside"), text: spans }),
    fc.record({ type: fc.constant("list"), items: fc.array(spans, { maxLength: 5 }) }),
    fc.record({ type: fc.constant("entry"), text: spans, details: spans }),
    fc.record({
      type: fc.constant("actions"),
      actions: fc.array(fc.record({ label: text, command: text }), { maxLength: 30, size: "max" }),
    }),
  );
  const blocks = fc.array(block, { maxLength: 70, size: "max" });
  const replies = fc.record({ summary: text, blocks, thread: blocks }) as fc.Arbitrary<Reply>;

  const wordsOf = (said: Block) => {
    if (said.type === "heading") return said.text;
    if (said.type === "list") return said.items.map(plainText).join("");
    if (said.type === "actions") return "";
    return plainText(said.text) + (said.type === "entry" ? plainText(said.details) : "");
  };
  const letters = (from: string) => from.replace(/[^a-zA-Z0-9😀<>&]/gu, "");

  it("is valid Block Kit that pings nobody and loses nothing", () => {
    const property = fc.property(replies, (reply) => {
      const messages = renderReply({ ...reply, blocks: [...reply.blocks, paragraph("end")] });
      const markup = messages.map((message) => markupOf(message.blocks)).join("\n");
      for (const message of messages) {
        expect(messageProblem(message.blocks)).toBeUndefined();
        expect(markupOf(message.blocks).length).toBeLessThanOrEqual(8000);
        expect(message.text).toMatch(/^[^<>]+$/);
      }
      expect(markup.replace(/<https:[^<>|\s]*\|[^<>\n]+>/g, "")).not.toMatch(
        /[<>]|&(?!amp;|lt;|gt;)|\p{Cs}/u,
      );
      const said = [...reply.blocks, paragraph("end"), ...(reply.thread ?? [])]
        .map((part) => letters(wordsOf(part)))
        .join("");
      expect(letters(readable(markup.replace("Continued in the next message.", "")))).toBe(said);
    });
    fc.assert(property, { seed: 20_240_611, numRuns: 100, endOnFailure: true });
  });

  it("is a valid view", () => {
    const property = fc.property(blocks, (all) => {
      expect(
        viewProblem({ type: "home", blocks: renderView([...all, ...all] as Block[], 100) }),
      ).toBeUndefined();
    });
    fc.assert(property, { seed: 20_240_611, numRuns: 30, endOnFailure: true });
  });
});
