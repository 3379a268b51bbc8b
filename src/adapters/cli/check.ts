import { type CheckResult, checkManifests, EXIT_CODES, readTarget } from "../../features/check/check.js";
import { toJson } from "../../features/check/json.js";
import { checkReport } from "../../features/check/reply.js";
import { toSarif } from "../../features/check/sarif.js";
import type { Catalog } from "../../model/catalog.js";
import { renderText, textOptionsFor } from "../terminal/render.js";
import { inputsAt } from "./inputs.js";

export interface Format {
  json?: boolean;
  sarif?: boolean;
}

/** Prints the result of a check or a scan, and sets the exit code. */
export function printResult(result: CheckResult, { json, sarif }: Format): void {
  if (json || sarif) console.log(JSON.stringify(sarif ? toSarif(result) : toJson(result)));
  else console.log(renderText(checkReport(result), textOptionsFor(process.stdout)));
  process.exitCode = EXIT_CODES[result.verdict];
}

export async function runCheck(
  catalog: Catalog,
  paths: string[],
  options: Format & { target: string },
): Promise<void> {
  const target = readTarget(options.target);
  printResult(
    await checkManifests(catalog, await inputsAt(paths), target, Number.POSITIVE_INFINITY),
    options,
  );
}
