import type { Project } from "../model/note.js";
import { type Block, bold, paragraph, utcTime } from "../reply/reply.js";
import { stalenessOf } from "../store/documents.js";
import type { Context } from "./context.js";

function staleWarning(project: Project, since: number): Block {
  return paragraph(
    bold("These notes are stale: "),
    `${project.title} has not been read in full since ${utcTime(since)}, so newer releases may be missing.`,
  );
}

export async function staleWarnings(
  { store, clock }: Pick<Context, "store" | "clock">,
  projects: readonly Project[],
): Promise<Block[]> {
  const warnings: Block[] = [];
  for (const project of projects) {
    const staleness = await stalenessOf(store.db, project.name, clock());
    if (staleness) warnings.push(staleWarning(project, staleness.since));
  }
  return warnings;
}
