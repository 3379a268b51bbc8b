import { expect, it } from "vitest";
import { answer } from "../../../src/features/answer/answer.js";
import { catalogOf } from "../../support/catalog.js";

const catalog = catalogOf([
  { version: "1.31.0", prs: [5], text: "Added swap for quiet nodes. Support for flutter is removed." },
  {
    version: "1.31.0",
    prs: [1],
    text: "Marked zigzag mode in kube-proxy as deprecated, which will go in a later release.",
  },
  { version: "1.31.0", prs: [2], text: "Removed the wobble metrics of the kubelet." },
  {
    version: "1.32.0",
    prs: [3],
    kinds: ["bug"],
    text: "Fixed a regression in 1.31 that made zigzag rules pile up.",
  },
  {
    version: "1.31.2",
    prs: [3],
    kinds: ["bug"],
    text: "Fixed a regression in 1.31 that made zigzag rules pile up.",
  },
  { version: "1.31.0", prs: [4], kinds: ["bug"], text: "Fixed a regression in 1.30 that dropped events." },
]);
const ask = (question) => answer([catalog], question, { now: 0 });

it.each([
  ["is zigzag deprecated", "Yes"],
  ["is zigzag mode gone in 1.32?", "No"],
  ["is flutter removed", undefined],
  ["is wobble removed", undefined],
  ["was #3 backported to 1.31?", "Yes"],
  ["is #3 fixed in 1.31.1?", "No"],
])("opens the answer to %j with %s", async (question, opening) => {
  expect(/^(Yes|No)[.,]/.exec((await ask(question)).reply.summary)?.[1]).toBe(opening);
});

it.each([
  ["known regressions in 1.31.0", [3]],
  ["any regressions in 1.31.2?", []],
  ["which regressions were fixed in 1.31.2", [3]],
])("tells the regressions that a release has from those that it fixed: %s", async (question, prs) => {
  expect((await ask(question)).results.flatMap((change) => change.prs)).toEqual(prs);
});
