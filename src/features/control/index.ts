import type { Feature } from "../feature.js";
import { asCommand } from "../leads.js";
import { offerClusters, offerToForget } from "./clusters.js";
import { offerSubscriptions } from "./subscriptions.js";

/** The commands that set a channel up, asked for in ordinary words. */
export const control: Feature = {
  answers: {
    subscribe: offerSubscriptions,
    unsubscribe: offerSubscriptions,
    subscriptions: asCommand("subscriptions"),
    "set-cluster": offerClusters,
    "forget-cluster": offerToForget,
    clusters: asCommand("clusters"),
    status: asCommand("status"),
  },
};
