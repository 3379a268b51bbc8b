import { DateTime } from "luxon";
import type { Schedule } from "../model/subscription.js";

/** The first time after `after` at which the local clock shows the schedule's time; in a spring gap, an hour later. */
export function nextDue({ period, time, zone, weekday }: Schedule, after: number): number {
  const today = DateTime.fromMillis(after, { zone }).setZone("utc", { keepLocalTime: true });
  for (let days = 0; ; days++) {
    const day = today.plus({ days });
    // Luxon resolves a repeated hour by today's offset; the earlier of the two is the same whenever it is asked.
    const [due] = DateTime.fromISO(`${day.toISODate()}T${time}`, { zone })
      .getPossibleOffsets()
      .map(Number)
      .sort();
    if (due === undefined || Number.isNaN(due)) throw new RangeError(`No such local time: ${time} ${zone}`);
    if (due > after && (period === "daily" || day.weekday === weekday)) return due;
  }
}
