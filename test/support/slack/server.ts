import { createHmac } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer, text as readBody } from "node:stream/consumers";
import { type WebSocket, WebSocketServer } from "ws";
import { type Args, webApi } from "./web-api.js";
import { type Message, Refusal, Workspace } from "./workspace.js";

export const BOT_TOKEN = "xoxb-loopback";
export const APP_TOKEN = "xapp-loopback";
export const SIGNING_SECRET = "loopback-signing-secret";

export interface Call {
  /** A Web API method, or `response_url`. */
  method: string;
  args: Args;
  /** Set once the call has been refused. */
  error?: string;
}

/** With `stored`, the call takes effect before it fails. */
export type Fault =
  | { type: "rate-limit"; retryAfter?: number }
  | { type: "server-error"; status?: number; stored?: boolean }
  | { type: "hang"; stored?: boolean }
  | { type: "cut"; stored?: boolean }
  | { type: "refuse"; error: string; stored?: boolean };

export interface Delivery {
  type: "slash_commands" | "events_api" | "interactive";
  payload: Record<string, unknown>;
  retryAttempt?: number;
  /** Which of the open sockets takes it; by default each in turn. */
  connection?: number;
}

interface ResponseTarget {
  channel: string;
  user: string;
  /** The message whose button was pressed. */
  original?: Message;
  messages: Message[];
  uses: number;
}

const RESPONSE_URL_USES = 5;
const PATIENCE_MS = 60_000;

/** Slack's side of the wire: the Web API, response URLs, files, and both ways of delivering events. */
export class SlackServer extends Workspace {
  /** Asked before every call to the Web API or a response URL. */
  fault?: (call: Call) => Fault | undefined;
  /** In HTTP mode, the bot's `/slack/events`. Unset, events go through a socket. */
  requestUrl?: string;
  /** A proxy that lets plain requests through and refuses the upgrade. */
  blocksWebSockets = false;
  readonly calls: Call[] = [];
  readonly scopesUsed = new Set<string>();
  readonly sockets: WebSocket[] = [];
  origin = "";

  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly targets = new Map<string, ResponseTarget>();
  private readonly files = new Map<string, (response: ServerResponse) => void>();
  private readonly methods = webApi(
    this,
    (scope) => this.need(scope),
    () => this.origin,
  );
  private readonly http = createServer((request, response) =>
    this.serve(request, response).catch(() => response.destroy()),
  );
  private readonly webSockets = new WebSocketServer({
    server: this.http,
    verifyClient: () => !this.blocksWebSockets,
  }).on("connection", (socket) => this.greet(socket));
  private readonly hanging: ServerResponse[] = [];
  private turn = 0;

  async start(): Promise<this> {
    await once(this.http.listen(0, "127.0.0.1"), "listening");
    this.origin = `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`;
    return this;
  }

  async stop(): Promise<void> {
    for (const socket of this.webSockets.clients) socket.terminate();
    this.http.close().closeAllConnections();
    await once(this.http, "close");
  }

  /** Resolves with the first truthy value of `look`, which is tried whenever Slack has been called. */
  async until<T>(
    look: () => T | undefined | false,
    what = look.toString(),
    timeoutMs = PATIENCE_MS,
  ): Promise<T> {
    const signal = AbortSignal.timeout(timeoutMs);
    for (let seen = look(); ; seen = look()) {
      if (seen) return seen;
      await once(this.changes, "change", { signal }).catch(() => {
        const refused = this.calls
          .filter(({ error }) => error)
          .map(({ method, error }) => `${method}: ${error}`);
        throw new Error(
          `Slack waited in vain for ${what}. Last refusals: ${refused.slice(-3).join("; ") || "none"}`,
        );
      });
    }
  }

  /** Waits until this many Socket Mode connections are open. */
  async connected(count = 1): Promise<void> {
    await this.until(() => this.sockets.length >= count, `${count} connections`);
  }

  /** `refresh` asks for a new connection, as Slack does every few hours; `cut` drops them without a word. */
  disconnect(how: "refresh" | "cut" = "refresh"): void {
    for (const socket of this.sockets.splice(0)) {
      if (how === "cut") socket.terminate();
      else socket.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
    }
  }

  /** Ends the calls that hang, so that a test need not sit out the bot's timeout. */
  cutHanging(): void {
    for (const response of this.hanging.splice(0)) response.destroy();
  }

  /** Hands the bot an event, and resolves with its acknowledgement. */
  async deliver(delivery: Delivery): Promise<{ ackMs: number; ack: Record<string, unknown> }> {
    if (!this.requestUrl) await this.connected();
    const start = performance.now();
    const ack = await (this.requestUrl
      ? this.overHttp(this.requestUrl, delivery)
      : this.overSocket(delivery));
    return { ackMs: performance.now() - start, ack };
  }

  /** A file as an event describes it. A function answers the download in any way it likes. */
  upload(name: string, content: string | Uint8Array | ((response: ServerResponse) => void)) {
    const path = `/files/${this.newId("F")}`;
    this.files.set(path, typeof content === "function" ? content : (response) => response.end(content));
    return {
      name,
      size: typeof content === "function" ? 1 : Buffer.byteLength(content),
      url_private: this.origin + path,
    };
  }

  /** The same file as an event in a Slack Connect channel names it. `files.info` has the rest. */
  stubOf(file: object) {
    const id = this.newId("F");
    this.fileInfo.set(id, { id, ...file });
    return { id, mode: "file_access", file_access: "check_file_info" };
  }

  protected newResponseUrl(channel: string, user: string, original?: Message) {
    const path = `/respond/${this.newId("R")}`;
    const messages: Message[] = [];
    this.targets.set(path, { channel, user, original, messages, uses: 0 });
    return { url: this.origin + path, messages };
  }

  private need(scope: string): void {
    if (!this.scopes.has(scope)) throw new Refusal("missing_scope", scope);
    this.scopesUsed.add(scope);
  }

  private greet(socket: WebSocket): void {
    const pings = setInterval(() => socket.ping(), 10_000).unref();
    socket.on("error", () => socket.terminate());
    socket.on("message", (frame) => {
      const { envelope_id, payload } = JSON.parse(String(frame));
      this.changes.emit(envelope_id, payload);
    });
    socket.on("close", () => {
      clearInterval(pings);
      if (this.sockets.includes(socket)) this.sockets.splice(this.sockets.indexOf(socket), 1);
      this.changes.emit("change");
    });
    socket.send(JSON.stringify({ type: "hello" }));
    this.sockets.push(socket);
    this.changes.emit("change");
  }

  private async overSocket({ type, payload, retryAttempt = 0, connection = this.turn++ }: Delivery) {
    const envelope_id = this.newId("envelope");
    const frame = {
      envelope_id,
      type,
      payload,
      accepts_response_payload: type !== "events_api",
      retry_attempt: retryAttempt,
    };
    this.sockets[connection % this.sockets.length]?.send(JSON.stringify(frame));
    const [ack] = await once(this.changes, envelope_id, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return ack;
  }

  private async overHttp(url: string, { type, payload, retryAttempt }: Delivery) {
    const json = JSON.stringify(payload);
    const form = type === "interactive" ? { payload: json } : (payload as Record<string, string>);
    const body = type === "events_api" ? json : new URLSearchParams(form).toString();
    const headers = {
      ...signed(body),
      ...(retryAttempt ? { "x-slack-retry-num": String(retryAttempt) } : {}),
      "content-type": type === "events_api" ? "application/json" : "application/x-www-form-urlencoded",
    };
    const response = await fetch(url, { method: "POST", headers, body });
    if (!response.ok) throw new Error(`The bot answered HTTP ${response.status}`);
    return JSON.parse((await response.text()) || "{}");
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url ?? "";
    const token = request.headers.authorization?.replace("Bearer ", "");
    if (path.startsWith("/files/")) return this.serveFile(path, token, response);
    if (path.startsWith("/upload/")) return this.takeUpload(path.slice("/upload/".length), request, response);

    const isApi = path.startsWith("/api/");
    const call: Call = {
      method: isApi ? path.slice("/api/".length) : "response_url",
      args: await argumentsOf(request),
    };
    this.calls.push(call);
    const fault = this.fault?.(call);
    let answer: object = { ok: true };
    try {
      if (!fault || ("stored" in fault && fault.stored)) {
        answer = { ok: true, ...(isApi ? this.callApi(call, token) : this.respond(path, call.args)) };
      }
      if (fault?.type === "refuse") throw new Refusal(fault.error);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      call.error = error.message;
      answer = { ok: false, error: error.code };
    }
    this.changes.emit("change");

    if (fault?.type === "hang") this.hanging.push(response);
    else if (fault?.type === "cut") response.destroy();
    else if (fault?.type === "rate-limit")
      response.writeHead(429, { "retry-after": fault.retryAfter ?? 1 }).end();
    else if (fault?.type === "server-error") response.writeHead(fault.status ?? 503).end("upstream error");
    else {
      const headers = { "content-type": "application/json", "x-oauth-scopes": [...this.scopes].join(",") };
      response.writeHead(call.error && !isApi ? 404 : 200, headers).end(JSON.stringify(answer));
    }
  }

  private callApi({ method, args }: Call, token: string | undefined): object {
    const opensSocket = method === "apps.connections.open";
    if (token !== BOT_TOKEN && token !== APP_TOKEN) throw new Refusal(token ? "invalid_auth" : "not_authed");
    if (opensSocket !== (token === APP_TOKEN)) throw new Refusal("not_allowed_token_type");
    if (opensSocket ? this.appTokenRevoked : this.botTokenRevoked) throw new Refusal("token_revoked");
    if (opensSocket) return { url: `${this.origin.replace("http", "ws")}/link` };
    const run = this.methods[method];
    if (!run) throw new Refusal("unknown_method");
    return run(args);
  }

  private respond(path: string, args: Args): object {
    const target = this.targets.get(path);
    if (!target || ++target.uses > RESPONSE_URL_USES) throw new Refusal("used_url");
    // The answer to a button takes the place of its message unless it says otherwise.
    if (target.original && (args.delete_original || args.replace_original !== false))
      target.original.deleted = true;
    if (args.delete_original) return {};
    // Only a public response can name a thread.
    target.messages.push(
      args.response_type === "in_channel"
        ? this.store(target.channel, args)
        : this.store(target.channel, { ...args, thread_ts: undefined }, target.user),
    );
    return {};
  }

  private async takeUpload(id: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const headers = { "content-type": request.headers["content-type"] ?? "" };
    const body = new Response(await buffer(request), { headers });
    const part = headers["content-type"].includes("multipart")
      ? ((await body.formData()).get("body") as Blob)
      : body;
    Object.assign(this.uploads.get(id) ?? {}, { content: Buffer.from(await part.arrayBuffer()).toString() });
    response.end("OK");
  }

  private serveFile(path: string, token: string | undefined, response: ServerResponse): void {
    const send = this.files.get(path);
    if (token !== BOT_TOKEN || !this.scopes.has("files:read")) {
      response.writeHead(200, { "content-type": "text/html" }).end("<html>Sign in</html>");
    } else if (send) {
      this.scopesUsed.add("files:read");
      send(response);
    } else response.writeHead(404).end();
  }
}

/** The headers with which Slack signs a request. */
export function signed(body: string, secret = SIGNING_SECRET, at = Date.now()) {
  const timestamp = String(Math.floor(at / 1000));
  const digest = createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex");
  return { "x-slack-request-timestamp": timestamp, "x-slack-signature": `v0=${digest}` };
}

async function argumentsOf(request: IncomingMessage): Promise<Args> {
  const body = await readBody(request);
  if (request.headers["content-type"]?.includes("json")) return JSON.parse(body);
  const structured = ["blocks", "metadata", "view"];
  return Object.fromEntries(
    [...new URLSearchParams(body)].map(([key, value]) => [
      key,
      structured.includes(key) ? JSON.parse(value) : value,
    ]),
  );
}
