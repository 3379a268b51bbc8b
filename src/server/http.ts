import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { InputError, messageOf } from "../base/errors.js";

export interface Page {
  status?: number;
  type?: string;
  body: string;
}

export async function serveHttp(
  port: number,
  pageAt: (path: string) => Promise<Page>,
  slackEvents?: RequestListener,
): Promise<Server> {
  const server = createServer(async (request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    if (path === "/slack/events" && request.method === "POST" && slackEvents)
      return slackEvents(request, response);
    const { status = 200, type = "text/plain", body } = await pageAt(path);
    response.writeHead(status, { "content-type": type }).end(body);
  });
  try {
    await once(server.listen(port), "listening");
  } catch (error) {
    throw new InputError(`Cannot listen on PORT ${port}: ${messageOf(error)}. Set PORT to a free one.`);
  }
  return server;
}
