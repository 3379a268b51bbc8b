import { groupBy } from "../../base/collections.js";
import { compareMinors } from "../../model/minors.js";
import { isTakenAt } from "../../model/timeline.js";
import { asOneUse, type Use } from "../../model/use.js";
import { bold, link, rich, sentence } from "../../reply/reply.js";
import type { Finding, Rule, RuleInput, Status } from "../finding.js";

/** What a Kubernetes minor, or a provider from that minor on, demands of a node. */
interface Requirement {
  since: string;
  status: Status;
  /** Whether a use is of a node that does not meet it. */
  fails(use: Use, input: RuleInput): boolean;
  verdict: string;
  reason: string;
  advice: string;
  /** A pull request of Kubernetes, or a title and an address. */
  source: number | [string, string];
}

const named = (pattern: RegExp) => (use: Use) =>
  use.subject.type === "node" && pattern.test(use.subject.name);
const olderThan = (name: string, minor: string) => (use: Use) =>
  use.subject.name === name && use.value !== undefined && compareMinors(use.value, minor) < 0;

const AMAZON_LINUX_2 = {
  since: "1.33",
  verdict: "has no EKS image from 1.33",
  advice: "Move the nodes to Amazon Linux 2023 or Bottlerocket first.",
  source: [
    "EKS user guide",
    "https://docs.aws.amazon.com/eks/latest/userguide/eks-ami-deprecation-faqs.html",
  ],
} satisfies Partial<Requirement>;

/** The names are those that inventory/readers/nodes.ts gives. */
const CGROUP_V1 =
  /^(?:Amazon Linux 2|AmazonLinux2|AL2|Ubuntu ?(?:1[468]|20)\.?04|Debian (?:[89]|10)|(?:RHEL|CentOS|Rocky Linux|AlmaLinux|Oracle Linux) [78]|SLES (?:12|15 SP[1-5])|CBL-Mariner)$/;

/** Where a node fails several, the first of the most serious is reported. */
const REQUIREMENTS: Requirement[] = [
  {
    since: "1.24",
    status: "removed",
    fails: named(/^dockershim$/),
    verdict: "was removed in 1.24",
    reason: "the kubelet cannot use Docker Engine by itself",
    advice: "Move the nodes to containerd or CRI-O first, or install cri-dockerd.",
    source: 97252,
  },
  {
    since: "1.26",
    status: "unsupported",
    fails: olderThan("containerd", "1.6"),
    verdict: "is too old from 1.26",
    reason: "the kubelet will not start without version 1 of the CRI",
    advice: "Upgrade containerd to 1.6 or later first.",
    source: 110618,
  },
  {
    ...AMAZON_LINUX_2,
    status: "unsupported",
    fails: named(/^(?:AmazonLinux2|AL2)$/),
    reason: "these nodes cannot be created",
  },
  {
    ...AMAZON_LINUX_2,
    status: "at-risk",
    fails: named(/^Amazon Linux 2$/),
    reason: "these nodes cannot follow the control plane",
  },
  {
    since: "1.32",
    status: "at-risk",
    fails: named(/^CBL-Mariner$/),
    verdict: "(Azure Linux 2.0) is retired on AKS after 1.31",
    reason: "the upgrade changes the nodes' OS",
    advice: "Test the workloads on Azure Linux 3.0 first.",
    source: ["AKS announcement", "https://github.com/Azure/AKS/issues/4988"],
  },
  {
    since: "1.35",
    status: "at-risk",
    fails: named(CGROUP_V1),
    verdict: "uses cgroup v1 by default",
    reason: "the kubelet will not start on it from 1.35",
    advice: "Switch the nodes to cgroup v2 first, or set `failCgroupV1: false` in the kubelet's config.",
    source: 134298,
  },
  {
    since: "1.32",
    status: "at-risk",
    fails: (use, { provider }) => !provider && olderThan("kernel", "4.19")(use),
    verdict: "is older than kubeadm supports from 1.32",
    reason: "its preflight check fails or warns",
    advice: "Move the nodes to a maintained long-term kernel first.",
    source: 128149,
  },
];

/** A node's runtime, kernel and OS. Nodes that are alike share one finding. */
export const nodes: Rule = {
  findings(input) {
    const { catalog, inventory, target } = input;
    const uses = inventory.uses.filter(
      ({ subject }) => subject.type === "node" || subject.name === "containerd",
    );
    return [...groupBy(uses, ({ subject, value }) => `${subject.name} ${value}`).values()].flatMap(
      (alike) => {
        const use = asOneUse(alike);
        return REQUIREMENTS.filter(({ since, fails }) => isTakenAt(since, target) && fails(use, input)).map(
          ({ since, status, verdict, reason, advice, source }): Finding => ({
            use,
            type: "node",
            status,
            since,
            name: rich([use.subject.name, use.value].filter(Boolean).join(" ")),
            description: rich(bold(verdict), `, so ${reason}`),
            sources: rich(
              typeof source === "number"
                ? link(`#${source}`, `${catalog.project.pullUrl}${source}`)
                : link(...source),
            ),
            advice: sentence(advice),
          }),
        );
      },
    );
  },
};
