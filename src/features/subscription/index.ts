import { bare } from "../commands.js";
import type { Feature } from "../feature.js";
import { subscribeCommand, subscriptionsCommand, unsubscribeCommand } from "./command.js";

export const subscription: Feature = {
  commands: {
    subscribe: subscribeCommand,
    unsubscribe: unsubscribeCommand,
    subscriptions: bare(subscriptionsCommand),
    subscription: bare(subscriptionsCommand),
  },
};
