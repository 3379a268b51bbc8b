import type { Server } from "node:http";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import { serveHttp } from "../../server/http.js";
import { createLogger } from "../../server/log.js";
import type { BotCalls, ReceiverCalls, ReceiverSettings } from "./receiver-thread.js";
import { createReceiver } from "./receivers.js";

const { slack, port, logLevel }: ReceiverSettings = workerData;
const parent = parentPort as MessagePort;
const receiver = createReceiver(slack, createLogger(logLevel), (event) => void bot.handle.asEvent(event));
let server: Server | undefined;

const bot = createBirpc<BotCalls, ReceiverCalls>(
  {
    async serve() {
      if (port === undefined) return;
      server = await serveHttp(port, (path) => bot.page(path, receiver.problem()), receiver.requestListener);
    },
    open: () => receiver.open(),
    async close() {
      server?.close();
      await receiver.close();
    },
  },
  {
    post: (data) => parent.postMessage(data),
    on: (listener) => void parent.on("message", listener),
    timeout: -1,
  },
);
