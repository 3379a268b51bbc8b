import type { Catalog } from "../../model/catalog.js";
import { bold, footnote, paragraph } from "../../reply/reply.js";
import { supportDetails, supportSentence } from "../../reply/support.js";
import type { Lead } from "../feature.js";
import type { SupportDate } from "./dates.js";

export function supportLead(catalog: Catalog, dates: SupportDate[], now: number, answer?: string): Lead {
  const lines = dates.map(({ minor, provider, cluster }, at) =>
    paragraph(
      at === 0 && answer && [bold(answer), { text: ". " }],
      cluster && [bold(cluster.name), { text: ` runs ${cluster.version}. ` }],
      cluster?.endOfLife
        ? `Its support ends on ${cluster.endOfLife}, as this channel gave it.`
        : supportSentence(catalog, minor, now, provider),
      !cluster && !provider && supportDetails(catalog, minor, now),
    ),
  );
  const { minor, provider, endOfLife } = dates.find(({ isNamed }) => isNamed) ?? {};
  return {
    blocks: [
      ...(lines.length > 0 ? lines : [paragraph("No calendar that was read lists a supported minor.")]),
      footnote(
        dates.some((date) => date.provider)
          ? "A provider's dates are a community's copy of its pages, and those still ahead are estimates."
          : "These are upstream's dates. Name EKS, GKE or AKS for a managed service's own.",
      ),
    ],
    verdict:
      minor && endOfLife
        ? { type: "support", provider: provider ?? "upstream", minor, endOfLife }
        : undefined,
    isComplete: true,
  };
}
