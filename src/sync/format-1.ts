import type { Facts } from "../model/facts.js";

/** Format 1 kept no documents, so the facts that it stored serve until a sync has fetched them again. */
export function upgradeFacts(stored: Partial<Facts>): Partial<Facts> {
  return stored;
}
