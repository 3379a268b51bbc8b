import { paragraph, plainText, type Reply, sentence, userMention } from "../../reply/reply.js";

/** Tells a channel what one of its members did. */
export function announcementBy(user: string, deed: string): Reply {
  return {
    summary: `A member ${plainText(sentence(deed))}`,
    blocks: [paragraph(userMention(user), " ", sentence(deed))],
  };
}
