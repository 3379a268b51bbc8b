import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parse, stringify } from "yaml";
import type { startApiServer } from "./api-server.js";

export const SCAN_ROLE = parse(
  readFileSync(new URL("../../../deploy/scan-role.yaml", import.meta.url), "utf8"),
);

/** In a container's environment and a chart's values, from where it must never come out. */
export const SECRET_VALUE = "hunter2-do-not-repeat";

const containers = [
  { name: "app", image: "example.com/app:2.1", env: [{ name: "PASSWORD", value: SECRET_VALUE }] },
];

const inShop = (apiVersion: string, kind: string, name: string, rest: object, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: "shop", ...metadata },
  ...rest,
});

export const cronJob = (apiVersion: string, name: string, metadata = {}) => {
  const template = { spec: { restartPolicy: "Never", containers } };
  return inShop(
    apiVersion,
    "CronJob",
    name,
    { spec: { schedule: "0 3 * * *", jobTemplate: { spec: { template } } } },
    metadata,
  );
};

export const budget = (apiVersion: string, name: string) =>
  inShop(apiVersion, "PodDisruptionBudget", name, {
    spec: { minAvailable: 1, selector: { matchLabels: { app: name } } },
  });

export const deployment = (name: string, volume: object) => {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers, volumes: [{ name: "data", ...volume }] } };
  return inShop("apps/v1", "Deployment", name, { spec: { selector: { matchLabels: labels }, template } });
};

const node = (name: string, kubeletVersion: string) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: { name, labels: { "beta.kubernetes.io/os": "linux" } },
  status: { nodeInfo: { kubeletVersion } },
});

const configMap = (name: string, key: string, config: object) =>
  inShop("v1", "ConfigMap", name, { data: { [key]: stringify(config) } }, { namespace: "kube-system" });

export function helmRevision(
  name: string,
  revision: number,
  status: string,
  apiVersion: string,
  storage = "shop",
  chart?: object,
) {
  const release = {
    namespace: "shop",
    chart: { metadata: chart },
    config: { password: SECRET_VALUE },
    manifest: `---\n${stringify(cronJob(apiVersion, name))}`,
  };
  const content = {
    type: "helm.sh/release.v1",
    stringData: { release: gzipSync(JSON.stringify(release)).toString("base64") },
  };
  return inShop("v1", "Secret", `sh.helm.release.v1.${name}.v${revision}`, content, {
    namespace: storage,
    labels: { name, status, owner: "helm" },
  });
}

export const ofRelease = (name: string) => ({
  annotations: { "meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": "shop" },
});

/** A 1.24 cluster about to go to 1.27. How each object is written is the evidence that a scan reads. */
export function seed({ kubectl }: Awaited<ReturnType<typeof startApiServer>>): void {
  const OLD = "batch/v1beta1";
  const GATES = "TTLAfterFinished=true,APIResponseCompression=true";
  const anyone = { rule: "RunAsAny" };
  kubectl(
    "create -f -",
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } },
    SCAN_ROLE,
    cronJob(OLD, "created-then-applied"),
  );
  kubectl("create clusterrolebinding reader --clusterrole=sigwatch-scan --user=reader");
  kubectl(
    "apply --field-manager=deploy-script -f -",
    budget("policy/v1beta1", "web"),
    budget("policy/v1", "api"),
    cronJob(OLD, "migrated-apply"),
    cronJob(OLD, "moved-to-argo"),
    {
      apiVersion: "policy/v1beta1",
      kind: "PodSecurityPolicy",
      metadata: { name: "restricted" },
      spec: { seLinux: anyone, runAsUser: anyone, supplementalGroups: anyone, fsGroup: anyone },
    },
  );
  kubectl(
    "apply --field-manager=deploy-script -f -",
    cronJob("batch/v1", "migrated-apply"),
    cronJob("batch/v1", "created-then-applied"),
  );
  kubectl(
    "apply --server-side --field-manager=argocd-controller -f -",
    cronJob(OLD, "nightly-report"),
    cronJob("batch/v1", "cleanup"),
    cronJob(OLD, "migrated-ssa"),
    cronJob("batch/v1", "migrated-ssa"),
    cronJob("batch/v1", "moved-to-argo"),
    deployment("media", { glusterfs: { endpoints: "gluster", path: "media" } }),
    deployment("web", { emptyDir: {} }),
  );
  const scaled = {
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
    maxReplicas: 5,
  };
  kubectl(
    "create --field-manager=shop-operator -f -",
    inShop("autoscaling/v2beta1", "HorizontalPodAutoscaler", "web", { spec: scaled }),
  );
  const command = [
    "kube-apiserver",
    "--secure-port=6443",
    "--service-account-api-audiences=api",
    `--feature-gates=${GATES}`,
  ];
  kubectl(
    "create --field-manager=kubelet --validate=false -f -",
    node("cp-1", "v1.24.3"),
    node("worker-old", "v1.22.17"),
    inShop(
      "v1",
      "Pod",
      "kube-apiserver-cp-1",
      {
        spec: {
          containers: [{ name: "kube-apiserver", image: "example.com/kube-apiserver:v1.24.3", command }],
        },
      },
      {
        namespace: "kube-system",
        ownerReferences: [{ apiVersion: "v1", kind: "Node", name: "cp-1", uid: "1", controller: true }],
      },
    ),
  );
  kubectl(
    "create --field-manager=kubeadm -f -",
    configMap("kubeadm-config", "ClusterConfiguration", {
      apiVersion: "kubeadm.k8s.io/v1beta3",
      kind: "ClusterConfiguration",
      apiServer: { extraArgs: { "service-account-api-audiences": "api", "feature-gates": GATES } },
    }),
    configMap("kubelet-config", "kubelet", {
      apiVersion: "kubelet.config.k8s.io/v1beta1",
      kind: "KubeletConfiguration",
      featureGates: { GenericEphemeralVolume: true, RotateKubeletServerCertificate: true },
    }),
  );
  // An upgrade that changed only the apiVersion of `payments` left no trace on the object.
  kubectl(
    "create --field-manager=helm -f -",
    cronJob(OLD, "billing", ofRelease("billing")),
    cronJob(OLD, "payments", ofRelease("payments")),
    helmRevision("billing", 1, "deployed", OLD),
    helmRevision("payments", 1, "superseded", OLD),
    helmRevision("payments", 2, "deployed", "batch/v1"),
  );
}
