import { type ApiRow, apiEvents } from "../../../derive/api-events.js";
import { tableDocument } from "./table.js";

const SITE = "https://kubernetes.io";
const PAGE = `${SITE}/docs/reference/using-api/deprecation-guide/`;

const API_VERSION = /\*\*([a-z][\w.]*\/v\d\w*)\*\*/g;
/** "The **batch/v1beta1** API version of CronJob is no longer served as of v1.25", or the same in the future. */
const REMOVAL = /^(.+?) (?:is|are|will) no longer (?:be )?served (?:as of|in) v(\d+\.\d+)/;
const KIND = /\b(?!The\b|API\b)[A-Z][A-Za-z]+/g;
const REPLACEMENT = /\*\*([a-z][\w.]*\/v\d\w*)\*\* API version(?:, available since v(\d+\.\d+))?/g;

function replacementsOf(kind: string, paragraphs: string[]): ApiRow["replacements"] {
  const bullets = paragraphs.flatMap((paragraph) => paragraph.split(/(?:^| )[*-] /));
  const migration = bullets.find((bullet) => bullet.startsWith("Migrate")) ?? "";
  // Kinds that share a section but not a first version each have a bullet of their own.
  const ownSince = bullets.find((bullet) => bullet.startsWith(`${kind} is available`))?.match(/ v(\d+\.\d+)/);
  return [...migration.matchAll(REPLACEMENT)].map(([, apiVersion = "", since]) => ({
    apiVersion,
    since: since ?? ownSince?.[1],
  }));
}

function rowsOf(section: string): ApiRow[] {
  const [heading = "", ...lines] = section.split("\n");
  const paragraphs = lines
    .join("\n")
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.replace(/\s+/g, " "));
  const [, subject = "", removedIn] = REMOVAL.exec(paragraphs[0] ?? "") ?? [];
  const apiVersions = [...subject.matchAll(API_VERSION)].map(([, apiVersion = ""]) => apiVersion);
  const kinds = subject.match(KIND) ?? [];
  // Passing over a section would turn a removed API into an all-clear.
  if (apiVersions.length === 0 || kinds.length === 0) throw new Error(`no removal under "${heading}"`);

  const url = PAGE + (/\{(#[\w-]+)\}/.exec(heading)?.[1] ?? "");
  const advice = paragraphs
    .find((paragraph) => paragraph.startsWith("Migrate to"))
    ?.split(/(?<=\.) /, 1)[0]
    ?.replaceAll("](/", `](${SITE}/`);
  return kinds.flatMap((kind) =>
    apiVersions.map((apiVersion) => ({
      table: "guide",
      url,
      apiVersion,
      kind,
      removedIn,
      isPlan: / will no longer /.test(paragraphs[0] ?? ""),
      replacements: replacementsOf(kind, paragraphs),
      advice,
    })),
  );
}

export const migrationGuide = tableDocument({
  url: "https://raw.githubusercontent.com/kubernetes/website/main/content/en/docs/reference/using-api/deprecation-guide.md",
  title: "API migration guide",
  refresh: "daily",
  read(body) {
    const chapters = body.split(/^## /m);
    // Advice follows the removals, so a guide that ends with them was cut short.
    const removals = chapters.slice(0, -1).find((chapter) => /^Removed APIs/i.test(chapter)) ?? "";
    const apiRows = removals
      .split(/^#### /m)
      .slice(1)
      .flatMap(rowsOf);
    if (apiRows.length === 0) throw new Error('no complete chapter "Removed APIs by release"');
    return { events: apiEvents(apiRows) };
  },
});
