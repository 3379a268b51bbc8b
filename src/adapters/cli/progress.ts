import { groupBy } from "../../base/collections.js";
import { printable } from "../../reply/printable.js";
import type { Progress, ProjectReport } from "../../sync/report.js";

/** Runs the work with a progress bar on stderr, if that is a terminal. */
export async function withProgressBar<T>(
  work: (onProgress?: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY) return work();
  const { SingleBar } = await import("cli-progress");
  const bar = new SingleBar({
    format: "{bar} {value}/{total} {title}",
    barsize: 24,
    clearOnComplete: true,
    linewrap: null,
  });
  bar.start(1, 0, { title: "" });
  try {
    return await work(({ done, total, title }) => {
      bar.setTotal(total);
      bar.update(done, { title });
    });
  } finally {
    bar.stop();
  }
}

/** Prints a line for each cause of failure, and says whether any kept notes from being read. */
export function printProblems(reports: readonly Pick<ProjectReport, "project" | "problems">[]): boolean {
  for (const { project, problems } of reports) {
    for (const [first, ...others] of groupBy(
      problems,
      ({ role, message }) => `${role} ${message}`,
    ).values()) {
      const what = `${first.title}${others.length > 0 ? ` and ${others.length} more` : ""}`;
      console.error(
        printable(`${first.role === "notes" ? "error" : "warning"}: ${project}: ${what}: ${first.message}`),
      );
    }
  }
  return reports.some(({ problems }) => problems.some(({ role }) => role === "notes"));
}
