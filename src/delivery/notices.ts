import { bold, channelMention, footnote, paragraph, type Reply, sentence } from "../reply/reply.js";

export function pausedNotice(channel: string, reason: string): Reply {
  return {
    summary: "sigwatch has paused a subscription of yours, because it cannot post in its channel.",
    blocks: [
      paragraph(bold("Your subscription in "), channelMention(channel), bold(" is paused.")),
      paragraph(sentence(reason)),
      footnote("Nothing is lost: what is waiting will be posted once sigwatch can post there again."),
    ],
  };
}

const REFUSED = "Part of a message could not be posted.";

/** Undefined for such a notice itself, or one refusal could lead to another for ever. */
export function refusedNotice({ summary }: Reply): Reply | undefined {
  if (summary === REFUSED) return undefined;
  return {
    summary: REFUSED,
    blocks: [
      paragraph(`${REFUSED} It was about this: ${summary.slice(0, 300)}`),
      footnote(sentence("`digest VERSION` and `deprecations VERSION` show the same content.")),
    ],
  };
}
