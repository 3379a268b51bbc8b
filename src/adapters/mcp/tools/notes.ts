import { z } from "zod";
import { answer } from "../../../features/answer/answer.js";
import { LONGEST_QUESTION } from "../../../features/answer/ask.js";
import { changeToJson } from "../../../features/answer/json.js";
import { listChanges, readChangeQuery } from "../../../features/digest/changes.js";
import type { Catalog } from "../../../model/catalog.js";
import type { Change } from "../../../model/note.js";
import { changeDetails, noteLink } from "../../../reply/change.js";
import { excerpt, withoutUrgencyMark } from "../../../reply/excerpt.js";
import { markdownToRich } from "../../../reply/markdown.js";
import { releasesPhrase } from "../../../reply/mentions.js";
import { counted, link, list, paragraph, rich, stacked } from "../../../reply/reply.js";
import { byImportance } from "../../../search/look-up.js";
import { kubernetesVersion, optional, plainVersion, words } from "../inputs.js";
import { type Row, splitReply } from "../paging.js";
import { defineTool } from "../tool.js";

const NOTE_LENGTH = 600;
const RESULTS_PER_PAGE = 10;

const changeSchema = z.looseObject({
  project: z.string(),
  text: z.string().describe("Upstream's words, in Markdown."),
  prs: z.array(z.number()),
  versions: z.array(z.string()).describe("Every release that carries it, oldest first."),
  sigs: z.array(z.string()),
  kinds: z.array(z.string()),
  actionRequired: z.boolean(),
  revertedIn: z.string().nullable(),
});

function changeRow(catalogs: readonly Catalog[], change: Change): Row {
  const catalog = catalogs.find(({ project }) => project.name === change.project) as Catalog;
  const text = excerpt(markdownToRich(withoutUrgencyMark(change.text)), { length: NOTE_LENGTH });
  const details = changeDetails(catalog, change, catalogs.length > 1);
  return {
    list: "results",
    json: changeToJson(change) satisfies z.output<typeof changeSchema>,
    block: list([rich(text, "\n", details)]),
    source: noteLink(catalog, change).find(({ href }) => href)?.href,
  };
}

export const searchNotesTool = defineTool({
  name: "search_notes",
  title: "Search the release notes",
  description:
    "Search the Kubernetes release notes: when something was added, fixed, deprecated or removed, and in which " +
    "releases. It matches words, not meaning, so if nothing fits, call again with the words that a release note " +
    "would use, or with the name of a flag, field, API or feature gate. It also takes a pasted error, a PR " +
    "(#119809), a KEP, a CVE id, and the filters `sig:node` and `kind:bug`.",
  input: { query: words(LONGEST_QUESTION).describe("A question or a few words.") },
  fields: { verdict: z.looseObject({ type: z.string() }).nullable() },
  lists: {
    results: changeSchema,
    continued: z.string().describe("The lines of a long answer that follow `text`."),
  },
  needsNotes: true,
  async run({ query }, { catalogs, now }) {
    const { answered, verdict = null, reply, found } = await answer(catalogs, query, { now, room: 0 });
    const { lead, continued } = splitReply(reply);
    return {
      answered,
      lead: stacked(lead, !answered && found.length > 0 && paragraph("The results are only near matches.")),
      fields: { verdict },
      rows: [...continued, ...found.map((change) => () => changeRow(catalogs, change))],
      pageSize: continued.length === 0 ? RESULTS_PER_PAGE : undefined,
    };
  },
});

export const listChangesTool = defineTool({
  name: "list_changes",
  title: "List a release's changes",
  description:
    "List the release notes of one Kubernetes release, or of a minor with all of its patches. What requires action " +
    "comes first. A minor has hundreds, so narrow it by `sig` or `kind`.",
  input: {
    version: kubernetesVersion.describe('A minor such as "1.33", or one release such as "1.33.2".'),
    sig: optional(words(100)).describe("Such as node, network, storage, auth, apps or api-machinery."),
    kind: optional(words(100)).describe(
      "Such as deprecation or removal (either gives both), security, api-change, feature, bug or regression.",
    ),
  },
  fields: {
    releases: z.array(z.string()),
    unlabelled: z.number().describe("How many notes name no SIG, and so were left out by `sig`."),
  },
  lists: { results: changeSchema },
  needsNotes: true,
  run({ version, sig, kind }, { catalog }) {
    const query = readChangeQuery(catalog, plainVersion(version), sig, kind);
    const { mentions, unlabelled } = listChanges(catalog, query);
    const changes = byImportance(mentions.map(({ change }) => change));
    return {
      answered: true,
      lead: [
        paragraph(
          `${counted(changes.length, sig || kind ? "such change" : "change")} in `,
          link(releasesPhrase(catalog, query.versions), catalog.releases.get(query.versions[0] ?? "")?.url),
          ".",
          unlabelled.length > 0 && ` Left out: ${counted(unlabelled.length, "note")} with no SIG label.`,
        ),
      ],
      fields: { releases: [...query.versions], unlabelled: unlabelled.length },
      rows: changes.map((change) => () => changeRow([catalog], change)),
    };
  },
});
