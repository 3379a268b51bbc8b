import { concatenated, union } from "../../../base/collections.js";
import { sigNamed, sigsListed } from "./sig-names.js";

const REPOSITORY = String.raw`https?://github\.\w{2,3}/kubernetes/kubernetes`;
const PULL = String.raw`\[ ?#?\d+\]\(${REPOSITORY}/pull/\d+[^()\s]{0,20}\)`;
/** Next to an author, a bare number or address, or a link to `issues/` is a PR too. */
const NUMBER = String.raw`(?:\[ ?#?\d\w*\]\(${REPOSITORY}/(?:pull|issues)/\d+[^()\s]{0,20}\)|#\d+|<?${REPOSITORY}/pull/\d+>?)`;
const AUTHOR = String.raw`(?:\[ ?@[^[\]\n]{1,50}(?:\[bot\])?\]\([^()\n]{0,100}\)|@[\w-]{1,40}|<?https://github\.com/[\w-]{1,40}(?![\w/-])>?)`;
const BETWEEN = String.raw`(?:[\s,;]{0,12}(?:(?:and|by) )?)`;
const AUTHORED = String.raw`\(\s?(?:${NUMBER}${BETWEEN}){1,20}${AUTHOR}(?:${BETWEEN}(?:${NUMBER}|${AUTHOR})){0,40} ?\)?`;
const UNAUTHORED = String.raw`\((?:${PULL}${BETWEEN}){1,20}\)(?=[ .:]{0,3}(?:$|\(\[#))`;
const SIG_SUFFIX = String.raw`\s{0,8}\[sigs?\b(?<listed>[^[\]]{1,400})\](?!\()| {0,3}Courtesy of (?<courtesy>.{1,400})| (?<loose>[a-z][a-z -]{1,25})$`;
const ATTRIBUTION = new RegExp(`(?<credit>${AUTHORED}|${UNAUTHORED})(?:${SIG_SUFFIX})?`, "gim");
const NUMBER_AND_ADDRESS =
  /(?:#|\[ ?#?)(\d{1,9})(?:\w{0,9}\]\([^()]*\/(?:pull|issues)\/(\d{1,9})[^()]*\))?|\/pull\/(\d{1,9})/g;
const PULL_LINK = new RegExp(PULL, "g");

export interface Attributed {
  text: string;
  prs: number[];
  authors: string[];
  sigs: string[];
}

export const hasAttribution = (markdown: string) => markdown.search(ATTRIBUTION) >= 0;

export function endsWithAttribution(line: string): boolean {
  const last = [...line.matchAll(ATTRIBUTION)].at(-1);
  return last !== undefined && /^[\s.*]*$/.test(line.slice(last.index + last[0].length));
}

/** Where a link's label and address differ, one of them has lost a digit. */
function numbersIn(credit: string): number[] {
  return [...credit.matchAll(NUMBER_AND_ADDRESS)].map(([, label = "", linked = "", address = linked]) =>
    Number(label.length > address.length ? label : address),
  );
}

const authorsIn = (credit: string): string[] =>
  credit.match(/(?<=@)[\w-]+/g) ?? credit.match(/(?<=github\.com\/)[\w-]+(?![\w/-])/g) ?? [];

/** Takes every `([#PR](…), [@author](…)) [SIG …]` out of a note. */
export function takeAttribution(markdown: string): Attributed {
  const credits: string[] = [];
  const sigs: string[][] = [];
  let text = "";
  let position = 0;
  // `matchAll` would copy this long pattern for every note.
  for (let match = ATTRIBUTION.exec(markdown); match; match = ATTRIBUTION.exec(markdown)) {
    const { credit = "", listed, courtesy, loose } = match.groups ?? {};
    const looseSig = loose && sigNamed(loose);
    credits.push(credit);
    sigs.push(looseSig ? [looseSig] : sigsListed(listed ?? courtesy ?? ""));
    text += markdown.slice(position, match.index).trimEnd();
    position = match.index + (loose && !looseSig ? credit : match[0]).length;
  }
  const rest = markdown.slice(position);
  text += /^\.\s*$/.test(rest) && text.endsWith(".") ? "" : rest;

  // A backport may quote the original PR before its own, which is the one with an author.
  const authored = credits.filter((credit) => authorsIn(credit).length > 0);
  const sources = credits.length > 0 ? [...authored, ...credits] : (markdown.match(PULL_LINK) ?? []);
  return {
    text: text.trim(),
    prs: union(concatenated(sources.map(numbersIn))),
    authors: union(concatenated(authored.map(authorsIn))),
    sigs: union(concatenated(sigs)),
  };
}
