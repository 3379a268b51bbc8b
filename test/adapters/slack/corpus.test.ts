import { expect, it } from "vitest";
import { renderReply } from "../../../src/adapters/slack/render.js";
import { testBot } from "../../support/bot.js";
import { corpus, inCorpus } from "../../support/corpus.js";
import { markupOf, messageProblem } from "../../support/slack/block-kit.js";

it.skipIf(!corpus)(
  "renders the whole digest of every real minor as valid messages, with every link",
  async () => {
    const { chat, catalogs, workspace } = await testBot({ mirror: inCorpus("upstream") });
    const [{ releases }] = await catalogs();
    const minors = [...releases.keys()].filter((version) => /^1\.\d+\.0$/.test(version));
    expect(minors.length).toBeGreaterThan(30);

    for (const version of minors) {
      const reply = await chat.respond({
        text: `digest all ${version}`,
        user: "U1",
        place: { workspace, channel: "C1" },
      });
      const messages = renderReply(reply);
      expect(messages.flatMap(({ blocks }) => messageProblem(blocks) ?? [])).toEqual([]);
      const pullsIn = (text: string) => new Set(text.match(/kubernetes\/pull\/\d+/g));
      const shown = pullsIn(messages.map(({ blocks }) => markupOf(blocks)).join("\n"));
      expect(shown.size, version).toBeGreaterThan(0);
      expect(shown, version).toEqual(pullsIn(JSON.stringify(reply)));
    }
  },
);
