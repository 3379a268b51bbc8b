import { join } from "node:path";
import { expect, it } from "vitest";
import { addonSupport } from "../../src/assessment/addons/support.js";
import { readRange } from "../../src/projects/addons/documents.js";
import { KARPENTER_TABLE, karpenterTable } from "../support/addons.js";
import { scratchFolder, testBot } from "../support/bot.js";
import { Upstream } from "../support/upstream.js";

it.each([
  ["v1.29, v1.28", { oldest: "1.28", newest: "1.29" }],
  ["1.23.3 → 1.25", { oldest: "1.23", newest: "1.25" }],
  ["*1.8+", { oldest: "1.8", newest: undefined }],
])("reads the range %s", (text, range) => {
  expect(readRange(text)).toEqual(range);
});

it.each(["", "all", "1.30 or older", "not 1.33", "<1.30"])("takes no range from %j", (text) => {
  expect(() => readRange(text)).toThrow();
});

it("refreshes the shipped table, keeps dropped rows and reports a changed form", async () => {
  const upstream = new Upstream(join(scratchFolder(), "mirror"));
  upstream.write(KARPENTER_TABLE, karpenterTable({ "7.0.x": "1.41" }));
  const bot = await testBot({ mirror: upstream.folder });
  async function fits() {
    const [catalog] = await bot.catalogs();
    return ["7.0.2", "7.1.0", "7.2.0"].map(
      (version) => addonSupport(catalog, "karpenter", version, { target: "1.42", now: 0 }).fit,
    );
  }
  expect(await fits()).toEqual(["unknown", "unknown", "unknown"]);

  upstream.write(KARPENTER_TABLE, karpenterTable({ "7.1.x": "1.42" }));
  await bot.sync();
  expect(await fits()).toEqual(["too-old", "supported", "unknown"]);

  // The dropped row is in no stored body, and outlasts a new format all the same.
  await bot.store.db.updateTable("documents").set({ reader: "0" }).where("reader", "is not", null).execute();
  await bot.sync();
  expect(await fits()).toEqual(["too-old", "supported", "unknown"]);

  upstream.write(KARPENTER_TABLE, karpenterTable({ "7.2.x": "latest" }));
  const [{ problems }] = await bot.sync();
  expect(problems).toMatchObject([{ title: expect.stringContaining("Karpenter") }]);
  expect(await fits()).toEqual(["too-old", "supported", "unknown"]);
});
