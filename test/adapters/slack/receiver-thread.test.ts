import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, it, onTestFinished } from "vitest";
import { freePort } from "../../support/process.js";
import { SIGNING_SECRET } from "../../support/slack/index.js";
import { loopbackSlack } from "./harness.js";

const MODULE = new URL("../../../dist/adapters/slack/receiver-thread.js", import.meta.url);

/** A bot whose first answer blocks its main thread until a byte arrives on stdin. */
const BLOCKING_BOT = `
  const fs = require("node:fs");
  import("${MODULE}").then(async ({ startReceiverThread }) => {
    const handle = ({ body }) => {
      fs.writeSync(1, body.text + "\\n");
      if (body.text === "slow") fs.readSync(0, Buffer.alloc(1));
    };
    await (await startReceiverThread(JSON.parse(process.argv[1]), { handle })).open();
    fs.writeSync(1, "open\\n");
  });`;

it.each(["socket", "http"])("acknowledges while the main thread is blocked (%s)", async (mode) => {
  const slack = await loopbackSlack();
  const port = await freePort();
  const forHttp = mode === "http" && { appToken: undefined, signingSecret: SIGNING_SECRET };
  if (forHttp) slack.requestUrl = `http://127.0.0.1:${port}/slack/events`;
  const settings = { slack: { ...slack.settings, ...forHttp }, port, logLevel: "silent" };
  const bot = spawn(process.execPath, ["-e", BLOCKING_BOT, JSON.stringify(settings)], { env: {} });
  onTestFinished(() => void bot.kill("SIGKILL"));
  let output = "";
  bot.stdout.on("data", (data) => {
    output += data;
  });
  const printed = async (line) => {
    while (!output.includes(line)) await once(bot.stdout, "data");
  };
  await printed("open");
  await slack.sendCommand("slow");
  await printed("slow");

  for (const text of ["second", "third"]) await slack.sendCommand(text);
  expect(output).toBe("open\nslow\n");
  bot.stdin.write("x");
  await printed("third");
  expect(output).toBe("open\nslow\nsecond\nthird\n");
});
