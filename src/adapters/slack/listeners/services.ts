import type { webApi } from "@slack/bolt";
import type { Chat } from "../../../features/chat.js";
import type { Directory } from "../directory.js";
import type { Upload } from "../files.js";
import type { Replies } from "../replies.js";

/** What every listener is given. */
export interface Services {
  chat: Chat;
  client: webApi.WebClient;
  directory: Directory;
  replies: Replies;
  readFile(upload: Upload): Promise<Uint8Array>;
  botUserId: string;
}
