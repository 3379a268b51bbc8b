import { newestFirst } from "../../model/versions.js";
import { addonCveDocuments } from "../addons/cves.js";
import { addonDocuments } from "../addons/documents.js";
import type { Source } from "../source.js";
import { changelogs, minorList } from "./changelogs.js";
import { history } from "./history.js";
import { labelIndex, labelsOf, releaseDates, sigNames } from "./side-documents.js";
import { cveRangeDocuments } from "./tables/cve-ranges.js";
import { branchGateLists } from "./tables/feature-gates.js";
import { gatePages } from "./tables/gate-pages.js";
import { tableDocuments } from "./tables/index.js";

export const kubernetes: Source = {
  project: {
    name: "kubernetes",
    title: "Kubernetes",
    groupNoun: "SIG",
    groupPrefix: "SIG ",
    runsOnClusters: true,
    pullUrl: "https://github.com/kubernetes/kubernetes/pull/",
    releaseUrl: "https://github.com/kubernetes/kubernetes/releases/tag/v",
    aliases: ["k8s"],
  },
  shipped: history,
  documents: (facts) => [
    minorList,
    ...changelogs(facts.minors ?? []),
    sigNames,
    releaseDates,
    ...tableDocuments,
    ...cveRangeDocuments(facts),
    ...addonDocuments,
    ...addonCveDocuments(facts),
    ...branchGateLists(facts),
    ...gatePages(facts),
    labelIndex,
    ...(facts.labelledVersions ?? []).toSorted(newestFirst).map(labelsOf),
  ],
};
