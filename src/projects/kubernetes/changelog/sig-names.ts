import { sigLabel } from "../../../model/sigs.js";

/** SIGs, past and present, that old changelogs name without the word "SIG". */
const BARE_SIGS = new Set(
  `api-machinery apps architecture auth autoscaling aws azure cli cloud-provider cluster-lifecycle gcp
  instrumentation multicluster network node openstack release scalability scheduling storage testing ui vmware
  windows`.split(/\s+/),
);

const OLD_NAMES = new Map([
  ["node-components", "node"],
  ["kubectl-cli", "cli"],
  ["cli-improvements", "cli"],
  ["volumes", "storage"],
  ["vsphere", "vmware"],
  ["federation", "multicluster"],
  ["cluster-federation", "multicluster"],
]);

/** The SIG that a heading or a grouping bullet names, if it names one and nothing else. */
export function sigNamed(title: string): string | undefined {
  const written = sigLabel(title.replace(/ \(formerly .*/, ""));
  const label = OLD_NAMES.get(written) ?? written;
  return BARE_SIGS.has(label) || /^sig[ -]\w+(?:[ -]\w+)?$/i.test(title) ? label : undefined;
}

/** The SIGs in `SIG Apps, Node and API Machinery`. */
export function sigsListed(list: string): string[] {
  return list
    .split(/,|\band\b/)
    .map(sigLabel)
    .filter(Boolean);
}
