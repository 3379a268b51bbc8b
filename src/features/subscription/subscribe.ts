import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { forgetIfUnwanted, resume } from "../../delivery/pause.js";
import type { ChannelRef } from "../../delivery/sender.js";
import type { Filter, Interest, Subscription } from "../../model/subscription.js";
import { nextDue } from "../../notifications/schedule.js";
import { lastNewsId } from "../../store/news.js";
import type { Store } from "../../store/store.js";
import { addSubscription, deleteSubscriptions, subscriptionsIn } from "../../store/subscriptions.js";

export interface SubscribeRequest {
  place: ChannelRef;
  user: string;
  now: number;
  interests: readonly Interest[];
  /** The id of a subscription that these take the place of. */
  replacing?: string;
}

const optionsOf = (it: Interest) => [it.kinds, it.minors, it.prereleases, it.mine, it.schedule];

function isWider(next: Filter, old: Filter): boolean {
  const adds = (list: "kinds" | "minors") =>
    old[list].length > 0 &&
    (next[list].length === 0 || next[list].some((value) => !old[list].includes(value)));
  return (
    adds("kinds") ||
    adds("minors") ||
    (next.prereleases && !old.prereleases) ||
    Boolean(old.mine && !next.mine)
  );
}

/** Stores the interests and returns those that changed anything. One for the same SIG, feature or topic replaces the old. */
export function subscribe(
  store: Store,
  { place, user, now, interests, replacing }: SubscribeRequest,
): Promise<Interest[]> {
  return store.exclusively(async (db) => {
    const existing = await subscriptionsIn(db, place.workspace, place.channel);
    const lastNews = await lastNewsId(db);
    const sameAs = (interest: Interest) =>
      existing.find(
        ({ project, topic, sig, feature }) =>
          project === interest.project &&
          topic === interest.topic &&
          sig === interest.sig &&
          feature === interest.feature,
      );
    const replaced = existing.find(({ id }) => id === replacing);
    if (replaced && !interests.some((interest) => sameAs(interest) === replaced))
      await deleteSubscriptions(db, [replaced.id]);

    const changed: Interest[] = [];
    for (const interest of interests) {
      const old = sameAs(interest);
      if (old && isDeepStrictEqual(optionsOf(old), optionsOf(interest))) continue;
      if (old) await deleteSubscriptions(db, [old.id]);
      // A changed subscription keeps its place in the news, but a wider filter does not reach back.
      const plannedNews = old?.plannedNews ?? lastNews;
      const sinceNews = old && !isWider(interest, old) ? old.sinceNews : plannedNews;
      const dueAt = interest.schedule && nextDue(interest.schedule, now);
      await addSubscription(db, {
        ...interest,
        ...place,
        id: old?.id ?? randomUUID(),
        createdBy: user,
        sinceNews,
        plannedNews,
        dueAt,
      });
      changed.push(interest);
    }
    await resume(db, place, now);
    return changed;
  });
}

/** Removes the channel's subscriptions that match, and returns them. */
export function unsubscribe(
  store: Store,
  place: ChannelRef,
  matches: (subscription: Subscription) => boolean,
): Promise<Subscription[]> {
  return store.exclusively(async (db) => {
    const removed = (await subscriptionsIn(db, place.workspace, place.channel)).filter(matches);
    await deleteSubscriptions(
      db,
      removed.map(({ id }) => id),
    );
    await forgetIfUnwanted(db, place);
    return removed;
  });
}
