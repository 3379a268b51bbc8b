import { expect, it } from "vitest";
import { reconcile } from "../../src/sync/reconcile.js";

const note = (text, ...prs) => ({
  text,
  prs,
  authors: [],
  sigs: [],
  kinds: [],
  keps: [],
  actionRequired: false,
});
const read = (notes, stored = []) => reconcile("kubernetes", "1.40.0", notes, stored);
const keys = (notes) => notes.map(({ key }) => key);

it("keeps two different bullets of one PR apart, in any order", () => {
  const stored = read([note("First.", 7), note("Second.", 7)]);
  expect(keys(stored)).toEqual(["7", "7.2"]);
  expect(keys(read([note("Second.", 7), note("First, reworded.", 7)], stored))).toEqual(["7.2", "7"]);
});

it("keeps the key of an edited note that has no PR", () => {
  const stored = read([note("Swap is now in beta."), note("The kubelet leaks sockets on Windows.")]);
  const edited = read(
    [note("The kubelet leaked sockets on Windows nodes."), note("Swap is now beta.")],
    stored,
  );
  expect(keys(edited)).toEqual(keys(stored).reverse());
});

it("keeps the key when a PR's number and a typo are corrected together", () => {
  const stored = read([note("The kubelet no longer leaks sockets when a probe tmies out.", 7)]);
  expect(
    keys(read([note("The kubelet no longer leaks sockets when a probe times out.", 70)], stored)),
  ).toEqual(["7"]);
});

it("does not take a real note for an edit of the stub that it replaces", () => {
  const stored = read([note("Release notes to follow.")]);
  const [real] = read([note("Removed the `--legacy` option.")], stored);
  expect([real.key === stored[0].key, real.firstAlerts]).toEqual([false, undefined]);
});

it("gives a note under another PR a key of its own", () => {
  expect(keys(read([note("Something else.", 8)], read([note("Something.", 7)])))).toEqual(["8"]);
});
