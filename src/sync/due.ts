import type { DocumentState } from "../store/documents.js";
import { BUILD } from "./hash.js";

const HOUR = 60 * 60_000;
const INTERVALS = {
  tick: 0,
  hourly: HOUR,
  daily: 24 * HOUR,
  weekly: 7 * 24 * HOUR,
  once: Number.POSITIVE_INFINITY,
};

/** A tick can come a little before the hour is full, and should not then wait for the next one. */
const SLACK_MS = 60_000;

/** Whether a scheduled sync asks for this document. Few are due at a tick, to stay within GitHub's limits. */
export function isDue(state: DocumentState, now: number): boolean {
  if (state.tried_at === null) return true;
  if (state.error === null && state.reader !== BUILD) return true;
  const afterFailure = state.role === "notes" && state.failures < 3 ? 0 : HOUR;
  const interval = Math.min(
    INTERVALS[state.refresh],
    state.error === null ? Number.POSITIVE_INFINITY : afterFailure,
  );
  return now - state.tried_at >= interval - SLACK_MS;
}
