import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { connectSlack, type SlackSettings } from "../../src/slack/app.js";
import { SIGNING_SECRET, startSlack } from "../support/slack/index.js";

export type Mode = "socket" | "http";

/** A server on a loopback port for the length of one test. */
export async function serve(listener?: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

export async function loopbackSlack(options?: { history: boolean }) {
  const slack = await startSlack(options);
  onTestFinished(() => slack.stop());
  return slack;
}

/** The real adapter, connected to `slack` but not yet listening, with all that it logs. */
export async function adapterFor(slack: Awaited<ReturnType<typeof startSlack>>, mode: Mode = "socket") {
  const logs: string[] = [];
  const forHttp: Partial<SlackSettings> = { appToken: undefined, signingSecret: SIGNING_SECRET };
  const adapter = await connectSlack(
    { ...slack.settings, ...(mode === "http" && forHttp) },
    pino({ level: "trace" }, { write: (line) => logs.push(line) }),
  );
  onTestFinished(() => adapter.stop());
  if (mode === "http") slack.requestUrl = `${(await serve(adapter.requestListener)).origin}/slack/events`;
  return { adapter, logs };
}

/** A fault hook that fails the next `times` calls of a method. */
export function failing(method: string, fault: object, times = 1) {
  let left = times;
  return (call: { method: string }) => (call.method === method && left-- > 0 ? fault : undefined);
}
