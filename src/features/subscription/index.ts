import { bare } from "../commands.js";
import type { Feature } from "../feature.js";
import { subscribeCommand, unsubscribeCommand } from "./command.js";
import { subscriptionsCommand } from "./list.js";

export const subscription: Feature = {
  commands: {
    subscribe: subscribeCommand,
    unsubscribe: unsubscribeCommand,
    subscriptions: bare(subscriptionsCommand),
    subscription: bare(subscriptionsCommand),
  },
};
