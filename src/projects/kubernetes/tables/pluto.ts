import { z } from "zod";
import { type ApiRow, apiEvents } from "../../../derive/api-events.js";
import { minorSchema, parseYaml, tableDocument } from "./table.js";

const optionalMinor = z.preprocess((value) => value || undefined, minorSchema.optional());

const tableSchema = z.object({
  "deprecated-versions": z
    .array(
      z.object({
        version: z.string(),
        kind: z.string(),
        "deprecated-in": optionalMinor,
        "removed-in": optionalMinor,
        "replacement-api": z.string().optional(),
        "replacement-available-in": optionalMinor,
        component: z.string(),
      }),
    )
    .min(1),
  // The file's last key: without it the rows were cut short.
  "target-versions": z.object({ k8s: z.string() }),
});

export const plutoTable = tableDocument({
  url: "https://raw.githubusercontent.com/FairwindsOps/pluto/master/versions.yaml",
  title: "pluto API table",
  refresh: "daily",
  read(body) {
    const apiRows = tableSchema
      .parse(parseYaml(body))
      ["deprecated-versions"].filter((row) => row.component === "k8s")
      .map(
        (row): ApiRow => ({
          table: "pluto",
          url: "https://github.com/FairwindsOps/pluto/blob/master/versions.yaml",
          apiVersion: row.version,
          kind: row.kind,
          deprecatedIn: row["deprecated-in"],
          removedIn: row["removed-in"],
          replacements: row["replacement-api"]
            ? [{ apiVersion: row["replacement-api"], since: row["replacement-available-in"] }]
            : [],
        }),
      );
    return { events: apiEvents(apiRows) };
  },
});
