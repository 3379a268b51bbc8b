import { Info } from "luxon";
import type { Catalog } from "../../model/catalog.js";
import { kindNoun } from "../../model/kinds.js";
import { sigTitle } from "../../model/sigs.js";
import type { Interest, Schedule } from "../../model/subscription.js";
import { list, paragraph, type Reply, rich, type Span } from "../../reply/reply.js";

const ALERTS = {
  deprecations: "deprecations and removals",
  security: "security alerts",
  regressions: "regression fixes",
};

function when({ period, time, zone, weekday }: Schedule): string {
  const day = period === "weekly" ? ` on ${Info.weekdays("long", { locale: "en" })[weekday - 1]}s` : "";
  return `${period}${day} at ${time} ${zone}`;
}

/** `SIG Node digests`, `Kubernetes security alerts`. */
export function interestName(catalog: Catalog, { topic, sig }: Pick<Interest, "topic" | "sig">): string {
  const { title, groupNoun, groupPrefix } = catalog.project;
  const subject = sig === undefined ? title : `${groupPrefix ? "" : `${title} `}${sigTitle(catalog, sig)}`;
  if (topic === "digest")
    return sig === undefined ? `${title} digests for all ${groupNoun}s` : `${subject} digests`;
  return `${subject} ${ALERTS[topic]}`;
}

/** `SIG Node digests, daily at 09:00 Europe/Berlin; only 1.33+`. */
export function describeInterest(catalog: Catalog, interest: Interest): string {
  const { topic, schedule, kinds, minors, prereleases, mine } = interest;
  const timing = schedule ? when(schedule) : topic === "digest" ? "as releases appear" : "as soon as found";
  return [
    `${interestName(catalog, interest)}, ${timing}`,
    kinds.length > 0 && `only ${kinds.map((kind) => kindNoun([kind]).many).join(", ")}`,
    minors.length > 0 && `only ${minors.join(", ")}`,
    mine && "only what this channel's clusters use",
    topic === "regressions" &&
      minors.length === 0 &&
      catalog.project.runsOnClusters &&
      "for the minors that this channel runs",
    prereleases && "with pre-releases",
  ]
    .filter(Boolean)
    .join("; ");
}

export function announcementOf(user: string, deed: string, what: readonly string[]): Reply | undefined {
  if (what.length === 0) return undefined;
  const person: Span = { text: user, mention: { type: "user", id: user } };
  return {
    summary: `Someone ${deed} ${what.join(" · ")}.`,
    blocks:
      what.length === 1
        ? [paragraph(person, ` ${deed} ${what[0]}.`)]
        : [paragraph(person, ` ${deed}:`), list(what.map((text) => rich(text)))],
  };
}
