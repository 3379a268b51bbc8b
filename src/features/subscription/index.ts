import { bare } from "../commands.js";
import type { Feature } from "../feature.js";
import { ofFeatures, subscribeCommand, unsubscribeCommand } from "./command.js";
import { subscriptionsCommand } from "./list.js";

export const subscription: Feature = {
  commands: {
    subscribe: subscribeCommand,
    unsubscribe: unsubscribeCommand,
    follow: ofFeatures(subscribeCommand),
    unfollow: ofFeatures(unsubscribeCommand),
    subscriptions: bare(subscriptionsCommand),
    subscription: bare(subscriptionsCommand),
  },
};
