import { setImmediate } from "node:timers/promises";
import { stringify } from "csv-stringify/sync";
import { isBlocker } from "../../assessment/finding.js";
import { groupBy } from "../../base/collections.js";
import { isoDay } from "../../base/time.js";
import type { ClusterState, Fleet } from "../../fleet/fleet.js";
import type { Tracked } from "../../fleet/progress.js";
import { coveredBy } from "../../fleet/teams.js";
import { whyUnknown } from "../../fleet/wording.js";
import type { DatedUse } from "../../model/plan.js";
import { plainText } from "../../reply/reply.js";

const COLUMNS = [
  ...["cluster", "version", "target", "team", "namespace", "kind", "name", "state", "count"],
  ...["type", "subject", "breaks_in", "finding", "source", "writer", "file", "changed_on", "inventory_taken"],
];

/** A spreadsheet would read `1.30` as the number 1.3. */
const asText = (version: string) => `v${version}`;

/** A row for each listed place, and one that counts the rest. */
function placeRows(places: readonly DatedUse[], count: number, shared: object) {
  const rows = places.map(({ object, writer, file, at }) => ({
    kind: object?.kind,
    name: object?.name,
    writer,
    file,
    count: 1,
    changed_on: at && isoDay(at),
  }));
  return [...rows, ...(count > rows.length ? [{ count: count - rows.length }] : [])].map((row) => ({
    ...shared,
    ...row,
  }));
}

function subjectRows({ subject, type, findings, fixed, fixedPlaces }: Tracked) {
  return [
    ...findings.flatMap((finding) =>
      placeRows(finding.places, finding.count, {
        type,
        subject,
        state: isBlocker(finding) ? "open" : "at risk",
        breaks_in: isBlocker(finding) ? asText(finding.since) : undefined,
        finding: plainText(finding.sentence),
        source: finding.source,
      }),
    ),
    ...placeRows(fixedPlaces, fixed, { type, subject, state: "fixed" }),
  ];
}

async function clusterRows(state: ClusterState, teamOf: (namespace: string) => string, now: number) {
  const { cluster, target, inventory, unknown, namespaces } = state;
  const shared = {
    cluster: cluster.name,
    version: asText(cluster.version),
    target: asText(target),
    inventory_taken: inventory && new Date(inventory.takenAt).toISOString(),
  };
  const progress = await state.progress(namespaces.map(({ namespace }) => namespace));
  const rows = progress
    .sort((a, b) => a.namespace.localeCompare(b.namespace))
    .flatMap(({ namespace, subjects }) => {
      const team = teamOf(namespace);
      return subjects.flatMap(subjectRows).map((row) => ({ ...shared, team, namespace, ...row }));
    });
  // A cluster with no rows would read as ready.
  return unknown ? [{ ...shared, state: "not known", finding: whyUnknown(state, now) }, ...rows] : rows;
}

/** Every open, fixed and at-risk finding. A cell that a spreadsheet would run as a formula starts with an apostrophe. */
export async function findingsCsv(fleets: readonly Fleet[], now: number): Promise<string> {
  const options = {
    columns: COLUMNS,
    escape_formulas: true,
    record_delimiter: "windows",
    quoted_string: true,
  } as const;
  const parts = [stringify([], { ...options, header: true, bom: true })];
  for (const { clusters, shares } of fleets) {
    const teams = [...groupBy(shares, ({ team }) => team).values()].map((own) => ({
      name: `#${own[0].teamName ?? own[0].team}`,
      covers: coveredBy(own),
    }));
    for (const state of clusters) {
      await setImmediate();
      const teamOf = (namespace: string) =>
        teams.flatMap(({ name, covers }) => (covers(state.cluster, namespace) ? name : [])).join(" ");
      parts.push(stringify(await clusterRows(state, teamOf, now), options));
    }
  }
  return parts.join("");
}
