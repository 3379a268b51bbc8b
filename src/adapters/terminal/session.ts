import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { clearLine, createInterface, cursorTo, type Interface } from "node:readline";
import type { Sender } from "../../delivery/sender.js";
import type { Chat } from "../../features/chat.js";
import { footnote, type Reply } from "../../reply/reply.js";
import { renderText, textOptionsFor } from "./render.js";

export interface TerminalOptions {
  /** Shown above everything that the bot says. */
  label?: string;
  /** Where typed lines are kept between runs. */
  historyFile?: string;
}

const PLACE = { workspace: "terminal", channel: "terminal" };
const HISTORY_LINES = 500;
const FENCE = "```";

/** The bot in a terminal, which stands for one channel with one person in it. */
export class Terminal {
  private lines?: Interface;

  readonly sender: Sender<Reply> = {
    workspace: PLACE.workspace,
    paceMs: 0,
    render: (reply) => [reply],
    post: async (reply, { id }) => {
      this.interject(reply);
      return id;
    },
    find: async () => undefined,
  };

  constructor(private readonly options: TerminalOptions = {}) {}

  print(reply: Reply): void {
    const { label } = this.options;
    const labelled = label ? { ...reply, blocks: [footnote(label), ...reply.blocks] } : reply;
    console.log(`${renderText(labelled, textOptionsFor(process.stdout))}\n`);
  }

  async respond(chat: Chat, text: string): Promise<void> {
    const zone = async () => Intl.DateTimeFormat().resolvedOptions().timeZone;
    this.print(await chat.respond({ text, place: PLACE, user: "you", conversation: PLACE.channel, zone }));
  }

  /** Answers a line at a time until input ends. A code fence makes one message of several lines. */
  async converse(chat: Chat): Promise<void> {
    const interactive = process.stdin.isTTY && process.stdout.isTTY;
    const historyFile = interactive ? this.options.historyFile : undefined;
    const history =
      historyFile && existsSync(historyFile)
        ? readFileSync(historyFile, "utf8").trimEnd().split("\n").slice(-HISTORY_LINES).reverse()
        : [];
    const lines = createInterface({
      input: process.stdin,
      output: interactive ? process.stdout : undefined,
      prompt: "k8s> ",
      history,
      historySize: HISTORY_LINES,
      crlfDelay: Number.POSITIVE_INFINITY,
    });
    this.lines = interactive ? lines : undefined;
    lines.on("close", () => {
      this.lines = undefined;
    });

    let message: string[] = [];
    let inFence = false;
    this.lines?.prompt();
    for await (const line of lines) {
      message.push(line);
      inFence = inFence !== (line.split(FENCE).length % 2 === 0);
      if (inFence) continue;
      const text = message.join("\n");
      if (/^(exit|quit)$/i.test(text.trim())) return lines.close();
      // Manifests may hold secrets, so nothing that could be a line of one is kept.
      if (historyFile && message.length === 1 && text.trim() && !/^\s|^check\b|:(\s|$)|["{]/i.test(text))
        appendFileSync(historyFile, `${text}\n`, { mode: 0o600 });
      message = [];
      if (text.trim()) await this.respond(chat, text);
      this.lines?.prompt();
    }
    if (message.length > 0) await this.respond(chat, message.join("\n"));
  }

  /** Prints above what is being typed. */
  private interject(reply: Reply): void {
    if (this.lines) {
      clearLine(process.stdout, 0);
      cursorTo(process.stdout, 0);
    }
    this.print(reply);
    this.lines?.prompt(true);
  }
}
