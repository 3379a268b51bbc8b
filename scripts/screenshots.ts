/** Draws the README's pictures from the built-in sample, through the real chat and Slack renderer. */
import { cp, mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { renderReply } from "../src/adapters/slack/render.js";
import { createChat } from "../src/features/create-chat.js";
import { syncParts, withParts } from "../src/server/parts.js";
import { SAMPLE_SETTINGS, sampleFolder } from "../src/server/sample.js";
import { libraryOf } from "../src/sync/library.js";
import { drawMessages } from "./screenshots-picture.js";

const COMMANDS = {
  answer: "when was dockershim removed?",
  digest: "digest node 1.34",
  upgrade: "upgrade 1.31 1.33",
};
const WIDTH = 640;
/** Just after the sample's last release, so that the pictures do not change with the date. */
const NOW = Date.parse("2025-09-01T09:00:00Z");

const images = fileURLToPath(new URL("../docs/images", import.meta.url));
const mirror = await mkdtemp(join(tmpdir(), "sigwatch-screenshots-"));
try {
  await mkdir(images, { recursive: true });
  for (const name of ["mirror", "next-release"] as const)
    await cp(sampleFolder(name), mirror, { recursive: true });
  await withParts({ ...SAMPLE_SETTINGS, mirror }, async (parts) => {
    const { store, projects } = parts;
    await syncParts(parts, { scope: "all" });
    const context = {
      store,
      projects,
      shelves: libraryOf(store.db, projects),
      clock: () => NOW,
      digestWaitMinutes: 0,
    };
    const chat = createChat(context, {
      onError(error) {
        throw error;
      },
    });
    for (const [name, text] of Object.entries(COMMANDS)) {
      const messages = renderReply(
        await chat.respond({ text, user: "U1", place: { workspace: "T1", channel: "C1" } }),
      );
      const file = join(images, `${name}.png`);
      await drawMessages(messages, file, WIDTH);
      console.log(file);
    }
  });
} finally {
  await rm(mirror, { recursive: true });
}
