import { expect, it } from "vitest";
import { endOfLifeOfCluster } from "../../src/model/support.js";
import { catalogOf } from "../support/catalog.js";

const url = "https://example.com";
const catalog = catalogOf([], {
  supportPeriods: ["1.40", "1.41", "1.42"].map((minor) => ({
    calendar: "kubernetes.io",
    url,
    minor,
    endOfLife: "2031-01-28",
  })),
  providerPeriods: [
    { provider: "eks", url, minor: "1.40", released: "2030-01-01", endOfLife: "2031-03-23" },
    { provider: "eks", url, minor: "1.41", released: "2030-05-01" },
  ],
});

it.each([
  ["upstream's without a provider", { version: "1.40.2" }, "2031-01-28"],
  ["the provider's", { version: "1.40.2", provider: "eks" }, "2031-03-23"],
  ["the channel's own", { version: "1.40.2", provider: "eks", endOfLife: "2032-01-01" }, "2032-01-01"],
  ["not known where the provider gives no date yet", { version: "1.41", provider: "eks" }, undefined],
  ["not known where the provider does not list the minor", { version: "1.42", provider: "eks" }, undefined],
  ["not known where the provider's calendar was not read", { version: "1.40", provider: "gke" }, undefined],
])("a cluster's end of life is %s", (_, cluster, date) => {
  expect(endOfLifeOfCluster(catalog, { name: "prod", ...cluster })).toBe(date);
});
