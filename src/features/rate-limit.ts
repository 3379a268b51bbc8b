import { InputError } from "../base/errors.js";
import { MINUTE } from "../base/time.js";

const WINDOW_MS = MINUTE;

/** Throws when a person has had their commands for the minute. Each process counts for itself. */
export function rateLimit(perMinute: number): (user: string, now: number) => void {
  const recent = new Map<string, number[]>();
  return (user, now) => {
    const times = (recent.get(user) ?? []).filter((time) => time > now - WINDOW_MS);
    if (times.length >= perMinute) {
      const seconds = Math.ceil(((times[0] ?? now) + WINDOW_MS - now) / 1000);
      throw new InputError(
        `That is more than the limit of ${perMinute} commands a minute. Try again in ${seconds} s.`,
      );
    }
    recent.set(user, [...times, now]);
  };
}
