import { expect, it } from "vitest";
import { nextDue } from "../../../src/notifications/schedule.js";

it.each([
  ["later today", "daily", "09:00", "Europe/Berlin", "2026-01-10T07:59:00Z", "2026-01-10T08:00:00Z"],
  [
    "tomorrow once today's has passed",
    "daily",
    "09:00",
    "Europe/Berlin",
    "2026-01-10T08:00:00Z",
    "2026-01-11T08:00:00Z",
  ],
  ["in the spring gap", "daily", "02:30", "Europe/Berlin", "2026-03-28T01:30:00Z", "2026-03-29T01:30:00Z"],
  ["after the spring gap", "daily", "02:30", "Europe/Berlin", "2026-03-29T01:30:00Z", "2026-03-30T00:30:00Z"],
  [
    "in the repeated autumn hour",
    "daily",
    "02:30",
    "Europe/Berlin",
    "2026-10-24T00:30:00Z",
    "2026-10-25T00:30:00Z",
  ],
  [
    "only once in that hour",
    "daily",
    "02:30",
    "Europe/Berlin",
    "2026-10-25T00:30:00Z",
    "2026-10-26T01:30:00Z",
  ],
  [
    "on Monday across a change",
    "weekly",
    "09:00",
    "America/New_York",
    "2026-03-02T14:00:00Z",
    "2026-03-09T13:00:00Z",
  ],
  [
    "on a Monday that is Sunday in UTC",
    "weekly",
    "08:00",
    "Pacific/Auckland",
    "2026-06-03T00:00:00Z",
    "2026-06-07T20:00:00Z",
  ],
])("is due %s", (_, period, time, zone, after, due) => {
  expect(new Date(nextDue({ period, time, zone, weekday: 1 }, Date.parse(after)))).toEqual(new Date(due));
});
