import { alertsReply } from "../../src/notifications/alert/layout.js";
import { draftAlerts } from "../../src/notifications/alert/reply.js";

/** The first message of an alert on one change. */
export function alertOn(catalog, change, clusters) {
  const mentions = [{ change, notes: change.notes }];
  return alertsReply(draftAlerts(catalog, { mentions, cves: [], unlabelled: [], clusters })).blocks;
}
