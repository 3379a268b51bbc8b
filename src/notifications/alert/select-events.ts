import type { Event } from "../../model/event.js";
import { subjectKey } from "../../model/subject.js";
import { allowsMinor } from "../../model/subscription.js";
import { isPrerelease } from "../../model/versions.js";
import { dedupKeyOf } from "../../store/sent.js";
import { type ActiveInterest, openReleases, type Selector } from "../select.js";
import { sigsOfEvent } from "./events.js";
import { alertItems, unannouncedIn } from "./items.js";
import { NOTABLE, weightOf } from "./rank.js";

/** Stands among a release's sent events once a channel's alert has taken them into account, even if there were none. */
const CONSIDERED = "considered";

function unsentIn(selector: Selector, subscription: ActiveInterest, release: string): readonly Event[] {
  const { catalog } = selector;
  const { sig } = subscription;
  const key = dedupKeyOf("events", catalog.project.name, release);
  const isFresh = selector.fresh([subscription]).includes(release);
  if (!isFresh && !selector.has(key, CONSIDERED)) return [];
  const unsent = unannouncedIn(catalog, release).filter(
    (event) =>
      !selector.has(key, subjectKey(event.subject)) && (!sig || sigsOfEvent(catalog, event).includes(sig)),
  );
  const sent = isFresh
    ? unsent
    : alertItems(catalog, [], unsent).flatMap((item) =>
        weightOf(catalog, item) >= NOTABLE ? item.events : [],
      );
  for (const item of [CONSIDERED, ...sent.map(({ subject }) => subjectKey(subject))])
    selector.record(key, item);
  return sent;
}

/** What only the tables tell. They lag the notes, so what they add to a recent release is sent then, if it is worth a post. */
export const selectEvents = (selector: Selector, subscriptions: readonly ActiveInterest[]): Event[] =>
  subscriptions.flatMap((subscription) =>
    openReleases(selector.catalog, subscription, selector.now)
      .filter((release) => !isPrerelease(release) && allowsMinor(subscription.minors, release))
      .flatMap((release) => unsentIn(selector, subscription, release)),
  );
