import { readFileSync } from "node:fs";
import { type Build, CLOSED_PORT } from "../builds.js";

const VERSIONS = ["v1alpha1", "v1alpha2", "v1beta1", "v1beta2", "v1beta3", "v1beta4", "v1"];

const UNREADABLE =
  /no kind .* is registered|an old API spec|experimental API spec|unknown (?:config|API)|no \w+ or \w+ kind was found/i;

const SCHEDULER = "KubeSchedulerConfiguration";

function runScheduler(build: Build, apiVersion: string, rest: object = {}): Promise<string> {
  const file = build.write("scheduler.json", JSON.stringify({ apiVersion, kind: SCHEDULER, ...rest }));
  const ports = build.version < "1.23" ? ["--secure-port=0", "--port=0"] : ["--secure-port=0"];
  const written = build.write("scheduler.out", "");
  const args = [`--config=${file}`, `--master=http://${CLOSED_PORT}`, `--write-config-to=${written}`];
  return build
    .run("kube-scheduler", [...args, ...ports])
    .then((said) => said + readFileSync(written, "utf8"));
}

/** Each has the program read a config and end: none is left to start. */
const READERS: { group: string; kinds: string[]; read(build: Build, apiVersion: string): Promise<string> }[] =
  [
    {
      group: "kubeadm.k8s.io",
      kinds: ["ClusterConfiguration", "InitConfiguration", "JoinConfiguration"],
      read(build, apiVersion) {
        // What is left out, kubeadm would look up on the machine or the internet.
        const init = {
          kind: "InitConfiguration",
          localAPIEndpoint: { advertiseAddress: "192.0.2.1" },
          nodeRegistration: { name: "probe", criSocket: `unix://${build.write("no.sock", "")}` },
        };
        const cluster = { kind: "ClusterConfiguration", kubernetesVersion: `v${build.version}` };
        const text = [init, cluster].map((part) => JSON.stringify({ apiVersion, ...part })).join("\n---\n");
        return build.run("kubeadm", [
          "config",
          "images",
          "list",
          `--config=${build.write("kubeadm.yaml", text)}`,
        ]);
      },
    },
    { group: "kubescheduler.config.k8s.io", kinds: [SCHEDULER], read: runScheduler },
    {
      group: "kubeproxy.config.k8s.io",
      kinds: ["KubeProxyConfiguration"],
      read(build, apiVersion) {
        const file = build.write(
          "proxy.json",
          JSON.stringify({ apiVersion, kind: "KubeProxyConfiguration" }),
        );
        return build.run("kube-proxy", [
          `--config=${file}`,
          `--write-config-to=${build.write("proxy.out", "")}`,
        ]);
      },
    },
    {
      group: "kubelet.config.k8s.io",
      kinds: ["KubeletConfiguration"],
      read(build, apiVersion) {
        // The kubelet ends at the unknown gate, right after it has read the file.
        const config = { apiVersion, kind: "KubeletConfiguration", featureGates: { NoSuchGate: true } };
        return build.run("kubelet", [`--config=${build.write("kubelet.json", JSON.stringify(config))}`]);
      },
    },
  ];

export interface ConfigAnswer {
  apiVersion: string;
  kinds: string[];
  accepted: boolean;
  deprecated: boolean;
  said: string;
}

export async function probeConfigs(build: Build): Promise<ConfigAnswer[]> {
  const answers: ConfigAnswer[] = [];
  for (const { group, kinds, read } of READERS) {
    for (const apiVersion of VERSIONS.map((version) => `${group}/${version}`)) {
      const said = await read(build, apiVersion);
      const deprecated = /deprecated API spec|Configuration \w+ is deprecated/.test(said);
      // kubeadm only warns of a deprecated version at first, and later refuses it in the same words.
      const isRefused =
        UNREADABLE.test(said) || (group === "kubeadm.k8s.io" && !said.includes("/kube-apiserver:"));
      answers.push({ apiVersion, kinds, accepted: !isRefused, deprecated, said: said.slice(0, 600) });
    }
  }
  return answers;
}

/** The scheduler prints the plugins that are on by default. These never were, and it has no list of them. */
const OPTIONAL_PLUGINS = [
  "CinderLimits",
  "DynamicResources",
  "NodeLabel",
  "NodeResourcesMostAllocated",
  "RequestedToCapacityRatio",
  "SelectorSpread",
  "ServiceAffinity",
];

export async function defaultSchedulerPlugins(build: Build, apiVersion: string): Promise<string[]> {
  const written = await runScheduler(build, apiVersion);
  return [...new Set(written.match(/(?<=\bname: )[A-Z]\w+$/gm))];
}

/** Which of the candidates, and of the optional plugins, the scheduler has. */
export async function probeSchedulerPlugins(build: Build, apiVersion: string, candidates: string[]) {
  const known = await defaultSchedulerPlugins(build, apiVersion);
  const others = new Set([...candidates, ...OPTIONAL_PLUGINS].filter((name) => !known.includes(name)));
  for (const name of build.spelt("kube-scheduler", others)) {
    // A plugin can stay under `multiPoint` for a minor after the single extension points refuse it.
    const point = build.version < "1.23" ? "filter" : "multiPoint";
    const said = await runScheduler(build, apiVersion, {
      profiles: [{ plugins: { [point]: { enabled: [{ name }] } } }],
    });
    if (!/does not exist|was removed|(?:was|is) invalid/.test(said)) known.push(name);
  }
  return known;
}

/** Given a command to get its token from, gcp does not look for a cloud. The others stop at their empty config. */
const AUTH_PROVIDERS = { gcp: { "cmd-path": "/bin/false" }, azure: {}, oidc: {}, openstack: {} };

/** By auth provider, what kubectl says to a kubeconfig that names it. */
export async function probeAuthPlugins(build: Build): Promise<Record<string, string>> {
  const answers: Record<string, string> = {};
  for (const [name, config] of Object.entries(AUTH_PROVIDERS)) {
    const kubeconfig = JSON.stringify({
      "current-context": "probe",
      contexts: [{ name: "probe", context: { cluster: "probe", user: "probe" } }],
      clusters: [{ name: "probe", cluster: { server: `https://${CLOSED_PORT}` } }],
      users: [{ name: "probe", user: { "auth-provider": { name, config } } }],
    });
    const file = build.write("kubeconfig.json", kubeconfig);
    answers[name] = await build.run("kubectl", [`--kubeconfig=${file}`, "get", "--raw=/"]);
  }
  return answers;
}
