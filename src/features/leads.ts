import { code, joined, paragraph, plainText, sentence } from "../reply/reply.js";
import type { Answerer, Lead } from "./feature.js";

/** A lead of one sentence, with no notes under it. */
export const saying = (text: string): Lead => ({ blocks: [paragraph(sentence(text))], isComplete: true });

/** Answers as a command does. The command must change nothing. */
export function asCommand(command: string): Answerer {
  return async ({ channel }) => {
    const reply = await channel?.run?.(command);
    return reply && { ...reply, isComplete: true };
  };
}

/** Ordinary words can be misread, so a change that they ask for waits for a button that shows its commands. */
export function offer(question: string, commands: readonly string[]): Lead {
  const command = commands.join("\n");
  return {
    summary: plainText(sentence(question)),
    blocks: [
      paragraph(
        sentence(question),
        " That runs ",
        joined(commands.map(code), " and "),
        ". Nothing has changed yet.",
      ),
      { type: "actions", actions: [{ label: `Run: ${commands.join("; ")}`, command, confirms: true }] },
    ],
    offer: command,
    isComplete: true,
  };
}
