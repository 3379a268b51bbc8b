import type { ApiRemoval, Cited, Replacement } from "../model/apis.js";
import { markdownToRich } from "./markdown.js";
import { code, joined, link, type Rich, rich, type Span } from "./reply.js";

/** A version that only pluto gives may be its guess, so it is always attributed. */
export function tableLink({ table, url }: Cited): Span {
  return link(table === "guide" ? "migration guide" : "according to pluto", url);
}

/** `A, B and C`. */
function listed(parts: (string | Span)[]): Rich {
  return joined([joined(parts.slice(0, -1), ", "), parts.at(-1)], " and ");
}

/** One sentence on what to move to. */
export function replacementAdvice({ api, available, advice }: Replacement): Rich {
  if (!api) return advice ? markdownToRich(advice) : rich("The API tables name no replacement.");
  const since = api.introduced?.version;
  if (!available) return rich("Its replacement ", code(api.apiVersion), ` is only available from ${since}.`);
  return rich(
    "Use ",
    code(api.apiVersion),
    since && `, available since ${since}`,
    api.removed && ` (until its own removal in ${api.removed.version})`,
    ".",
  );
}

/** `batch/v1beta1 CronJob`. */
export function apiNames({ apiVersions, kinds }: Pick<ApiRemoval, "apiVersions" | "kinds">): Rich {
  return rich(listed(apiVersions.map(code)), " ", listed(kinds));
}
