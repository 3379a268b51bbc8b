import type { Topic } from "../model/subscription.js";
import { has, type Term, valuesOf } from "./terms.js";

export interface Target {
  topic: Topic;
  sig?: string;
  feature?: string;
}

const ALERT_TOPICS = ["deprecations", "security"] as const;

/**
 * What the terms subscribe to. SIGs narrow `deprecations` when they stand right beside it (`deprecations node,
 * apps`); set apart (`node, apps and deprecations`) they get digests, and the alerts cover every SIG.
 */
export function targetsOf(terms: readonly Term[]): Target[] {
  const sigs = valuesOf(terms, "sig");
  const named = valuesOf(terms, "topic");
  const topics = named.length === 0 && valuesOf(terms, "form").includes("alerts") ? ALERT_TOPICS : named;
  const isAlerts = (term: Term | undefined) =>
    term?.type === "topic" || (term?.type === "form" && term.value === "alerts");
  const besideAlerts = (type: Term["type"], counts = isAlerts) =>
    terms.some((term, at) => term.type === type && (counts(terms[at - 1]) || counts(terms[at + 1])));

  // CVEs have no SIG, so `security` is never narrowed.
  const narrowed =
    topics.includes("deprecations") &&
    besideAlerts("sig", (term) => isAlerts(term) && (term as { value: string }).value !== "security");
  const alerts = topics.flatMap((topic): Target[] =>
    topic === "deprecations" && narrowed ? sigs.map((sig) => ({ topic, sig })) : [{ topic }],
  );

  // In `all deprecations` and `all node` the word is no subscription of its own.
  const wantsAll =
    has(terms, "all") &&
    !besideAlerts("all") &&
    !terms.some((term, at) => term.type === "all" && terms[at + 1]?.type === "sig");
  if (wantsAll || (sigs.length === 0 && valuesOf(terms, "form").includes("digests")))
    return [{ topic: "digest" }, ...alerts];
  const digests = (narrowed ? [] : sigs).map((sig): Target => ({ topic: "digest", sig }));
  // With a digest the word is one of its kinds, as in `node, regressions`.
  if (digests.length === 0 && valuesOf(terms, "kind").includes("regression"))
    alerts.push({ topic: "regressions" });
  return [...digests, ...alerts];
}
