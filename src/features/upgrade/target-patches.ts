import type { Catalog } from "../../model/catalog.js";
import { compareMinors, newestReleases } from "../../model/minors.js";
import { SKEW_POLICY, skewOf } from "../../model/skew.js";
import { supportOf } from "../../model/support.js";
import { compareVersions, isMinor, isPatch, minorOf, readVersion } from "../../model/versions.js";
import { bold, joined, link, type Rich, rich } from "../../reply/reply.js";
import type { Route } from "./route.js";
import type { Setup } from "./setup.js";

function patchOf(catalog: Catalog, { to }: Route, hop: string, { provider }: Setup): string {
  if (minorOf(to) === hop && !isMinor(to)) return `Upgrade to ${to}.`;
  const latest = supportOf(catalog, hop)?.latestPatch ?? newestReleases(catalog).get(hop);
  if (!latest) return "No release of it is known yet.";
  if (provider)
    return `Upgrade to the newest patch that ${provider.toUpperCase()} offers${isPatch(latest) ? ` (upstream: ${latest})` : ""}.`;
  return isPatch(latest)
    ? `Upgrade to ${latest} or later.`
    : `Upgrade to its newest patch; none after ${latest} is known here.`;
}

/** For each hop, the patch to upgrade to and what the nodes must run by then. */
export function targetPatches(catalog: Catalog, route: Route, setup: Setup): Rich[] {
  const { from, hops } = route;
  const reported = setup.inventory?.nodes?.flatMap(({ version }) => readVersion(version) ?? []) ?? [];
  let nodes = reported.sort(compareVersions)[0] ?? from;
  return hops.map((hop, position) => {
    const patch = patchOf(catalog, route, hop, setup);
    if (compareMinors(hop, from) === 0) return rich(patch);
    const { supported, oldest } = skewOf("kubelet", nodes, hop);
    const allowed = rich(link("Nodes may run", SKEW_POLICY), ` ${oldest} to ${hop}.`);
    if (supported) return joined([patch, allowed], " ");
    const behind = minorOf(nodes);
    nodes = hops[position - 1] ?? from;
    return joined(
      [bold(`First upgrade any nodes still on ${behind}, to ${minorOf(nodes)}.`), patch, allowed],
      " ",
    );
  });
}
