# Create the app at https://api.slack.com/apps: Create New App, From a manifest, and paste this file.
# docs/slack.md has the steps, and the changes for HTTP mode.
display_information:
  name: sigwatch
  description: Answers from the Kubernetes release notes, SIG digests and deprecation alerts
  background_color: "#1f4fa8"

features:
  bot_user:
    display_name: sigwatch
    always_online: true
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /k8s
      description: Ask the Kubernetes release notes, or subscribe to them
      usage_hint: when was dockershim removed? | subscribe | help
      should_escape: true
  shortcuts:
    - name: Look up in release notes
      type: message
      callback_id: look_up
      description: Find the changes behind this message

oauth_config:
  scopes:
    bot:
      - app_mentions:read # hear mentions
      - channels:read # see who is in a public channel
      - chat:write # post answers, digests and alerts
      - commands # offer /k8s and the message shortcut
      - files:read # read a manifest that is sent to it
      - groups:read # see who is in a private channel that it has joined
      - im:history # hear direct messages
      - im:write # find its direct message with a person
      - users:read # read a person's time zone
      - mpim:read # see whether it can post in a group message
      - files:write # upload the file of `plan csv`
      # Optional. When Slack does not confirm a post, these let sigwatch look for it before posting
      # again. Without them nothing is lost, but such a post may appear twice.
      # - channels:history
      # - groups:history
      # - mpim:history

settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - member_joined_channel
      - message.im
  org_deploy_enabled: false
  token_rotation_enabled: false
