import { addonToJson } from "../../assessment/addons/support.js";
import { coverageCaveat } from "../../assessment/coverage.js";
import { findingToJson } from "../../assessment/json.js";
import type { CheckResult } from "./check.js";

export function toJson({ coverage, usedTypes, uses: _, ...result }: CheckResult) {
  return {
    ...result,
    findings: result.findings.map(findingToJson),
    addons: result.addons.map(addonToJson),
    problems: result.problems.map(({ file, line, message }) => ({ file, line, message })),
    warnings: [coverageCaveat(coverage, result.target, usedTypes).trim(), ...result.warnings].filter(Boolean),
    reach: coverage,
  };
}
