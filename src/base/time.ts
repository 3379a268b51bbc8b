/* In milliseconds. */

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** `YYYY-MM-DD`, in UTC. */
export const isoDay = (time: number) => new Date(time).toISOString().slice(0, 10);
