import { z } from "zod";
import { supportToJson } from "../../../features/support/json.js";
import { supportLead } from "../../../features/support/reply.js";
import { providerOfVersion } from "../../../model/provider.js";
import { minorOf } from "../../../model/versions.js";
import { kubernetesVersion, plainVersion, provider } from "../inputs.js";
import { defineTool } from "../tool.js";

const date = z.string().nullable();

export const supportDatesTool = defineTool({
  name: "support_dates",
  title: "A minor's support dates",
  description: "Give a Kubernetes minor's release date and end of life, upstream or on EKS, GKE or AKS.",
  input: { minor: kubernetesVersion.describe('Such as "1.30".'), provider },
  fields: {
    minor: z.string(),
    provider: z.string(),
    released: date,
    maintenanceFrom: date,
    endOfLife: date.describe("The end of standard support, as YYYY-MM-DD."),
    endOfExtended: date.describe("The end of the provider's extended or long-term support."),
    latestPatch: z.string().nullable(),
  },
  run({ minor: typed, provider = providerOfVersion(typed) }, { catalog, now }) {
    const minor = minorOf(plainVersion(typed));
    const fields = supportToJson(catalog, minor, provider);
    const { blocks } = supportLead(catalog, [{ minor, provider, isNamed: true }], now);
    return { answered: fields.endOfLife !== null, lead: blocks, fields };
  },
});
