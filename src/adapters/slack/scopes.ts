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

/** With these, a post whose outcome is unknown is looked up before it is sent again. */
export const HISTORY_SCOPES = {
  "channels:history": "public channels",
  "groups:history": "private channels",
};
