import { execFile } from "node:child_process";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../base/errors.js";

const SECONDS = 120;
const MOST_OUTPUT_MB = 256;

/** The tool ran and refused. Its own words may repeat values from the input, so they are not passed on. */
export class ToolError extends Error {}

/** What a program on PATH prints. Undefined if there is no such program. */
export function runTool(program: string, args: readonly string[]): Promise<string | undefined> {
  const limits = { timeout: SECONDS * 1000, maxBuffer: MOST_OUTPUT_MB * 2 ** 20 };
  return new Promise((resolve, reject) => {
    execFile(program, args, limits, (error, stdout) => {
      if (!error) resolve(stdout);
      else if (error.code === "ENOENT") resolve(undefined);
      else if (typeof error.code === "number") reject(new ToolError());
      else
        reject(
          new InputError(
            `\`${program}\` could not run, or passed ${SECONDS} seconds or ${MOST_OUTPUT_MB} MB of output. Run it yourself, or leave this out with \`--exclude\`.`,
          ),
        );
    });
  });
}

/** The repository itself is never written to. */
export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "sigwatch-render-")));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
