/** Draws the README's pictures: scenes of the demo, through the real Slack renderer. It loads nothing remote. */
import { fileURLToPath } from "node:url";
import { playDemo } from "../src/adapters/cli/demo.js";
import { renderReply } from "../src/adapters/slack/render.js";
import { drawMessages } from "./screenshots-picture.js";

const WIDTH = 640;

const { availability, exposure, releaseDay, runbook } = await playDemo();
const pictures = {
  "release-day": releaseDay.replies.slice(0, 1),
  verdicts: [...availability.replies, ...exposure.replies],
  runbook: runbook.replies,
};
for (const [name, replies] of Object.entries(pictures)) {
  const file = fileURLToPath(new URL(`../docs/images/${name}.png`, import.meta.url));
  const leads = replies.map((reply) => renderReply(reply)[0]);
  await drawMessages(leads, file, WIDTH);
  console.log(file);
}
