import type { Facts } from "../../model/facts.js";
import { newestOf } from "../../model/versions.js";
import { type ApiRow, apiEvents } from "./tables/api-events.js";
import { type GateSpec, gateEvents } from "./tables/gate-events.js";

/** Its tables, which are events since. */
interface Tables {
  apiRows?: ApiRow[];
  featureGates?: { name: string; url: string; stages: (Omit<GateSpec, "stage"> & { stage: string })[] }[];
}

/** Format 1 kept no documents, so the facts that it stored serve until a sync has fetched them again. */
export function upgradeFacts(stored: Partial<Facts> & Tables): Partial<Facts> {
  const { apiRows = [], featureGates = [], ...facts } = stored;
  const knownThrough = newestOf(featureGates.flatMap(({ stages }) => stages.map(({ version }) => version)));
  const gates = featureGates.flatMap(({ name, url, stages }) =>
    gateEvents(
      name,
      stages.map((spec) => ({ ...spec, stage: spec.stage.replace("GA", "stable") }) as GateSpec),
      { source: { type: "code", url }, knownThrough },
    ),
  );
  return { ...facts, events: [...apiEvents(apiRows), ...gates] };
}
