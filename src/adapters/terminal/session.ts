import { clearLine, createInterface, cursorTo, type Interface } from "node:readline";
import type { Sender } from "../../delivery/sender.js";
import type { Chat } from "../../features/chat.js";
import { printable } from "../../reply/printable.js";
import { type Action, footnote, type Reply } from "../../reply/reply.js";
import { typedFor } from "./layout.js";
import { renderText, textOptionsFor } from "./render.js";

export interface TerminalOptions {
  /** Shown above everything that the bot says. */
  label?: string;
}

const PLACE = { workspace: "terminal", channel: "terminal" };
const HISTORY_LINES = 500;
const FENCE = "```";

/** The bot in a terminal, which stands for one channel with one person in it. */
export class Terminal {
  private lines?: Interface;
  /** Those of the last reply. */
  private buttons: Action[] = [];

  /** What is said after a digest or an alert is said under it. */
  private lastPost?: string;

  readonly sender: Sender<Reply> = {
    workspace: PLACE.workspace,
    paceMs: 0,
    render: (reply) => [reply],
    post: async (reply, { id }) => {
      this.interject(reply);
      if (reply.listed?.length) this.lastPost = id;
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
    const pressed = this.buttons.find((button) => typedFor(button) === text.trim().toLowerCase());
    const request = {
      place: PLACE,
      user: "you",
      conversation: this.lastPost ?? PLACE.channel,
      under: this.lastPost,
      zone,
    };
    const response = await chat.respond({ ...request, text: pressed?.command ?? text });
    this.buttons = response.blocks.flatMap((block) => (block.type === "actions" ? block.actions : []));
    this.print(response);
    if (response.file) console.log(response.file.content.split(/\r?\n/).map(printable).join("\n"));
  }

  /** Answers a line at a time until input ends. A code fence makes one message of several lines. */
  async converse(chat: Chat): Promise<void> {
    const interactive = process.stdin.isTTY && process.stdout.isTTY;
    const lines = createInterface({
      input: process.stdin,
      output: interactive ? process.stdout : undefined,
      prompt: "k8s> ",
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
