import { expect, it } from "vitest";
import { compareVersions, isPatch, isPrerelease, minorOf, readVersion } from "../../src/model/versions.js";

it.each([
  [["2023.12.0", "2024.01.05", "2024.01.10", "2024.02.0-rc.01", "2024.02.0", "2024.11.0"]],
  [["7.1.3", "7.1.3.1.rc1", "7.1.3.1", "7.1.3.2", "7.1.3.10", "7.1.4"]],
  [["2025.4.22.091500", "2025.4.22.221226", "2025.5.1.000000"]],
])("sorts %j", (ordered) => expect(ordered.toReversed().sort(compareVersions)).toEqual(ordered));

it("places padded and four-part versions on their branch", () => {
  expect(minorOf("2024.01.05")).toBe("2024.1");
  expect(isPatch("7.1.0.1")).toBe(true);
  expect(isPrerelease("7.1.3.1-prerelease")).toBe(true);
});

it.each([
  ["v7.1.3.1", "7.1.3.1"],
  ["7.1.0.beta1", "7.1.0.beta1"],
  ["2024.01.05", "2024.01.05"],
  ["2025.4.22.221226", "2025.4.22.221226"],
  ["v1.28.4-gke.1.2", "1.28.4"],
  ["1.2.3.4.5", undefined],
])("reads %s as %s", (typed, version) => expect(readVersion(typed)).toBe(version));
