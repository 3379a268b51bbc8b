import type { AddonCve } from "../../model/addon.js";
import { cvesIn } from "../../model/cves.js";
import type { Facts } from "../../model/facts.js";
import { ADDONS } from "../../model/known-addons.js";
import { osvSchema } from "../../model/osv.js";
import { listingOf } from "../kubernetes/tables/cve-ranges.js";
import { tableDocument } from "../kubernetes/tables/table.js";
import type { SourceDocument } from "../source.js";

/** What a record of the Go vulnerability database says of an add-on's releases. */
function readAddonCves(body: string, addon: string, goModule: string): AddonCve[] {
  const { id, aliases, summary, withdrawn, affected: packages } = osvSchema.parse(JSON.parse(body));
  if (withdrawn) return [];
  const events = packages
    .filter(({ package: { name } }) => name === goModule)
    .flatMap((entry) => entry.ecosystem_specific?.custom_ranges ?? entry.ranges ?? [])
    .flatMap((range) => range.events);
  const isByCommit = events.some(({ fixed }) => fixed === "0.0.0");
  const affected = events.flatMap(({ introduced }, position) => {
    const fixed = events[position + 1]?.fixed;
    return introduced && !isByCommit ? { introduced, fixed } : [];
  });
  const title = summary?.replace(` in ${goModule}`, "").trim();
  return cvesIn(aliases.join(" ")).map((cve) => ({
    addon,
    id: cve,
    title,
    url: `https://pkg.go.dev/vuln/${id}`,
    affected,
  }));
}

/** The records that the Go vulnerability database's index lists for add-ons. */
export const addonCveDocuments = ({ files = [] }: Partial<Facts>): SourceDocument[] =>
  Object.entries(ADDONS).flatMap(([addon, { title, goModule }]) =>
    files.flatMap(({ listing, name, digest }) => {
      if (!goModule || listing !== listingOf(goModule) || !/^GO-[\d-]+\.json$/.test(name)) return [];
      const document = tableDocument({
        url: `https://vuln.go.dev/ID/${name}`,
        title: `Go vulnerability record of ${title}`,
        refresh: "weekly",
        read: (body) => ({ addonCves: readAddonCves(body, addon, goModule) }),
      });
      return { ...document, digest };
    }),
  );
