import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { corpusFolder } from "../support.js";
import { record } from "./record.js";

const [other = "HEAD"] = parseArgs({ allowPositionals: true }).positionals;
const corpus = resolve(corpusFolder());
const folder = mkdtempSync(join(tmpdir(), "sigwatch-replay-"));

function build(commit: string): string {
  const checkout = join(folder, "checkout");
  const hash = spawnSync("git", ["rev-parse", "--verify", `${commit}^{commit}`], { encoding: "utf8" });
  if (hash.status !== 0) {
    console.error(`"${commit}" is neither a commit nor a built checkout. Try \`npm run replay -- HEAD~1\`.`);
    process.exit(2);
  }
  execFileSync("git", ["clone", "--quiet", "--no-checkout", ".", checkout]);
  execFileSync("git", ["checkout", "--quiet", hash.stdout.trim()], { cwd: checkout });
  execFileSync("npm", ["ci", "--silent"], { cwd: checkout });
  return checkout;
}

record(existsSync(join(other, "dist")) ? resolve(other) : build(other), corpus, join(folder, "before"));
const count = record(process.cwd(), corpus, join(folder, "after"));
rmSync(join(folder, "checkout"), { recursive: true, force: true });

const diff = (...options: string[]) =>
  spawnSync("git", ["diff", "--no-index", ...options, "before", "after"], { cwd: folder, encoding: "utf8" });
diff("--output=replies.diff");
const changed = diff("--name-only").stdout.split("\n").filter(Boolean);
for (const file of changed) console.log(file.replace("after/", ""));
console.log(`${changed.length} of ${count} replies differ from ${other}'s: ${join(folder, "replies.diff")}`);
process.exitCode = changed.length > 0 ? 1 : 0;
