import { z } from "zod";
import { answer } from "../../../features/answer/answer.js";
import { openCveToJson } from "../../../features/cves/json.js";
import { openList } from "../../../features/cves/open.js";
import { openCves } from "../../../model/exposure.js";
import { kubernetesVersion, plainVersion } from "../inputs.js";
import { defineTool } from "../tool.js";

const cveSchema = z.looseObject({
  id: z.string(),
  title: z.string().nullable(),
  severity: z.string().nullable(),
  fixedIn: z.string().nullable().describe("The nearest release with a fix."),
  url: z.string().nullable(),
});

export const openCvesTool = defineTool({
  name: "open_cves",
  title: "The CVEs that a version has",
  description:
    "List the known CVEs of Kubernetes itself that a release still has, most severe first, with the patch to move " +
    "to. For one CVE, give its id to search_notes.",
  input: { version: kubernetesVersion.describe('A release such as "1.30.2". A minor counts as its .0.') },
  fields: {
    at: z.string(),
    moveTo: z.string().nullable().describe("The release that fixes what can be fixed."),
  },
  lists: { cves: cveSchema },
  needsNotes: true,
  async run({ version }, { catalog, now }) {
    const at = plainVersion(version);
    const { verdict, reply } = await answer([catalog], `which CVEs affect ${at}?`, { now });
    if (verdict?.type !== "cves")
      return { answered: false, lead: reply.blocks, fields: { at, moveTo: null } };
    return {
      answered: true,
      lead: reply.blocks.filter(({ type }, position) => position === 0 || type === "aside"),
      fields: { at, moveTo: verdict.moveTo },
      rows: openCves(catalog, at).map((open) => () => ({
        list: "cves",
        json: openCveToJson(open) satisfies z.output<typeof cveSchema>,
        block: openList([open]),
        source: open.cve.url,
      })),
    };
  },
});
