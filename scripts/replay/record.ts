import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHAT, CHECK_TARGETS, QUESTIONS, REPORTS } from "./messages.js";

/** The sets that search was tuned on. Showing the others' replies would spoil them. */
const QUESTION_SETS = ["questions.jsonl", "unanswerable.jsonl"];

const linesOf = (text: string) => text.split("\n").filter(Boolean);

/** Writes what a built checkout says into a folder. It uses the command line alone, so any commit will do. */
export function record(checkout: string, corpus: string, folder: string): number {
  const env = {
    DATABASE_URL: `file:${folder}.db`,
    SIGWATCH_MIRROR: join(corpus, "upstream"),
    SIGWATCH_SOURCES: "kubernetes,tensorflow",
    TZ: "UTC",
  };
  function sigwatch(args: string[], input = "") {
    const main = join(checkout, "dist/cli/main.js");
    const options = { cwd: corpus, env, input, encoding: "utf8", maxBuffer: 2 ** 30 } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [main, ...args], options);
    return { stdout, whole: `${stdout}${stderr}exit ${status}\n` };
  }
  let count = 0;
  function keep(kind: string, title: string, output: string): void {
    mkdirSync(join(folder, kind), { recursive: true });
    const name = `${++count}-${title.replace(/[^\w.]+/g, "-").slice(0, 60)}`;
    writeFileSync(join(folder, kind, name), `> ${title}\n${output}\n`);
  }
  const run = (...args: string[]) => keep(args[0], args.join(" "), sigwatch(args).whole);

  run("sync");
  run("export");
  for (const args of REPORTS) for (const format of [[], ["--json"]]) run("upgrade", ...args, ...format);
  for (const target of CHECK_TARGETS) {
    for (const cases of ["cases/manifests", "cases/uses"]) {
      const files = readdirSync(join(corpus, cases)).filter((file) => file !== "expected.json");
      for (const format of [[], ["--json"]]) {
        const args = ["check", ...files.map((file) => join(cases, file)), "--target", target, ...format];
        keep("check", `check ${cases} ${target} ${format}`, sigwatch(args).whole);
      }
    }
  }

  const questions = [
    ...QUESTIONS,
    ...QUESTION_SETS.flatMap((set) => linesOf(readFileSync(join(corpus, "eval", set), "utf8"))).map((line) =>
      JSON.parse(line).q.replace(/\s+/g, " "),
    ),
  ];
  const answers = linesOf(sigwatch(["ask", "--json"], questions.join("\n")).stdout);
  questions.forEach((question, position) => {
    const { answered, text, verdict, results = [] } = JSON.parse(answers[position] ?? "{}");
    const prs = results.map((result: { prs: number[] }) => result.prs[0]);
    keep("ask", question, `${text}\n${JSON.stringify({ answered, verdict: verdict ?? undefined, prs })}`);
  });

  // The reply to `help` never varies, so it marks where the others end.
  const help = sigwatch(["start"], "help\n").stdout;
  const replies = sigwatch(["start"], CHAT.map((message) => `${message}\nhelp\n`).join("")).stdout.split(
    help,
  );
  keep("chat", "help", help);
  for (const [position, message] of CHAT.entries()) keep("chat", message, replies[position] ?? "");
  return count;
}
