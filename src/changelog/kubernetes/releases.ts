import type { ParsedNote } from "../../notes/model.js";
import { sigLabel } from "../../notes/sigs.js";
import { outline, type Section } from "../outline.js";

const ATTRIBUTION = /\(\[#(\d+)\]\([^)]*\), ?\[ ?@([^\]]+)\]\([^)]*\)\)(?: ?\[SIG ([^\]]+)\])?/;
const KINDS: Record<string, string> = {
  "Bug or Regression": "bug",
  Feature: "feature",
  "API Change": "api-change",
  Deprecation: "deprecation",
  "Other (Cleanup or Flake)": "cleanup",
  Documentation: "documentation",
  "Failing Test": "failing-test",
};

function notesOf({ title, body, source }: Section): ParsedNote[] {
  const blank = { prs: [], authors: [], sigs: [], kinds: [], keps: [], actionRequired: false };
  if (title.startsWith("CVE-")) return [{ ...blank, text: source.trim(), kinds: ["security"] }];
  return body.split(/^ ?[-*] /m).flatMap((item) => {
    const match = ATTRIBUTION.exec(item);
    if (!match) return [];
    const kind = KINDS[title];
    return {
      ...blank,
      text: item.slice(0, match.index).replace(/^ {2}/gm, "").trim(),
      prs: [Number(match[1])],
      authors: [match[2] ?? ""],
      sigs: match[3]?.split(/, | and /).map(sigLabel) ?? [],
      kinds: kind ? [kind] : [],
      actionRequired: /MUST|Action Required/.test(title),
    };
  });
}

export function kubernetesReleases(text: string) {
  const releases: { version: string; title: string; sections: Section[] }[] = [];
  for (const section of outline(text)) {
    if (section.depth === 1 && /^v\d+\.\d+\.\d+\S*$/.test(section.title))
      releases.push({ version: section.title.slice(1), title: section.title, sections: [] });
    releases.at(-1)?.sections.push(section);
  }
  return releases.map(({ version, title, sections }) => ({
    version,
    title,
    source: sections.map((section) => section.source).join("\n"),
    notes: () => sections.flatMap(notesOf),
  }));
}
