import { apiEvents } from "../../src/derive/api-events.js";
import { gateEvents } from "../../src/derive/gate-events.js";

const row = (table, apiVersion, kind, rest) => ({
  table,
  url: `https://example.com/${table}`,
  apiVersion,
  kind,
  replacements: [],
  ...rest,
});

const to = (apiVersion: string, since?: string) => [{ apiVersion, since }];
const FLOW = "flowcontrol.apiserver.k8s.io";

/** A few rows of each lifecycle table. */
export const tables = {
  events: [
    ...apiEvents([
      row("pluto", `${FLOW}/v1beta1`, "FlowSchema", { removedIn: "1.29" }),
      row("guide", `${FLOW}/v1beta1`, "FlowSchema", {
        removedIn: "1.26",
        replacements: to(`${FLOW}/v1beta2`),
      }),
      row("guide", `${FLOW}/v1beta2`, "FlowSchema", {
        removedIn: "1.29",
        replacements: to(`${FLOW}/v1`, "1.29"),
      }),
      row("guide", "batch/v1beta1", "CronJob", { removedIn: "1.25", replacements: to("batch/v1", "1.21") }),
      row("pluto", "batch/v1beta1", "CronJob", { deprecatedIn: "1.21", removedIn: "1.25" }),
      row("guide", "extensions/v1beta1", "Ingress", {
        removedIn: "1.22",
        replacements: to("networking.k8s.io/v1", "1.19"),
      }),
      row("pluto", "extensions/v1beta1", "Ingress", { deprecatedIn: "1.14", removedIn: "1.22" }),
      row("guide", "policy/v1beta1", "PodSecurityPolicy", {
        removedIn: "1.25",
        advice: "Move to Pod Security Admission.",
      }),
      row("pluto", "audit.k8s.io/v1beta1", "Policy", {
        removedIn: "1.24",
        replacements: to("audit.k8s.io/v1"),
      }),
    ]),
    ...gateEvents(
      "QuietDrain",
      [
        { version: "1.23", stage: "alpha", onByDefault: false, locked: false },
        { version: "1.24", stage: "beta", onByDefault: true, locked: false },
      ],
      { source: { type: "code", url: "https://example.com/gates" }, knownThrough: "1.24" },
    ),
  ],
  advisories: [
    {
      id: "CVE-2022-0001",
      title: "A node reads other nodes' logs",
      url: "https://example.com/cve-1",
      description:
        "CVSS Rating: High (8.1)\n\n**Affected Versions**\n- kubelet <= v1.24.2\n\n### Fixed Versions\n- kubelet v1.24.3\n- kubelet v1.23.9\n\nThanks to all.",
    },
    {
      id: "CVE-2022-0002",
      title: "An add-on logs tokens",
      url: "https://example.com/cve-2",
      description: "**Fixed Versions**\n- token-addon >= 1.24.1",
    },
  ],
  supportPeriods: [
    { calendar: "endoflife.date", url: "https://example.com/eol", minor: "1.25", endOfLife: "2023-10-27" },
    {
      calendar: "kubernetes.io",
      url: "https://example.com/schedule",
      minor: "1.25",
      endOfLife: "2023-10-28",
    },
  ],
};
