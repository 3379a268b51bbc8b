import { z } from "zod";
import { compareVersions } from "./versions.js";

const version = z.string().transform((written) => written.replace(/^v|-.*/g, ""));

const ranges = z
  .array(
    z.object({
      events: z.array(z.object({ introduced: version, fixed: version, last_affected: version }).partial()),
    }),
  )
  .nullish();

/** A record in the OSV format. A bound at a pre-release counts for the release that people run. */
export const osvSchema = z.object({
  id: z.string(),
  aliases: z.array(z.string()).default([]),
  summary: z.string().optional(),
  withdrawn: z.string().optional(),
  affected: z.array(
    z.object({
      package: z.object({ name: z.string(), ecosystem: z.string() }),
      severity: z.array(z.object({ score: z.string() })).nullish(),
      ranges,
      /** Releases that are no Go module versions stand here. */
      ecosystem_specific: z.object({ custom_ranges: ranges }).nullish(),
    }),
  ),
});

/** `last_affected` only says where the reporter stopped looking, so it gives no fix. */
export function boundsOf(packages: z.infer<typeof osvSchema>["affected"]) {
  const events = packages.flatMap(({ ranges }) => ranges ?? []).flatMap((range) => range.events);
  return {
    introduced: events.flatMap(({ introduced }) => introduced ?? []).sort(compareVersions)[0],
    fixed: events.flatMap(({ fixed }) => fixed ?? []),
    lastAffected: events.flatMap(({ last_affected }) => last_affected ?? []),
  };
}
