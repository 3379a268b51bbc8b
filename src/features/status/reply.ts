import { groupBy, unique } from "../../base/collections.js";
import { shortList } from "../../base/text.js";
import { ownVersions } from "../../model/versions.js";
import { jobFailureLine } from "../../notifications/job-failure.js";
import { ageOf } from "../../reply/inventory.js";
import { firstLines } from "../../reply/lists.js";
import {
  bold,
  channelMention,
  counted,
  heading,
  list,
  paragraph,
  type Reply,
  type Rich,
  rich,
  sentence,
  stacked,
  utcTime,
} from "../../reply/reply.js";
import type { DocumentState } from "../../store/documents.js";
import { type Pause, WHOLE_WORKSPACE } from "../../store/pauses.js";
import type { Status } from "./status.js";

const MOST_FAILURES_NAMED = 5;
const MOST_PAUSES_NAMED = 20;

const hasFailed = ({ error }: DocumentState) => error !== null;

export function statusReply(status: Status, now: number): Reply {
  const {
    sources,
    jobFailures,
    backlog: { pending, oldest, refused },
    pauses,
  } = status;
  const failing = sources.flatMap(({ documents }) => documents.filter(hasFailed)).length;
  const jobs = unique(jobFailures.map(({ job }) => `${job} failing, `)).join("");
  const scans = scanLines(status, now);
  return {
    summary: `sigwatch status: ${jobs}${counted(failing, "document")} failing, ${counted(pending, "post")} waiting, ${pauses.length} paused.`,
    blocks: stacked(
      list(firstLines(jobFailures.map(jobFailureLine), MOST_FAILURES_NAMED)),
      ...sources.flatMap(({ project, documents, releases }) => [
        heading(project.title),
        paragraph(
          releases.length > 0
            ? `${counted(releases.length, "release")}, the newest ${ownVersions(releases).at(-1)}.`
            : "No notes have been read yet.",
        ),
        list(sourceLines(documents)),
      ]),
      scans.length > 0 && [heading("Scans"), list(scans)],
      heading("Delivery"),
      paragraph(
        oldest === undefined
          ? "Nothing is waiting to be posted."
          : `${counted(pending, "post")} waiting, the oldest since ${utcTime(oldest)}.`,
        refused > 0 && ` ${counted(refused, "post")} refused this week.`,
      ),
      list(firstLines(pauses.map(pauseLine), MOST_PAUSES_NAMED, "channels are paused.")),
    ),
  };
}

/** A line for each kind of document, since there are over a hundred, and then the failures by cause. */
function sourceLines(documents: DocumentState[]): Rich[] {
  const ordered = documents.toSorted(
    (a, b) => a.role.localeCompare(b.role) || a.title.localeCompare(b.title, "en", { numeric: true }),
  );
  const families = groupBy(ordered, ({ title }) => title.replace(/v?\d+(\.\d+)+(-[a-z]+\.\d+)?|\d+$/, "*"));
  const lines = [...families].map(([family, members]) => {
    const lastRead = Math.max(...members.map(({ read_at }) => read_at ?? 0));
    const failing = members.filter(hasFailed).length;
    const name = members.length > 1 ? `${family} (${members.length})` : members[0].title;
    return rich(
      `${name}: ${lastRead ? `read ${utcTime(lastRead)}` : "not read yet"}`,
      failing > 0 && rich(", ", bold(members.length > 1 ? `${failing} failing` : "failing")),
    );
  });
  const causes = [...groupBy(ordered.filter(hasFailed), ({ error }) => error)].map(([error, failed]) => {
    const titles = failed.map(({ title }) => title);
    return rich(bold(`${shortList(titles, 1)} failed: `), error?.slice(0, 400));
  });
  return [...lines, ...firstLines(causes, MOST_FAILURES_NAMED)];
}

function scanLines({ scans, otherScans }: Status, now: number): Rich[] {
  const lines = scans.map(({ cluster, last, failures, error }) =>
    rich(
      `${cluster}: ${last ? `${counted(last.objects, "object")}, ${ageOf(last, now)}` : "not scanned yet"}`,
      error !== null && rich(". ", bold(`${counted(failures, "scan")} in a row failed: `), sentence(error)),
    ),
  );
  const failing = otherScans.filter(({ isFailing }) => isFailing).length;
  const others = rich(`${counted(otherScans.length, "cluster")} of other channels, ${failing} failing`);
  return otherScans.length > 0 ? [...lines, others] : lines;
}

function pauseLine({ channel, reason, since }: Pause): Rich {
  const where = channel === WHOLE_WORKSPACE ? " everywhere" : rich(" in ", channelMention(channel));
  return rich(bold("Paused"), where, ` since ${utcTime(since)}: `, sentence(reason));
}
