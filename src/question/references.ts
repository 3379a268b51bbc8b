import { cvesIn } from "../model/cves.js";

const PR =
  /(?:https?:\/\/\S{1,200}?\/pull\/|(?<![\w&])#|\b(?:pr|pull request) ?#?)(\d{1,7})\b(?:[/#?]\w\S*)?|^(\d{4,7})\??$/g;
const KEP = /(?:\bkep[ #-]{0,2}|https?:\/\/(?:kep\.k8s\.io|\S{1,100}?\/enhancements\/issues)\/)(\d{1,5})\b/g;
const CVE = /\bcve[ –-](\d{4})[ –-](\d{4,7})\b/g;

/** Takes the PRs and KEPs out of a lower-case text. A CVE's id stays, since notes spell it. */
export function takeReferences(text: string) {
  return {
    cves: cvesIn(text.replace(CVE, "cve-$1-$2")),
    keps: [...text.matchAll(KEP)].map(([, number]) => Number(number)),
    prs: [...text.replace(KEP, " ").matchAll(PR)].map(([, number, bare]) => Number(number ?? bare)),
    rest: text
      .replace(CVE, "cve-$1-$2")
      .replace(KEP, " ")
      .replace(PR, " ")
      .replace(/https?:\/\/[^\s/]*/g, " "),
  };
}
