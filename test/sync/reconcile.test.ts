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

it("gives a note under another PR a key of its own", () => {
  expect(keys(read([note("Something else.", 8)], read([note("Something.", 7)])))).toEqual(["8"]);
});
