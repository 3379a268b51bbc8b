import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { IN_MEMORY } from "../../src/store/store.js";
import { CHANGELOG_FOLDER } from "../../test/support/corpus.js";
import { corpusFolder, openCatalogs } from "../support.js";
import { checkFigures } from "./check.js";
import { fleetFigures } from "./fleet.js";
import { enlargedMirror, firstReleaseMirror, withholdPatches } from "./mirror.js";
import { releaseDayTime } from "./personal.js";
import { planningTime } from "./planning.js";
import { firstSyncInSlack, percentile, sigwatch, timed } from "./processes.js";
import { scanMemory } from "./scanning.js";

const { values } = parseArgs({ options: { times: { type: "string", default: "10" } } });
const BASELINES = fileURLToPath(new URL("baselines.mjs", import.meta.url));
const RUNS = 3;

const corpus = corpusFolder();
const scratch = mkdtempSync(join(tmpdir(), "sigwatch-bench-"));
const jsonLines = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const questions: string[] = ["questions", "unanswerable"].flatMap((name) =>
  jsonLines(readFileSync(join(corpus, "eval", `${name}.jsonl`), "utf8")).map(({ q }) =>
    q.replace(/\s+/g, " "),
  ),
);
const p95 = (stdout: string) =>
  percentile(
    jsonLines(stdout).map(({ ms }) => ms),
    0.95,
  );
const median = (measure: (run: number) => number) =>
  percentile(
    Array.from({ length: RUNS }, (_, run) => measure(run)),
    0.5,
  );

function measure(times: number) {
  const mirror = join(scratch, `mirror-${times}`);
  enlargedMirror(join(corpus, "upstream"), mirror, times);
  const publishPatch = withholdPatches(mirror, "1.28", RUNS);
  const envOf = (run: number) => ({
    SIGWATCH_MIRROR: mirror,
    DATABASE_URL: `file:${join(scratch, `${times}-${run}.db`)}`,
  });
  const env = envOf(0);
  const firstSync = median((run) => sigwatch(["sync"], envOf(run)).ms);
  const idleSync = median(() => sigwatch(["sync"], env).ms);
  const patchSync = median(() => {
    publishPatch();
    return sigwatch(["sync"], env).ms;
  });
  const firstAnswer = median((run) => sigwatch(["ask", questions[run]], env).ms);
  const batch = sigwatch(["ask", "--json"], env, questions.join("\n"));
  const longest = jsonLines(
    sigwatch(["ask", "--json"], env, questions.join(" ").repeat(2).slice(0, 10_000)).stdout,
  )[0].ms;
  return {
    env,
    envOf,
    figures: {
      firstSync,
      idleSync,
      patchSync,
      firstAnswer,
      question: p95(batch.stdout),
      memory: batch.megabytes,
      longest,
    },
  };
}

function firstSyncOfFewer(): number {
  const mirror = join(scratch, "mirror-fewer");
  firstReleaseMirror(join(corpus, "upstream"), mirror);
  const envOf = (run: number) => ({
    SIGWATCH_MIRROR: mirror,
    DATABASE_URL: `file:${join(scratch, `fewer-${run}.db`)}`,
  });
  return median((run) => sigwatch(["sync"], envOf(run)).ms);
}

function row(name: string, measured: string, value: number, unit: string, limit?: number): void {
  const shown = `${Number(value.toPrecision(3))} ${unit}`;
  const target = limit === undefined ? "" : `at most ${limit}${value <= limit ? "" : "  MISSED"}`;
  console.log(`${name.padEnd(46)}${measured.padEnd(12)}${shown.padEnd(20)}${target}`);
}

const ms = (value: number) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;

try {
  const remark = median(() => timed([BASELINES, "remark", join(corpus, "upstream", CHANGELOG_FOLDER)]).ms);
  const fewer = firstSyncOfFewer();
  const { env, envOf, figures } = measure(1);
  writeFileSync(join(scratch, "notes"), sigwatch(["export"], env).stdout);
  writeFileSync(join(scratch, "questions"), questions.join("\n"));
  const miniSearch = p95(
    timed([BASELINES, "minisearch", join(scratch, "notes"), join(scratch, "questions")]).stdout,
  );
  const live = await firstSyncInSlack(envOf(RUNS), questions);

  console.log(
    `Node ${process.version}, ${cpus().length} cores (${cpus()[0].model}). R is ${ms(remark)}; default MiniSearch's 95th percentile, M, is ${ms(miniSearch)}.\n`,
  );
  row("first sync, with the documents of 0.1.0", ms(fewer), fewer / remark, "R", 0.25);
  row("first sync, with all documents", ms(figures.firstSync), figures.firstSync / remark, "R");
  row("sync with nothing new", ms(figures.idleSync), figures.idleSync / remark, "R", 0.05);
  row("sync with one new patch release", ms(figures.patchSync), figures.patchSync / remark, "R", 0.075);
  row("ask, start to first answer", ms(figures.firstAnswer), figures.firstAnswer / remark, "R", 0.08);
  row("a question, 95th percentile", ms(figures.question), figures.question / miniSearch, "M", 0.5);
  row("a question of 10,000 characters", "", figures.longest, "ms", 1000);
  row("peak memory of ask", "", figures.memory, "MB", 300);
  row("memory of the bot, answering after a sync", "", live.megabytes, "MB", 300);
  row("acknowledgement in a first sync, 99th pct.", "", live.ackMs, "ms", 300);

  const [catalog] = await openCatalogs(IN_MEMORY);
  await planningTime(catalog, scratch, 100);
  const [few, many] = [
    await planningTime(catalog, scratch, 1000),
    await planningTime(catalog, scratch, 10_000),
  ];
  row("planning for 10,000 channels", ms(many), many / few, "× 1,000's", 10);
  const [plain, personal] = [
    await releaseDayTime(catalog, scratch, 1000, 0),
    await releaseDayTime(catalog, scratch, 1000, 5000),
  ];
  row("a release day, 1,000 channels × 5,000 uses", ms(personal), personal / plain, "× without", 3);

  const [some, fleet] = [await fleetFigures(env, scratch, 20), await fleetFigures(env, scratch, 200)];
  for (const [name, figure] of [
    ["plan 1.34, 200 clusters × 5,000 uses", "startMs"],
    ["  CPU until 20 teams have their lists", "wholeCpuMs"],
    ["  plan, once they are counted", "againMs"],
    ["  CPU of plan csv", "csvCpuMs"],
  ] as const)
    row(name, ms(fleet[figure]), fleet[figure] / some[figure], "× 20's", 12);
  row("  others' acknowledgement, 99th pct.", "", fleet.ackMs, "ms", 300);
  row("  others' reply, 99th pct.", "", fleet.replyMs, "ms");

  for (const { shape, ratio, wholeRatio, megabytes, ...taken } of checkFigures(env, scratch)) {
    row(`check on 20 MB, ${shape}`, ms(taken.ms), ratio, "× js-yaml's", 1.3);
    row("  with the start of both programs", "", wholeRatio, "× js-yaml's", 1.3);
    row("  its peak memory", "", megabytes, "MB", 1000);
  }

  const [small, large] = [await scanMemory(env, scratch, 5000), await scanMemory(env, scratch, 50_000)];
  for (const command of ["scan", "inventory"] as const) {
    const peaks = `${small[command].toFixed(0)}, ${large[command].toFixed(0)} MB`;
    row(`memory of ${command}: 5,000, 50,000 objects`, peaks, large[command] / small[command], "×", 1.5);
  }

  const times = Number(values.times);
  if (times > 1) {
    console.log(`\nAt ${times} times the corpus:`);
    for (const [name, value] of Object.entries(measure(times).figures)) {
      row(
        name,
        name === "memory" ? `${value.toFixed(0)} MB` : ms(value),
        value / figures[name as keyof typeof figures],
        "×",
        times,
      );
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
