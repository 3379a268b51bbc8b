import {
  bold,
  channelMention,
  footnote,
  paragraph,
  type Reply,
  type Rich,
  rich,
  sentence,
  utcTime,
} from "../reply/reply.js";

/** Background work that failed the last time that this process tried it. */
export interface JobFailure {
  job: string;
  /** Set when it fails for this channel alone. */
  channel?: string;
  /** When it began to fail. */
  since: number;
  cause: string;
}

const LONGEST_CAUSE = 400;

export function jobFailureLine({ job, channel, since, cause }: JobFailure): Rich {
  return rich(
    bold(`The ${job} job has been failing`),
    channel !== undefined && rich(" for ", channelMention(channel)),
    ` since ${utcTime(since)}: `,
    cause.slice(0, LONGEST_CAUSE),
  );
}

export function outageReply(summary: string, remedy: string, cause: Rich): Reply {
  const warning = sentence(`Silence here does not mean that nothing was deprecated. ${remedy}`);
  return { summary, blocks: [paragraph(bold(summary)), paragraph(warning), footnote(cause)] };
}

export const outageNotice = (since: number, failure: JobFailure) =>
  outageReply(
    `sigwatch has not been able to post alerts or digests here since ${utcTime(since)}.`,
    "Ask whoever runs sigwatch to read its log and run `sigwatch doctor`.",
    jobFailureLine(failure),
  );
