import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { MAIN } from "../../test/support/process.js";
import { deployment } from "./check.js";
import { peakMegabytes, percentile, REPORT_MEMORY } from "./processes.js";

const FILES = 1100;
const BYTES = 25e6;

/** `--folder` adds a real repository to the two that are generated. */
const { values } = parseArgs({
  options: { pluto: { type: "string" }, folder: { type: "string" }, runs: { type: "string", default: "5" } },
});
const scratch = mkdtempSync(join(tmpdir(), "sigwatch-bench-"));

const indented = (text: string, spaces: number) => text.replace(/^/gm, " ".repeat(spaces));

const schema = (depth: number): string =>
  depth === 0
    ? "description: |-\n  What this setting does, in the two lines that a generator\n  takes from a comment.\ntype: string"
    : `properties:\n${["first", "second", "third", "fourth"].map((name) => `  ${name}:\n${indented(schema(depth - 1), 4)}`).join("\n")}\ntype: object`;

const definition = (number: number) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shops${number}.example.com
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
${indented(schema(5), 8)}`;

/** Files of one workload each, and in every `nth` file as many documents as bring the whole to 25 MB. */
function generated(name: string, nth: number, document: (number: number) => string): string {
  const folder = join(scratch, name);
  let number = 0;
  for (let file = 0, bytes = 0; file < FILES; file++) {
    let text = `${deployment(number++)}\n`;
    while (file % nth === nth - 1 && bytes + text.length < (BYTES * (file + 1)) / FILES)
      text += `---\n${document(number++)}\n`;
    bytes += text.length;
    mkdirSync(join(folder, `team-${file % 50}`), { recursive: true });
    writeFileSync(join(folder, `team-${file % 50}`, `${file}.yaml`), text);
  }
  return folder;
}

function wallTime(program: string, args: string[]): number {
  const started = performance.now();
  const { error } = spawnSync(program, args, { cwd: scratch, env: {}, stdio: "ignore" });
  if (error) throw error;
  return performance.now() - started;
}

/** The commands take turns, so that a busy moment falls on all of them. */
function medians(commands: [string, string[]][], runs: number): number[] {
  const rounds = Array.from({ length: runs }, () => commands.map((command) => wallTime(...command)));
  return commands.map((_, position) =>
    percentile(
      rounds.map((round) => round[position]),
      0.5,
    ),
  );
}

function row(name: string, measured: string, value: number, unit: string, limit: number): void {
  const verdict = `at most ${limit}${value <= limit ? "" : "  MISSED"}`;
  console.log(
    `${name.padEnd(34)}${measured.padEnd(20)}${`${Number(value.toPrecision(3))} ${unit}`.padEnd(20)}${verdict}`,
  );
}

const check = (path: string) => [MAIN, "check", path, "--target", "1.34"];

function measureFolder(name: string, folder: string): void {
  const { stdout, stderr } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, ...check(folder)], {
    cwd: scratch,
    env: {},
    encoding: "utf8",
  });
  console.log(`\n${name}: ${stdout.split("\n")[0]}`);
  const pluto: [string, string[]][] = values.pluto
    ? [[resolve(values.pluto), ["detect-files", "-d", folder, "--target-versions", "k8s=v1.34.0"]]]
    : [];
  const [own, theirs] = medians([[process.execPath, check(folder)], ...pluto], Number(values.runs));
  if (theirs) row("  time", `${own.toFixed(0)}, ${theirs.toFixed(0)} ms`, own / theirs, "× pluto's", 1.5);
  else console.log(`  ${own.toFixed(0)} ms. Give --pluto PATH to compare.`);
  row("  peak memory", "", peakMegabytes(stderr), "MB", 400);
}

try {
  const file = join(scratch, "one.yaml");
  writeFileSync(file, deployment(0));
  const [own, node] = medians(
    [
      [process.execPath, check(file)],
      [process.execPath, ["-e", "0"]],
    ],
    Number(values.runs) * 4,
  );
  row("one file", `${own.toFixed(0)}, ${node.toFixed(0)} ms`, own / node, "× Node's start", 6);
  measureFolder("25 MB in 1,100 files, workloads", generated("workloads", 1, deployment));
  measureFolder("25 MB in 1,100 files, mostly CRDs", generated("definitions", 20, definition));
  if (values.folder) measureFolder(values.folder, resolve(values.folder));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
