import { announcementsIn } from "../../derive/english/announcements.js";
import type { ManifestObject, Problem } from "../../inventory/manifest.js";
import { findApi } from "../../model/apis.js";
import { type Catalog, perCatalog } from "../../model/catalog.js";
import { arrivalOf, compareMinors } from "../../model/minors.js";
import { minorOf } from "../../model/versions.js";

/** An alpha or beta version in one of Kubernetes' own groups. */
const BUILT_IN_PREVIEW = /^(?:[a-z]+|[a-z.]+\.k8s\.io)\/(v\d(?:alpha|beta)\d)$/;

const removalsOfPreviews = perCatalog(({ changes }) =>
  changes
    .filter(
      ({ alerts, text, revertedBy }) =>
        alerts.includes("removal") && !revertedBy && /v\d(?:alpha|beta)/.test(text),
    )
    .flatMap((change) =>
      announcementsIn(change.text)
        // A sentence on a field or a flag names its API without removing it.
        .filter(
          ({ type, sentence }) =>
            type === "removal" && !/\b(?:fields?|flags?|instead|favou?r)\b/i.test(sentence),
        )
        .map(({ sentence }) => ({ change, words: new Set(sentence.match(/[\w./]*\w/g)) })),
    ),
);

/** The tables lack some alpha APIs. Where a note says that one is gone, it is no all-clear. */
export function untabledRemoval(
  catalog: Catalog,
  { apiVersion, kind, line }: ManifestObject,
  target: string,
): Problem | undefined {
  const version = BUILT_IN_PREVIEW.exec(apiVersion)?.[1];
  if (!version || findApi(catalog, apiVersion, kind)) return undefined;
  const change = removalsOfPreviews(catalog).find(
    ({ change, words }) =>
      (words.has(apiVersion) || (words.has(version) && words.has(kind))) &&
      compareMinors(arrivalOf(change), target) <= 0,
  )?.change;
  if (!change) return undefined;
  const source = `${minorOf(arrivalOf(change))}${change.prs[0] ? ` (#${change.prs[0]})` : ""}`;
  return {
    line,
    message: `\`${apiVersion}\` ${kind} is in no API table, but a note of ${source} tells of its removal. Read that note.`,
  };
}
