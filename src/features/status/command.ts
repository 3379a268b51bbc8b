import { groupBy, unique } from "../../base/collections.js";
import type { ChannelRef } from "../../delivery/sender.js";
import { compareVersions, ownVersions } from "../../model/versions.js";
import { jobFailureLine } from "../../notifications/job-failure.js";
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
import { type DocumentState, documentsOf } from "../../store/documents.js";
import { backlogOf } from "../../store/outbox.js";
import { type Pause, pausesIn, WHOLE_WORKSPACE } from "../../store/pauses.js";
import { releaseHashes } from "../../store/releases.js";
import type { Context } from "../context.js";
import { staleWarnings } from "../stale.js";
import { scanStatus } from "./scans.js";

const MOST_FAILURES_NAMED = 5;
const MOST_PAUSES_NAMED = 20;

export async function statusCommand(context: Context, place: ChannelRef): Promise<Reply> {
  const { store, projects } = context;
  const jobFailures = context.jobFailures?.() ?? [];
  const blocks = await staleWarnings(context, projects);
  if (jobFailures.length > 0)
    blocks.push(list(jobFailures.slice(0, MOST_FAILURES_NAMED).map(jobFailureLine)));
  let failing = 0;
  for (const project of projects) {
    const documents = (await documentsOf(store.db, project.name)).filter(({ listed }) => listed);
    const releases = [...(await releaseHashes(store.db, project.name)).keys()].sort(compareVersions);
    failing += documents.filter(({ error }) => error !== null).length;
    blocks.push(
      heading(project.title),
      paragraph(
        releases.length > 0
          ? `${counted(releases.length, "release")}, the newest ${ownVersions(releases).at(-1)}.`
          : "No notes have been read yet.",
      ),
      ...stacked(list(sourceLines(documents))),
    );
  }

  blocks.push(...(await scanStatus(store.db, place, context.clock())));

  const { pending, oldest, refused } = await backlogOf(store.db, place.workspace);
  const pauses = await pausesIn(store.db, place.workspace);
  const waiting =
    oldest === undefined
      ? "Nothing is waiting to be posted."
      : `${counted(pending, "post")} waiting, the oldest since ${utcTime(oldest)}.`;
  blocks.push(
    heading("Delivery"),
    paragraph(waiting, refused > 0 && ` ${counted(refused, "post")} refused this week.`),
  );
  if (pauses.length > 0) blocks.push(list(pauseLines(pauses)));
  const jobs = unique(jobFailures.map(({ job }) => `${job} failing, `)).join("");
  return {
    summary: `sigwatch status: ${jobs}${counted(failing, "document")} failing, ${counted(pending, "post")} waiting, ${pauses.length} paused.`,
    blocks,
  };
}

/** A line for each kind of document, since there are over a hundred, and then the failures by cause. */
function sourceLines(documents: DocumentState[]): Rich[] {
  const ordered = documents.sort(
    (a, b) => a.role.localeCompare(b.role) || a.title.localeCompare(b.title, "en", { numeric: true }),
  );
  const families = groupBy(ordered, ({ title }) => title.replace(/v?\d+(\.\d+)+(-[a-z]+\.\d+)?|\d+$/, "*"));
  const lines = [...families].map(([family, members]) => {
    const lastRead = Math.max(...members.map(({ read_at }) => read_at ?? 0));
    const failing = members.filter(({ error }) => error !== null).length;
    const name = members.length > 1 ? `${family} (${members.length})` : members[0].title;
    return rich(
      `${name}: ${lastRead ? `read ${utcTime(lastRead)}` : "not read yet"}`,
      failing > 0 && rich(", ", bold(members.length > 1 ? `${failing} failing` : "failing")),
    );
  });
  const causes = [
    ...groupBy(
      ordered.filter(({ error }) => error !== null),
      ({ error }) => error,
    ),
  ].slice(0, MOST_FAILURES_NAMED);
  return [
    ...lines,
    ...causes.map(([error, [first, ...others]]) =>
      rich(
        bold(`${first.title}${others.length > 0 ? ` and ${others.length} more` : ""} failed: `),
        error?.slice(0, 400),
      ),
    ),
  ];
}

function pauseLines(pauses: Pause[]): Rich[] {
  const lines = pauses
    .slice(0, MOST_PAUSES_NAMED)
    .map(({ channel, reason, since }) =>
      rich(
        bold("Paused"),
        channel === WHOLE_WORKSPACE ? " everywhere" : rich(" in ", channelMention(channel)),
        ` since ${utcTime(since)}: `,
        sentence(reason),
      ),
    );
  return pauses.length > lines.length
    ? [...lines, rich(`${pauses.length - lines.length} more channels are paused.`)]
    : lines;
}
