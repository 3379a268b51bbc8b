import { servedApis } from "../../assessment/served-apis.js";
import { compileForShortRun } from "../../base/compiler.js";
import { type CheckResult, checkManifests, EXIT_CODES, readUpgrade } from "../../features/check/check.js";
import { toJson } from "../../features/check/json.js";
import { checkReport } from "../../features/check/reply.js";
import { toSarif } from "../../features/check/sarif.js";
import { readPaths } from "../../inventory/repository/index.js";
import type { Catalog } from "../../model/catalog.js";
import { layOut } from "../terminal/layout.js";

export interface CheckOptions {
  target: string;
  from?: string;
  json?: boolean;
  sarif?: boolean;
  all?: boolean;
}

const PLACES_LISTED = 10;

async function formatted(result: CheckResult, { json, sarif, all }: CheckOptions): Promise<string> {
  if (json) return JSON.stringify(toJson(result));
  if (sarif) return JSON.stringify(toSarif(result));
  const { isTTY } = process.stdout;
  const report = checkReport(result, {
    mostPlaces: all ? Number.POSITIVE_INFINITY : PLACES_LISTED,
    wayToAll: "(--all lists them)",
    showsAddresses: !isTTY || !process.stdout.hasColors(),
  });
  if (!isTTY) return layOut(report);
  const { renderText, textOptionsFor } = await import("../terminal/render.js");
  return renderText(report, textOptionsFor(process.stdout));
}

/** Prints the result of a check or a scan, and sets the exit code. */
export async function printResult(result: CheckResult, options: CheckOptions): Promise<void> {
  console.log(await formatted(result, options));
  process.exitCode = EXIT_CODES[result.verdict];
}

export async function runCheck(
  catalog: Catalog,
  paths: string[],
  options: CheckOptions & { exclude?: string[]; render?: boolean },
): Promise<void> {
  compileForShortRun();
  const upgrade = readUpgrade(options.target, options.from);
  const render = options.render ? { version: upgrade.to, ...servedApis(catalog, upgrade.to) } : undefined;
  const { inputs, summary } = await readPaths(paths, { exclude: options.exclude, render });
  const result = await checkManifests(catalog, inputs, upgrade, Number.POSITIVE_INFINITY);
  if (render) {
    const lineOf = (await import("../../inventory/repository/source-lines.js")).sourceLineFinder();
    for (const { use } of result.findings) use.line ??= lineOf(use);
  }
  const { skipped, ...folders } = summary;
  await printResult({ ...result, skipped: [...skipped, ...result.skipped].sort(), folders }, options);
}
