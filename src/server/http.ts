import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { InputError, messageOf } from "../base/errors.js";
import type { Metrics } from "./metrics.js";

export interface Routes {
  metrics: Metrics;
  /** Why the bot is not ready; undefined when it is. */
  unready(): Promise<string | undefined>;
  slackEvents?: RequestListener;
}

interface Page {
  status?: number;
  type?: string;
  body: string;
}

async function pageAt(path: string | undefined, { metrics, unready }: Routes): Promise<Page> {
  if (path === "/healthz") return { body: "ok\n" };
  if (path === "/metrics") return metrics.scrape();
  if (path !== "/readyz") return { status: 404, body: "not found\n" };
  const reason = await unready();
  return reason ? { status: 503, body: `${reason}\n` } : { body: "ready\n" };
}

export async function serveHttp(port: number, routes: Routes): Promise<Server> {
  const server = createServer(async (request, response) => {
    const path = request.url?.split("?")[0];
    if (path === "/slack/events" && request.method === "POST" && routes.slackEvents)
      return routes.slackEvents(request, response);
    const page = await pageAt(path, routes).catch(
      (error): Page => ({
        status: 503,
        body: `${error instanceof InputError ? error.message : "the database does not answer"}\n`,
      }),
    );
    response.writeHead(page.status ?? 200, { "content-type": page.type ?? "text/plain" }).end(page.body);
  });
  try {
    await once(server.listen(port), "listening");
  } catch (error) {
    throw new InputError(`Cannot listen on PORT ${port}: ${messageOf(error)}. Set PORT to a free one.`);
  }
  return server;
}
