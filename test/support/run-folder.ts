import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A folder that the test files of one run share. */
export default function setup({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), "sigwatch-run-"));
  provide("runFolder", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
