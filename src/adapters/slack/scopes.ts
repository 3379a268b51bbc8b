/** The bot scopes in manifest.yml, and what each is for. */
export const NEEDED_SCOPES = {
  "app_mentions:read": "hear mentions",
  "channels:read": "see who is in a public channel",
  "chat:write": "post answers, digests and alerts",
  commands: "offer /k8s and the message shortcut",
  "files:read": "read a manifest that is sent to it",
  "groups:read": "see who is in a private channel that it has joined",
  "im:history": "hear direct messages",
  "im:write": "find its direct message with a person",
  "users:read": "read a person's time zone",
};

const twice = (where: string) => `in ${where}, a post that Slack did not confirm may appear twice`;

/** What happens without each. An app made from an earlier manifest has none of them. */
export const OPTIONAL_SCOPES = {
  "mpim:read": "`subscribe` may not notice a group message in which sigwatch cannot post",
  "files:write": "`plan csv` cannot upload its file",
  "channels:history": twice("public channels"),
  "groups:history": twice("private channels"),
  "mpim:history": twice("group messages"),
};
