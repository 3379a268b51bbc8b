import { paragraph, plainText, type Reply, sentence } from "../../reply/reply.js";

/** Tells a channel what one of its members did. */
export function announcementBy(user: string, deed: string): Reply {
  return {
    summary: `A member ${plainText(sentence(deed))}`,
    blocks: [paragraph({ text: user, mention: { type: "user", id: user } }, " ", sentence(deed))],
  };
}
