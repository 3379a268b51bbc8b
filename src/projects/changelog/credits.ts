import { union } from "../../base/collections.js";

const ADDRESS = String.raw`https?://[^\s()[\]<>]{1,300}`;
const COMMIT = String.raw`(?=[a-f]{0,39}\d)[\da-f]{7,40}`;
const CREDIT = new RegExp(
  [
    String.raw`\[[^[\]]{0,300}\]\((?<linked>${ADDRESS})\)`,
    `<?(?<bare>${ADDRESS}/\\d+)\\b>?`,
    String.raw`(?<![\w&/])(?:(?:PR ?)?#|GH-)(?<number>\d{1,8})\b`,
    String.raw`(?<![\w/])@(?<author>[\w-]{1,40})(?:\[bot\])?(?![\w/-]|\.\w)`,
    String.raw`(?<=[([]| - )${COMMIT}(?=[)\]]|$)`,
    "`[^`]*`",
  ].join("|"),
  "g",
);
const COMMIT_LINK = new RegExp(`^\\[\`?#?${COMMIT}`);
const NUMBER_LINK = /^\[`?(?:PR ?|GH-|issue |[\w/-]{1,60} ?(?=#))?[#!]?\d+`?\]/i;
const USER_LINK = /^\[`?@([\w-]+)|^\[([\w-]+)\]\(https:\/\/github\.com\/\2\)/;
const PULL_ADDRESS = /\/(?:pulls?|merge_requests|pull-requests)\/(\d{1,8})\b/;
const ISSUE_ADDRESS = /\/issues\/(\d{1,8})\b/;
/** What may stand between the credits at the end of a note. */
const JOINING = /^(?:[\s()[\],.;:!&/|-]|\b(?:and|by|in|via|thanks|to|closes|fixes|refs?|PRs?)\b)*$/i;
const LEAD_IN = /(?:[\s([,-]|\b(?:by|thanks(?: to)?)\b)*$/i;
/** In "a regression from #12" the number is part of the sentence. */
const UNFINISHED =
  /\b(?:in|of|see|from|to|with|for|and|on|at|as|fix(?:es|ed)?|close[sd]?|issues?|reverts?|PR|via):?$/i;
const CLOSES = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|issues?|refs?):? ?\(?$/i;
const LONGEST_JOIN = 30;

interface Credit {
  start: number;
  end: number;
  /** False for a link or code span that is part of what the note says. */
  removable: boolean;
  pr?: number;
  /** Whether `pr` is known to be one: `#12` and `issues/12` may be an issue. */
  certain: boolean;
  url?: string;
  author?: string;
}

function creditOf(match: RegExpExecArray): Credit {
  const [written] = match;
  const { linked, bare, number, author } = match.groups ?? {};
  const url = linked ?? bare;
  const pull = url && PULL_ADDRESS.exec(url)?.[1];
  const isNumber = !linked || NUMBER_LINK.test(written);
  const digits = pull ?? number ?? (isNumber && url ? ISSUE_ADDRESS.exec(url)?.[1] : undefined);
  const user = author ?? USER_LINK.exec(written)?.slice(1).find(Boolean);
  return {
    start: match.index,
    end: match.index + written.length,
    removable: url
      ? Boolean(user || (isNumber && digits) || COMMIT_LINK.test(written))
      : !written.startsWith("`"),
    pr: Number(digits) || undefined,
    certain: Boolean(pull),
    url,
    author: user,
  };
}

const isBalanced = (text: string) =>
  text.split("(").length === text.split(")").length && text.split("[").length === text.split("]").length;

/** The credits that end the text, with nothing but punctuation and joining words between them. */
function trailing(text: string, credits: readonly Credit[]): Credit[] {
  let first = credits.length;
  let end = text.length;
  for (let credit = credits[first - 1]; credit?.removable; credit = credits[first - 1]) {
    if (end - credit.end > LONGEST_JOIN || !JOINING.test(text.slice(credit.end, end))) break;
    end = credit.start;
    first--;
  }
  return credits.slice(first);
}

function withoutCredits(text: string, [first]: readonly Credit[]): string {
  if (!first) return text;
  const leadIn = LEAD_IN.exec(text.slice(Math.max(0, first.start - LONGEST_JOIN), first.start))?.[0] ?? "";
  const kept = text.slice(0, first.start - leadIn.length);
  const isBoilerplate =
    /[([]|by|thanks/i.test(leadIn) ||
    (first.author ? /[.!)]$/.test(kept.slice(-1)) : !UNFINISHED.test(kept.slice(-10)));
  return kept && isBoilerplate && isBalanced(text.slice(kept.length)) ? kept : text;
}

export interface Credited {
  text: string;
  prs: number[];
  authors: string[];
  prUrl?: string;
}

/** Reads a note's PRs and authors, and takes `(#12)`, `by @someone in …` and commit links off its first paragraph or its end. */
export function takeCredits(markdown: string): Credited {
  const firstEnd = markdown.search(/\n(?:\n| *[-*+] )|(?<=#\d{1,8}\))\n/);
  const parts = (firstEnd < 0 ? [markdown] : [markdown.slice(0, firstEnd), markdown.slice(firstEnd)]).map(
    (part) => {
      const credits = [...part.matchAll(CREDIT)].map(creditOf);
      const last = trailing(part, credits);
      const text = withoutCredits(part, last);
      const isClosed = ({ start }: Credit) => CLOSES.test(part.slice(Math.max(0, start - 12), start));
      const closedFrom = last.find(isClosed)?.start ?? part.length;
      const own = last.filter(
        ({ pr, start, certain }) => pr && (certain || (start < closedFrom && start >= text.length)),
      );
      return {
        text,
        pulls:
          own.length > 0
            ? own
            : credits.filter(
                (credit) =>
                  credit.certain ||
                  (credit.pr && /^\(.*\)$/.test(part.slice(credit.start - 1, credit.end + 1))),
              ),
        authors: last.flatMap(({ author, start }) => (author && start >= text.length ? author : [])),
      };
    },
  );
  const pulls = parts.flatMap((part) => part.pulls).toSorted((a, b) => Number(b.certain) - Number(a.certain));
  const prUrl = pulls[0]?.url;
  return {
    text: parts.map((part) => part.text).join(""),
    prs: union(pulls.flatMap(({ pr }) => pr ?? [])),
    authors: union(parts.flatMap((part) => part.authors)),
    ...(prUrl && { prUrl }),
  };
}
