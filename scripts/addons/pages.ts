import type { AddonApi, AddonFacts, AddonRange } from "../../src/model/addon.js";
import { compareVersions, minorOf } from "../../src/model/versions.js";
import { readRange, readRelease } from "../../src/projects/addons/documents.js";
import { parseYaml } from "../../src/projects/kubernetes/tables/table.js";
import { cellOf, tableRows } from "./markdown.js";

/** A file in a repository, as `OWNER/REPO/BRANCH/PATH`, in a form that only a maintainer should have to follow. */
export interface Page {
  path: string;
  read(body: string, url: string): Partial<AddonFacts>;
}

const range = (addon: string, version: string, text: string, url: string): AddonRange => ({
  addon,
  version,
  ...readRange(text),
  url,
});

/** `Aug 07, 2026`, `December, 9 2025`, `2026/11/08`. An estimate such as `~ Dec 2026` is no date. */
function dateIn(text = ""): string | undefined {
  const time = /~|release/i.test(text) ? Number.NaN : Date.parse(`${text} UTC`);
  return Number.isNaN(time) ? undefined : new Date(time).toISOString().slice(0, 10);
}

interface Columns {
  release: RegExp;
  kubernetes: RegExp;
  endOfLife?: RegExp;
  alsoTested?: RegExp;
  chart?: RegExp;
}

/** A table with a row for each release. */
function table(addon: string, path: string, columns: Columns): Page {
  return {
    path,
    read(body, url) {
      const rows = tableRows(body).flatMap((row) => {
        const version = readRelease(cellOf(row, columns.release)?.replace(/ LTS$/, "") ?? "");
        // After a slash come OpenShift's versions.
        const text = cellOf(row, columns.kubernetes)?.replace(/\/.*/, "");
        return version && text && text.trim() !== "TBD" ? { row, version, text } : [];
      });
      const optional = (row: Record<string, string>, heading?: RegExp) => heading && cellOf(row, heading);
      return {
        addonRanges: rows.map(({ row, version, text }) => ({
          ...range(addon, version, text, url),
          alsoTested: optional(row, columns.alsoTested)?.match(/1\.\d+/g) ?? undefined,
        })),
        addonCycles: rows.flatMap(({ row, version }) => {
          const endOfLife = dateIn(optional(row, columns.endOfLife));
          return endOfLife ? { addon, version: minorOf(version), endOfLife, url } : [];
        }),
        addonVersions: rows.flatMap(({ row, version }) => {
          const chart = readRelease(optional(row, columns.chart)?.replace(/\.$/, "") ?? "");
          return chart ? mappings(addon, "chart", chart, version) : [];
        }),
      };
    },
  };
}

/** The exact pair, and that of their minors for a patch that the page does not list. */
const mappings = (addon: string, component: string, componentVersion: string, version: string) => [
  { addon, component, componentVersion, version },
  { addon, component, componentVersion: minorOf(componentVersion), version: minorOf(version) },
];

/** A page for one release, whose range `find` picks out. */
const releasePage = (addon: string, version: string, path: string, find: (body: string) => string): Page => ({
  path,
  read: (body, url) => ({ addonRanges: [range(addon, version, find(body), url)] }),
});

const found = (pattern: RegExp) => (body: string) => pattern.exec(body)?.slice(1).join(" ") ?? "";
const column = (heading: RegExp) => (body: string) =>
  tableRows(body)
    .flatMap((row) => cellOf(row, heading)?.match(/^v?1\.\d+/) ?? [])
    .join();

/** Rows that hold for every later release, up to the next of them. */
const steps = (addon: string, path: string, find: (body: string) => [string, string][]): Page => ({
  path,
  read: (body, url) => ({
    addonRanges: find(body).map(([version, text]) => ({
      ...range(addon, version, text, url),
      andLater: true,
    })),
  }),
});

/** external-dns has Kubernetes in the rows and its own releases in the columns. */
function externalDnsGrid(body: string): [string, string][] {
  const rows = tableRows(body).filter((row) => row.ExternalDNS?.startsWith("Kubernetes"));
  return Object.keys(rows[0] ?? {})
    .slice(1)
    .map((heading) => {
      const fitting = rows
        .filter((row) => row[heading]?.includes("check_mark"))
        .map((row) => row.ExternalDNS ?? "");
      const minors = fitting.join().match(/1\.\d+/g) ?? [];
      const oldest = /^\w+ ≤/.test(fitting[0] ?? "") ? "1.0" : minors[0];
      const text = /≥ [\d.]+$/.test(fitting.at(-1) ?? "") ? `${oldest}+` : `${oldest} - ${minors.at(-1)}`;
      return [/≥ (\d+\.\d+)/.exec(heading)?.[1] ?? "0.0", text];
    });
}

/** containerd lists, for each Kubernetes minor, the oldest patch of each of its own minors that it recommends. */
const containerd: Page = {
  path: "containerd/containerd/main/RELEASES.md",
  read(body, url) {
    const floors = tableRows(body).flatMap((row) =>
      (row["containerd Version"]?.match(/\d+\.\d+\.\d+/g) ?? []).map((version) => ({
        version,
        minor: row["Kubernetes Version"] ?? "",
      })),
    );
    const addonRanges = floors.flatMap(({ version }) => {
      const met = floors.filter(
        (floor) =>
          minorOf(floor.version) === minorOf(version) && compareVersions(floor.version, version) <= 0,
      );
      return range("containerd", version, met.map(({ minor }) => minor).join(), url);
    });
    return { addonRanges };
  },
};

const calicoOperator = (version: string): Page => ({
  path: `tigera/docs/main/calico_versioned_docs/version-${version}/releases.json`,
  read: (body) => ({
    addonVersions: JSON.parse(body).flatMap((release) => {
      const [operator, own] = [release["tigera-operator"].version, release.title].map(readRelease);
      return operator && own ? mappings("calico", "operator", operator, own) : [];
    }),
  }),
});

/** Flux's controllers reached 1.0 with Flux 2.0, but for helm-controller, which did with 2.3. */
const FLUX_OFFSETS = { "source-controller": 0, "kustomize-controller": 0, "helm-controller": 3 };

function fluxPage(minor: number): Page {
  const path = `fluxcd/website/v2-${minor}/content/en/flux/installation/_index.md`;
  const page = releasePage("flux", `2.${minor}`, path, (body) => `${column(/^Kubernetes version$/)(body)}+`);
  const addonVersions = Object.entries(FLUX_OFFSETS).flatMap(([component, offset]) =>
    Array.from({ length: minor - offset + 1 }, (_, own) => ({
      addon: "flux",
      component,
      componentVersion: `1.${own}`,
      version: `2.${own + offset}`,
    })),
  );
  return { path, read: (body, url) => ({ ...page.read(body, url), addonVersions }) };
}

const pluto: Page = {
  path: "FairwindsOps/pluto/master/versions.yaml",
  read(body, url) {
    const rows = parseYaml(body)["deprecated-versions"];
    const addonApis = rows
      .filter(({ component, version }) => component !== "k8s" && version.includes("/"))
      .map(
        (row): AddonApi => ({
          addon: row.component,
          apiVersion: row.version,
          kind: row.kind || undefined,
          deprecatedIn: minorOf(row["deprecated-in"]),
          removedIn: minorOf(row["removed-in"]),
          // The table gives cert-manager's ACME kinds the group of its other kinds.
          replacement:
            (/^(?:Challenge|Order)$/.test(row.kind) ? "acme." : "") + row["replacement-api"] || undefined,
          url,
        }),
      );
    return { addonApis };
  },
};

/** Clusters got the snapshotter's releases with the Kubernetes minors named. */
const SNAPSHOT_APIS: AddonApi[] = [
  { version: "v1alpha1", removedIn: "2.0", shippedWith: "1.17" },
  { version: "v1beta1", deprecatedIn: "4.1", removedIn: "6.0", shippedWith: "1.24" },
].map(({ version, ...row }) => ({
  addon: "external-snapshotter",
  apiVersion: `snapshot.storage.k8s.io/${version}`,
  ...row,
  replacement: "snapshot.storage.k8s.io/v1",
  url: `https://github.com/kubernetes-csi/external-snapshotter/releases/tag/v${row.removedIn}.0`,
}));

/** The alpha kinds were renamed as well, so no version alone replaces them. */
const KARPENTER_APIS: AddonApi[] = [
  { apiVersion: "karpenter.sh/v1alpha5", removedIn: "0.33" },
  { apiVersion: "karpenter.k8s.aws/v1alpha1", removedIn: "0.33" },
  { apiVersion: "karpenter.sh/v1beta1", removedIn: "1.1", replacement: "karpenter.sh/v1" },
  { apiVersion: "karpenter.k8s.aws/v1beta1", removedIn: "1.1", replacement: "karpenter.k8s.aws/v1" },
].map((row) => ({ addon: "karpenter", ...row, url: "https://karpenter.sh/docs/upgrade-guide" }));

/** Removed versions of custom resources that no table lists. */
export const UNLISTED_APIS = [...SNAPSHOT_APIS, ...KARPENTER_APIS];

/** To add a release that has a page of its own, add its number here. */
export const PAGES: Page[] = [
  table("cert-manager", "cert-manager/website/master/content/docs/releases/README.md", {
    release: /^Release$/,
    kubernetes: /^(?:Supported|Compatible) Kubernetes/,
    endOfLife: /^EOL$/,
  }),
  table("ingress-nginx", "kubernetes/ingress-nginx/main/README.md", {
    release: /^Ingress-NGINX/,
    kubernetes: /^k8s/,
    chart: /^Helm/,
  }),
  ...["release-2.11", "release-2.14", "release-3.2", "stable"].map((branch) =>
    table("argo-cd", `argoproj/argo-cd/${branch}/docs/operator-manual/tested-kubernetes-versions.md`, {
      release: /^Argo CD/,
      kubernetes: /^Kubernetes/,
    }),
  ),
  table("metrics-server", "kubernetes-sigs/metrics-server/master/README.md", {
    release: /^Metrics Server$/,
    kubernetes: /^Supported/,
  }),
  table("external-secrets", "external-secrets/external-secrets/main/docs/introduction/stability-support.md", {
    release: /^ESO/,
    kubernetes: /^Kubernetes/,
    endOfLife: /^End of Life/,
  }),
  table("envoy-gateway", "envoyproxy/gateway/main/site/content/en/news/releases/matrix.md", {
    release: /^Envoy Gateway/,
    kubernetes: /^Kubernetes/,
    endOfLife: /^End of Life/,
  }),
  table("cloudnative-pg", "cloudnative-pg/cloudnative-pg/main/docs/src/supported_releases.md", {
    release: /^Version$/,
    kubernetes: /^Supported Kubernetes/,
    alsoTested: /^Tested, but/,
    endOfLife: /^End of life/,
  }),
  {
    path: "velero-io/velero/main/README.md",
    // It is expected to work from a first minor on, and tested up to a last one.
    read: (body, url) => ({
      addonRanges: tableRows(body).flatMap((row) => {
        const version = readRelease(row["Velero version"] ?? "");
        const text = `${cellOf(row, /^Expected/)?.replace("latest", "")} ${cellOf(row, /^Tested/)}`;
        return version ? range("velero", version, text, url) : [];
      }),
    }),
  },
  {
    path: "linkerd/website/main/linkerd.io/content/docs/reference/k8s-versions.md",
    read: (body, url) => ({
      addonRanges: tableRows(body).flatMap((row) => {
        const version = readRelease(row["Linkerd Version"] ?? "");
        return version ? range("linkerd", version, `${cellOf(row, /^Min/)} ${cellOf(row, /^Max/)}`, url) : [];
      }),
    }),
  },
  {
    path: "linkerd/website/main/linkerd.io/data/versions.yaml",
    read: (body) => ({
      addonVersions: parseYaml(body).map(({ version, edge }) => ({
        addon: "linkerd",
        component: "edge",
        componentVersion: edge.replace("edge-", ""),
        version,
      })),
    }),
  },
  ...["3.29", "3.30", "3.31", "3.32"].flatMap((version) => [
    releasePage(
      "calico",
      version,
      `tigera/docs/main/calico_versioned_docs/version-${version}/_includes/partials/_system-requirements.mdx`,
      found(/^We test.*\n\n((?:[-*] .*\n)+)/m),
    ),
    calicoOperator(version),
  ]),
  ...[3, 4, 5, 6, 7, 8, 9].map(fluxPage),
  ...["archives/1.8.2", "archives/1.9.2", "archives/1.10.2", "1.11.3", "1.12.1"].map((folder) =>
    releasePage(
      "longhorn",
      minorOf(folder.replace("archives/", "")),
      `longhorn/website/master/content/docs/${folder}/best-practices.md`,
      column(/^Release$/),
    ),
  ),
  ...["1.15", "1.16", "1.17", "1.18", "1.19", "1.20"].map((version) =>
    releasePage(
      "rook",
      version,
      `rook/rook/release-${version}/Documentation/Getting-Started/Prerequisites/prerequisites.md`,
      found(/^Kubernetes versions (\S+) through (\S+) are supported/m),
    ),
  ),
  steps("external-dns", "kubernetes-sigs/external-dns/master/README.md", externalDnsGrid),
  steps(
    "aws-load-balancer-controller",
    "kubernetes-sigs/aws-load-balancer-controller/main/docs/deploy/installation.md",
    (body) =>
      [...body.matchAll(/Controller v([\d.]+)\S* requires Kubernetes (\S+)/g)].map(([, own, text]) => [
        own,
        text,
      ]),
  ),
  steps(
    "prometheus-operator",
    "prometheus-operator/prometheus-operator/main/Documentation/getting-started/compatibility.md",
    (body) => [
      ["0.0", `${found(/before v\S+ require Kubernetes >= v(1\.\d+)/)(body)}+`],
      ...[...body.matchAll(/operator >= v([\d.]+) requires Kubernetes >= v(1\.\d+)/g)].map(
        ([, own, oldest]): [string, string] => [own, `${oldest}+`],
      ),
    ],
  ),
  containerd,
  pluto,
];
