import { createInterface } from "node:readline";
import { compileForShortRun } from "../../base/compiler.js";
import { InputError } from "../../base/errors.js";
import type { Answer } from "../../features/answer/answer.js";
import { answerQuestion, prepareAnswers } from "../../features/answer/ask.js";
import { changeToJson } from "../../features/answer/json.js";
import { say } from "../../reply/reply.js";
import { NOTHING_STORED, withRuntime } from "../../server/runtime.js";
import type { Settings } from "../../server/settings.js";
import { catalogCache } from "../../sync/catalog-cache.js";
import { ensurePublished } from "../../sync/sync.js";
import { renderText, textOptionsFor } from "../terminal/render.js";

export function runAsk(settings: Settings, words: string[], { json }: { json?: boolean }): Promise<void> {
  const isBatch = words.length === 0;
  if (!isBatch) compileForShortRun();
  return withRuntime(settings, async ({ store, sources, projects }) => {
    for (const source of sources) await ensurePublished(store, source);
    const catalogs = await catalogCache(store.db, projects)();
    if (catalogs.length === 0) throw new InputError(NOTHING_STORED);
    // In a batch, the time of a question leaves out the index.
    if (isBatch) for (const catalog of catalogs) await prepareAnswers(catalog);
    const context = { store, projects, catalogs: async () => catalogs, clock: Date.now };

    const questions = isBatch
      ? createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })
      : [words.join(" ")];
    for await (const question of questions) {
      if (isBatch && question.trim() === "") continue;
      const started = performance.now();
      const answer = await answerQuestion(context, question.trim()).catch(refusal);
      // "More results" is a chat command, which `ask` does not take.
      const reply = { ...answer.reply, blocks: answer.reply.blocks.filter(({ type }) => type !== "actions") };
      if (json) console.log(JSON.stringify(toJson({ ...answer, reply }, started)));
      else console.log(`${renderText(reply, textOptionsFor(process.stdout))}${isBatch ? "\n" : ""}`);
    }
  });
}

function toJson({ answered, verdict, reply, results }: Omit<Answer, "saved" | "found">, started: number) {
  return {
    answered,
    verdict: verdict ?? null,
    text: renderText(reply),
    results: results.map(changeToJson),
    ms: Number((performance.now() - started).toFixed(2)),
  };
}

/** One refused question does not end a batch of them. */
function refusal(error: unknown): Omit<Answer, "saved" | "found"> {
  if (!(error instanceof InputError)) throw error;
  return { answered: false, reply: say(error.message), results: [] };
}
