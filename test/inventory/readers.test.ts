import { load } from "js-yaml";
import { expect, it } from "vitest";
import { readManifest } from "../../src/inventory/manifest.js";
import { usesOf } from "../../src/inventory/uses.js";

/** Each use but the object's own version and fields, as `owner name=value`. */
function used(text, file = "", types = ["flag", "gate", "plugin", "label", "metric"]) {
  const { uses, problems } = readManifest(text, { file });
  expect(problems).toEqual([]);
  return uses
    .filter(({ subject }) => types.includes(subject.type))
    .map(
      ({ subject: { type, owner, name }, value }) =>
        `${owner ? `${owner} ` : ""}${name}${value && type !== "field" ? `=${value}` : ""}`,
    );
}

const object = (apiVersion, kind, rest) =>
  JSON.stringify({ apiVersion, kind, metadata: { name: "a" }, ...rest });
const pod = (spec) => object("v1", "Pod", { spec });
const running = (container) => pod({ containers: [container] });

it.each([
  ["a command", { command: ["kube-scheduler", "--port=0"] }],
  ["a path, and args", { command: ["/usr/local/bin/kube-scheduler"], args: ["--port", "0"] }],
  [
    "an image's entry point",
    { image: "example.com:5000/kube-scheduler-amd64:v1@sha256:0", args: ["--port=0"] },
  ],
  ["args that name the program", { image: "example.com/tools", args: ["kube-scheduler", "--port=0"] }],
  ["a launcher", { command: ["/go-runner"], args: ["--log-file=/a", "/bin/kube-scheduler", "--port=0"] }],
  ["hyperkube", { command: ["/hyperkube", "scheduler", "--port=0"] }],
  [
    "sh -c",
    { command: ["/bin/sh", "-c", "mkfifo --mode=1 p; exec kube-scheduler --port=0 2>&1 | tee --append p"] },
  ],
  ["a subshell", { command: ["sh", "-c", "(kube-scheduler --port)"] }],
  [
    "a script",
    {
      command: ["bash", "-euo", "pipefail", "-c"],
      args: ["# it's --old\nA=b kube-scheduler \\\n  '--port=0'\n"],
    },
  ],
  ['sh -c with "$@"', { command: ["sh", "-c", 'exec kube-scheduler "$@"', "--"], args: ["--port=0"] }],
])("finds a flag behind %s", (_, container) => {
  expect(used(running(container))).toEqual(["kube-scheduler --port"]);
});

it.each([
  [{ command: ["kubelet-inspector", "--port=0", "--feature-gates=QuietDrain=true"] }],
  [{ image: "example.com/kube-scheduler", command: ["/bin/sleep", "--port=0"] }],
  [{ image: "example.com/kube-scheduler/metrics", args: ["--port=0"] }],
  [{ command: ["journalctl", "-u", "kubelet", "--port=0"] }],
  [{ command: ["sh", "-c", "sudo systemctl restart kubelet --port"] }],
  [{ command: ["sh", "-c", "echo kubelet --port=0"] }],
])("leaves another program's flags alone: %j", (container) => {
  expect(used(running(container))).toEqual([]);
});

it("reads gates and admission plugins out of their flags, and no other value", () => {
  const command = ["kube-apiserver", "--feature_gates", "A1=True, kube:B1=0,C1=$(C)", "--token=hunter2"];
  const text = running({ command, args: ["--disable-admission-plugins=Initializers,PodPreset"] });
  expect(used(text)).toEqual([
    "kube-apiserver --feature-gates",
    "A1=true",
    "B1=false",
    "C1",
    "kube-apiserver --token",
    "kube-apiserver --disable-admission-plugins",
    "admission Initializers",
    "admission PodPreset",
  ]);
  expect(JSON.stringify(usesOf(load(text)))).not.toContain("hunter2");
});

const KUBEADM = "kubeadm.k8s.io/v1beta3";

it.each([
  [
    object(KUBEADM, "ClusterConfiguration", { scheduler: { extraArgs: { port: "0" } } }),
    ["kube-scheduler --port"],
  ],
  [
    object(KUBEADM, "ClusterConfiguration", {
      apiServer: { extraArgs: [{ name: "feature-gates", value: "A1=true" }] },
    }),
    ["kube-apiserver --feature-gates", "A1=true"],
  ],
  [
    object(KUBEADM, "JoinConfiguration", { nodeRegistration: { kubeletExtraArgs: { v: "2" } } }),
    ["kubelet --v"],
  ],
  [
    object("controlplane.cluster.x-k8s.io/v1beta1", "KubeadmControlPlane", {
      spec: {
        kubeadmConfigSpec: { clusterConfiguration: { controllerManager: { extraArgs: { port: "0" } } } },
      },
    }),
    ["kube-controller-manager --port"],
  ],
  [
    object("kind.x-k8s.io/v1alpha4", "Cluster", {
      featureGates: { A1: true },
      nodes: [
        { kubeadmConfigPatches: ["kind: ClusterConfiguration\napiServer:\n  extraArgs:\n    port: '0'\n"] },
      ],
    }),
    ["A1=true", "kube-apiserver --port"],
  ],
  [
    object("kops.k8s.io/v1alpha2", "Cluster", { spec: { kubelet: { featureGates: { A1: "false" } } } }),
    ["A1=false"],
  ],
  [
    "kubelet-arg:\n  - network-plugin=cni\nkube-proxy-arg: v=2",
    ["kubelet --network-plugin", "kube-proxy --v"],
  ],
  [
    object("example.com/v1", "Airflow", {
      spec: { scheduler: { extraArgs: { port: "0" } }, featureGates: { A1: true } },
    }),
    [],
  ],
])("reads what an installer hands to the programs: %s", (text, expected) => {
  expect(used(text)).toEqual(expected);
});

it("reads a config inside a ConfigMap, with its lines, and no other object there", () => {
  const text = `apiVersion: v1
kind: ConfigMap
metadata: {name: kubelet-config}
data:
  job: |
    apiVersion: batch/v1beta1
    kind: CronJob
  kubelet: |
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    featureGates:
      # QuietDrain is for the batch nodes
      QuietDrain: true
`;
  expect(readManifest(text).uses).toMatchObject([
    { subject: { type: "api", name: "v1" }, line: 1 },
    { subject: { type: "config", owner: "KubeletConfiguration" }, line: 9, object: { kind: "ConfigMap" } },
    { subject: { name: "QuietDrain" }, value: "true", line: 13 },
  ]);
});

it.each([
  ['KUBELET_KUBEADM_ARGS="--a=1 --b 2"\nDOCKER_OPTS="--c"', ""],
  ["# --c\nexport KUBELET_EXTRA_ARGS='--a=1\n  --b'\n", ""],
  ["KUBELET_EXTRA_ARGS=--a=1 --b\r\n", ""],
  ["KUBELET_ARGS = “--a=1 --b”", ""],
  ['KUBE_LOG="--a"\nKUBELET_ARGS="--b=\\"x y\\""', ""],
  ['DAEMON_ARGS="--a --b"', "/etc/default/kubelet"],
  ['[Service]\nEnvironment="KUBELET_A=--a" "KUBELET_B=--b" "HTTP_PROXY=--c"', ""],
  [
    "[Service]\nExecStartPre=/bin/mkdir --c\nExecStart=\nExecStart=-/usr/bin/kubelet \\\n --a \\\n# --c \\\n --b $MORE",
    "",
  ],
  ["[Unit]\nDescription=The node's agent\n[Service]\nExecStart=/bin/sh -c 'kubelet --a --b'", ""],
])("reads the kubelet's flags in %j", (text, file) => {
  expect(used(text, file)).toEqual(["kubelet --a", "kubelet --b"]);
});

it("gives a flag in a unit its own line, and takes another program's unit for nothing", () => {
  const unit = "[Service]\nExecStart=kubelet \\\n --runtime-endpoint=a \\\n --runtime=b\n";
  expect(readManifest(unit).uses.map(({ line }) => line)).toEqual([3, 4]);
  expect(readManifest(unit.replace("kubelet", "dockerd"))).toMatchObject({ objects: 0, uses: [] });
});

it.each([
  [
    object("batch/v1", "CronJob", {
      spec: { jobTemplate: { spec: { template: { spec: { volumes: [{ rbd: {} }] } } } } },
    }),
  ],
  [
    object("example.com/v1", "Rollout", {
      spec: { template: { spec: { volumes: [{ name: "cephfs", rbd: {} }] } } },
    }),
  ],
  [object("v1", "PersistentVolume", { spec: { rbd: {}, csi: { driver: "cephfs" } } })],
  [object("storage.k8s.io/v1", "StorageClass", { provisioner: "kubernetes.io/rbd" })],
])("finds the volume plugin in %s", (text) => {
  expect(used(text)).toEqual(["volume rbd"]);
});

it("finds Kubernetes' own keys wherever they select, tolerate or annotate", () => {
  const key = (name) => `${name}.kubernetes.io/k`;
  const annotations = { [key("a")]: "", "container.b.kubernetes.io/web": "", "example.com/k": "" };
  const term = { labelSelector: { matchExpressions: [{ key: key("e") }] }, topologyKey: key("f") };
  const spec = {
    nodeSelector: { [key("c")]: "", "app.kubernetes.io/name": "" },
    tolerations: [{ key: key("d") }],
    affinity: {
      podAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ podAffinityTerm: term }] },
    },
    topologySpreadConstraints: [{ topologyKey: key("g") }],
  };
  const text = object("apps/v1", "Deployment", { spec: { template: { metadata: { annotations }, spec } } });
  expect(used(text).sort()).toEqual([..."acdefg"].map(key).concat("container.b.kubernetes.io/*").sort());
  expect(
    used(
      `KUBELET_ARGS="--node-labels=${key("a")}=x,team=y --register-with-taints=${key("b")}:NoSchedule"`,
      "",
      ["label"],
    ),
  ).toEqual([key("a"), key("b")]);
});

it("names fields by their kind, and a pod's by Pod", () => {
  const fields = (text) => used(text, "", ["field"]);
  const template = (more) => ({
    spec: { template: { spec: { containers: [], serviceAccount: "a", ...more } } },
  });
  expect(fields(object("v1", "Service", { spec: { ports: [], loadBalancerIP: "" } }))).toEqual([
    "Service spec.loadBalancerIP",
  ]);
  expect(fields(object("apps/v1", "Deployment", template()))).toEqual(["Pod spec.serviceAccount"]);
  expect(fields(object("apps/v1", "Deployment", template({ serviceAccountName: "a" })))).toEqual([]);
  const hooked = { lifecycle: { preStop: { tcpSocket: {} } } };
  expect(fields(pod({ containers: [hooked], resourceClaims: [{ source: {} }], hostPID: false }))).toEqual([
    "Pod spec.containers.lifecycle.preStop.tcpSocket",
    "Pod spec.resourceClaims",
    "Pod spec.resourceClaims.source",
  ]);
  expect(fields(object("example.com/v1", "Service", { spec: { loadBalancerIP: "" } }))).toEqual([]);
});

const QUERY = `sum by (node_name) (rate(a_total{job_name="b_total"}[$__rate_interval])) # c_total
  / on (pod_name) group_left (x_y) histogram_quantile(0.9, job:d_total:rate) + {__name__="e_total"}`;
const panel = { targets: [{ expr: QUERY }] };

it.each([
  ["a rule file", JSON.stringify({ groups: [{ rules: [{ record: "f_total", expr: QUERY }] }] })],
  [
    "a PrometheusRule",
    object("monitoring.coreos.com/v1", "PrometheusRule", {
      spec: { groups: [{ rules: [{ expr: QUERY }] }] },
    }),
  ],
  ["a dashboard", JSON.stringify({ dashboard: { panels: [{ type: "row", panels: [panel] }] } })],
  [
    "a dashboard in a ConfigMap",
    object("v1", "ConfigMap", { data: { "a.json": JSON.stringify({ panels: [panel] }) } }),
  ],
  [
    "a dashboard's variables",
    JSON.stringify({
      templating: {
        list: [
          { type: "query", query: 'label_values(e_total{a="b",c="d"}, pod_name)' },
          { type: "query", query: { query: "query_result(a_total)" } },
          { type: "query", query: "label_values(pod_name)" },
          { type: "custom", query: "b_total" },
        ],
      },
    }),
  ],
])("finds the metrics, and only those, in %s", (_, text) => {
  expect(used(text).sort()).toEqual(["a_total", "e_total"]);
});

it("reads scheduler plugins, and how a kubeconfig signs in", () => {
  const plugins = { score: { enabled: [{ name: "SelectorSpread" }], disabled: [{ name: "NodeLabel" }] } };
  const scheduler = object("kubescheduler.config.k8s.io/v1", "KubeSchedulerConfiguration", {
    profiles: [{ plugins }],
  });
  expect(used(scheduler)).toEqual(["scheduler SelectorSpread"]);
  const users = [
    { user: { "auth-provider": { name: "gcp" } } },
    { user: { exec: { apiVersion: "client.authentication.k8s.io/v1alpha1" } } },
  ];
  expect(used(object("v1", "Config", { users }), "", ["plugin", "config"])).toEqual([
    "auth gcp",
    "ExecCredential client.authentication.k8s.io/v1alpha1",
  ]);
});

it("gives each use the line on which it stands, in block and flow style", () => {
  const text = `# a comment
apiVersion: v1
kind: List
items:
  -
  - {apiVersion: v1, kind: Secret}
  - "kind": Pod
    "apiVersion": v1
    spec:
      volumes:
        [{name: a,
          rbd: {}}]
      containers:
        - command:
            - kubelet
            # why
            - --a
            - "--b"
`;
  const lines = readManifest(text).uses.map(({ subject, line }) => `${subject.name} ${line}`);
  expect(lines).toEqual(["v1 6", "v1 8", "--a 17", "--b 18", "rbd 12"]);
});

it.each([
  ["k3s' unit", "[Service]\nExecStart=/bin/k3s \\\n server '--kubelet-arg' \\\n 'log-dir=/a' --disable=b"],
  ["a joined value", "[Service]\nExecStart=/bin/rke2 agent --kubelet-arg=--log-dir=/a --etcd-arg=b=c"],
  ["RKE's cluster.yml", "services: {kubelet: {extra_args: {log-dir: /a}}, etcd: {extra_args: {b: c}}}"],
  ["Talos' machine config", "version: v1alpha1\nmachine: {kubelet: {extraArgs: {log-dir: /a}}}"],
  [
    "eksctl's bootstrap command",
    object("eksctl.io/v1alpha5", "ClusterConfig", {
      nodeGroups: [
        { overrideBootstrapCommand: "/etc/eks/bootstrap.sh a --kubelet-extra-args '--log-dir /a'" },
      ],
    }),
  ],
])("finds the arguments that an installer hands on in %s", (_, text) => {
  expect(used(text)).toEqual(["kubelet --log-dir"]);
});

it("keeps a value only if it names a part that has gone", () => {
  const cloud = (name) => used(running({ command: ["kubelet", "--cloud-provider", name] }));
  expect(cloud("aws")).toEqual(["kubelet --cloud-provider", "kubelet --cloud-provider=aws"]);
  expect(cloud("ours")).toEqual(["kubelet --cloud-provider"]);
  const proxy = object("kubeproxy.config.k8s.io/v1alpha1", "KubeProxyConfiguration", { mode: "userspace" });
  expect(used(proxy, "", ["field"])).toContain("KubeProxyConfiguration mode=userspace");
});

it("passes over the seccomp annotation beside the field that replaced it", () => {
  const key = "seccomp.security.alpha.kubernetes.io/pod";
  const annotated = (spec) => used(object("v1", "Pod", { metadata: { annotations: { [key]: "a" } }, spec }));
  expect(annotated({})).toEqual([key]);
  expect(annotated({ securityContext: { seccompProfile: { type: "RuntimeDefault" } } })).toEqual([]);
});
