import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { renderText } from "../../src/adapters/terminal/render.js";
import { createChat } from "../../src/features/create-chat.js";
import type { Catalog } from "../../src/model/catalog.js";
import { IN_MEMORY, openStore } from "../../src/store/store.js";

const LEAD_LENGTH = 2_000;

const labels = z.array(z.object({ name: z.string(), match: z.string() }));
const leadsSchema = z.record(z.string(), z.object({ removals: labels, features: labels }));

const FIGURES = [
  { title: "a release's alert", list: "removals", command: (minor: string) => `deprecations ${minor}.0` },
  { title: "what's new", list: "features", command: (minor: string) => `what's new in ${minor}` },
  { title: "a minor's digest", list: "features", command: (minor: string) => `digest all ${minor}.0` },
] as const;

/** How many of the items in a file like leads.json the first message of each reply names. */
export async function scoreLeads(catalog: Catalog, file: string | URL) {
  const leads = leadsSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  const store = await openStore(IN_MEMORY);
  const chat = createChat(
    {
      store,
      projects: [catalog.project],
      catalogs: async () => [catalog],
      clock: Date.now,
      digestWaitMinutes: 0,
    },
    { onError: console.error },
  );
  const scores = [];
  for (const { title, list, command } of FIGURES) {
    const missed: string[] = [];
    let total = 0;
    for (const [minor, lists] of Object.entries(leads)) {
      const reply = await chat.respond({
        text: command(minor),
        place: { workspace: "T", channel: "C" },
        user: "U",
      });
      // Slack shows no addresses, which the terminal spells out.
      const lead = renderText({ ...reply, thread: [] })
        .replace(/\n +https?:\S+/g, "")
        .slice(0, LEAD_LENGTH);
      total += lists[list].length;
      for (const { name, match } of lists[list])
        if (!new RegExp(match, "i").test(lead)) missed.push(`${minor} ${name}`);
    }
    scores.push({ title, total, found: total - missed.length, missed });
  }
  await store.close();
  return scores;
}

/** own-leads.json is model-labelled: the names of what the release announcements of the even minors single out. */
export async function evaluateLeads(catalog: Catalog, corpusFolder: string): Promise<void> {
  const sets = {
    odd: join(corpusFolder, "eval", "leads.json"),
    even: new URL("own-leads.json", import.meta.url),
  };
  for (const [minors, file] of Object.entries(sets)) {
    for (const { title, total, found, missed } of await scoreLeads(catalog, file)) {
      console.log(
        `Lead of ${title}, ${minors} minors: ${Math.round((100 * found) / total)}% (${found} of ${total})`,
      );
      // The even minors are held out, so their misses are not shown.
      if (minors === "odd") for (const name of missed) console.log(`  missed ${name}`);
    }
  }
}
