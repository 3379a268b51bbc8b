import { expect, it } from "vitest";
import { typedText, wordsOf } from "../../../src/adapters/slack/incoming.js";

it.each([
  ["<@UBOT>: status", "status"],
  ["what about <@UBOT|sigwatch> dockershim", "what about dockershim"],
  [
    "<http://networking.k8s.io/v1beta1|networking.k8s.io/v1beta1> Ingress",
    "networking.k8s.io/v1beta1 Ingress",
  ],
  ["see <https://example.com/?a=1&amp;b=2>", "see https://example.com/?a=1&b=2"],
  ["<https://github.com/a/b/pull/12|this fix>?", "https://github.com/a/b/pull/12?"],
  ["<https://example.com/a/long/path|example.com/a/…/path>", "https://example.com/a/long/path"],
  ["<mailto:a@b.io|a@b.io>", "a@b.io"],
  ["1.28 -&gt; 1.31 &amp;lt; &lt;http://x|y&gt;", "1.28 -> 1.31 &lt; <http://x|y>"],
  ["<@U2|bob> <#C1|ops> <!here> <!subteam^S1|@sre>", "@bob #C1 @here @sre"],
  ["check ```kind: Pod\n\u00a0\u00a0name: a```", "check ```kind: Pod\n  name: a```"],
])("reads %j as it was typed", (sent, typed) => {
  expect(typedText(sent, "UBOT")).toBe(typed);
});

it("finds the error in an alerting tool's sections and attachments", () => {
  const message = {
    text: "Firing",
    blocks: [{ type: "section", text: { text: "Firing" } }, { type: "divider" }],
    attachments: [{ title: "Deploy failed", text: "no matches for kind", fallback: "short" }],
  };
  expect(wordsOf(message)).toBe("Firing\nDeploy failed\nno matches for kind");
});
