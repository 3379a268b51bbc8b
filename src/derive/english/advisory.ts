import { capitalised } from "../../base/text.js";
import { compareVersions } from "../../model/versions.js";

/** What the text of a security announcement states. */
export interface Announcement {
  title?: string;
  rating?: string;
  score?: string;
  vector?: string;
  affected: string[];
  /** `0` where a range has no start. */
  introduced?: string;
  /** The lines under "Fixed Versions". */
  fixes: { line: string; versions: string[]; isOwn: boolean }[];
}

const VERSION = /\bv?(\d+\.\d+\.\d+)(?!\.\d)/gi;
/** What stands before the version in a line about the project's own releases. */
const OWN_COMPONENT =
  /^(?:fixed in|kube(?:let|ctl|adm|rnetes|-(?:apiserver|proxy|scheduler|controller-manager))\b.*|\W*)$/i;

const versionsIn = (line: string) => [...line.matchAll(VERSION)].flatMap(([, version]) => version ?? []);

/** The list of versions under a heading such as "**Fixed Versions**:", which a few words may introduce. */
function linesUnder(heading: RegExp, text: string): string[] {
  const lines = text.split("\n").map((line) => line.trim());
  const plain = (line: string) => line.replace(/[*`]|^(?:#+|[-+]) /g, "").trim();
  const start = lines.findIndex((line) => heading.test(plain(line)));
  if (start < 0) return [];
  const listed: string[] = [];
  for (const line of lines.slice(start + 1).filter(Boolean)) {
    if (/^#|^\*\*[^\d]*\*\*/.test(line)) break;
    const words = plain(line).replace(/\(?https?:\S+/g, "");
    if (/\d\.\d/.test(words) && !words.includes("CVSS")) listed.push(words.trim());
    else if (listed.length > 0 && !/\b(?:master|main)\b/.test(words)) break;
  }
  return listed;
}

export function readAnnouncement(text: string): Announcement {
  const plain = text.replaceAll("*", "");
  const [rest = "", rating] = /(?:CVSS Rating:?|\brated)\s+(critical|high|medium|low)\b.*/i.exec(plain) ?? [];
  const affected = linesUnder(/^(?:affected|vulnerable) versions?:?$/i, text);
  const starts = affected.map((line) =>
    /<|earlier|prior|before/i.test(line) ? "0" : (versionsIn(line)[0] ?? "0"),
  );
  return {
    title: /^#+ +CVE-[^:\n]*: *(.+)/i.exec(text)?.[1],
    rating: rating && capitalised(rating.toLowerCase()),
    score: /\((?:score: )?(\d{1,2}\.\d)\)/i.exec(rest)?.[1],
    vector: /CVSS:\d\.\d(?:\/\w+:\w)+/.exec(plain)?.[0],
    affected,
    introduced: starts.sort(compareVersions)[0],
    fixes: linesUnder(/^fixed versions?:?$/i, text)
      .map((line) => ({
        line,
        versions: versionsIn(line),
        isOwn: OWN_COMPONENT.test(line.slice(0, line.search(VERSION)).trim()),
      }))
      .filter(({ versions }) => versions.length > 0),
  };
}
