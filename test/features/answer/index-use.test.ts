import { expect, it, vi } from "vitest";
import { SearchIndex } from "../../../src/search/search-index.js";
import { testBot } from "../../support/bot.js";

it("gives a verdict without building the search index", async () => {
  const bot = await testBot();
  const indexing = vi.spyOn(SearchIndex.prototype, "add");
  expect(await bot.say("when does 1.31 end on EKS?")).toContain("standard support");
  expect(await bot.say("nodes on 1.27 with a 1.30 control plane?")).toMatch(/supported/i);
  expect(await bot.say("can we use sidecar containers on 1.28?")).toContain("SidecarContainers");
  expect(indexing).not.toHaveBeenCalled();
  await bot.say("kubelet memory leak");
  expect(indexing).toHaveBeenCalled();
});
