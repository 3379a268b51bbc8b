const MINORS = ["1.22", "1.24", "1.25", "1.28", "1.29", "1.31", "1.33", "1.36"];
const SUBJECTS = [
  "dockershim",
  "PodSecurityPolicy",
  "batch/v1beta1",
  "extensions/v1beta1 Ingress",
  "flowcontrol.apiserver.k8s.io/v1beta2",
  "SidecarContainers",
  "DynamicResourceAllocation",
  "ValidatingAdmissionPolicy",
  "DynamicKubeletConfig",
  "--cloud-provider",
  "--network-plugin",
  "--keep-terminated-pod-volumes",
  "apiserver_storage_objects",
  "node-role.kubernetes.io/master",
];
const CVES = ["CVE-2021-25741", "CVE-2022-3172", "CVE-2023-2878", "CVE-2023-5528", "CVE-2024-5321"];

export const QUESTIONS = [
  ...SUBJECTS.flatMap((subject) => [
    subject,
    `when was ${subject} removed?`,
    `can we use ${subject} on 1.28?`,
  ]),
  ...CVES.flatMap((id) => [id, `is 1.27.2 affected by ${id}?`]),
  ...MINORS.flatMap((minor) => [
    `when does ${minor} reach end of life?`,
    `when does ${minor} end on EKS?`,
    `which CVEs affect ${minor}.1?`,
    `what was deprecated in ${minor}?`,
    `what is new in ${minor}?`,
    `scheduler fixes before ${minor}`,
    `nodes on 1.25 with a ${minor} control plane`,
  ]),
  "#129923",
  "KEP-753",
  "tensorflow estimator removed",
];

/** In this order and in one channel, so that later ones see the subscriptions and clusters. */
export const CHAT = [
  "sigs",
  "subscribe node, storage weekly at 09:00 Europe/Berlin 1.33+ bugs",
  "subscribe deprecations node",
  "subscribe security",
  "subscribe tensorflow tf.lite",
  "subscribe nod",
  "subscriptions",
  "cluster prod 1.29.4, edge v1.30.2+k3s1, shop 1.28.3 eol 2031-03-23",
  "clusters",
  ...MINORS.flatMap((minor) => [
    `digest node ${minor}`,
    `digest unlabelled ${minor}`,
    `deprecations ${minor}`,
  ]),
  "digest",
  "digest tensorflow 2.16",
  "deprecations tensorflow 2.12",
  "upgrade prod 1.31",
  "upgrade 1.23 1.25 node",
  "upgrade 1.31 1.29",
  "upgrade tensorflow 2.12 2.16",
  "upgrade fails with an etcd error",
  "check 1.25 ```\napiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: nightly}\n```",
  "check 1.25",
  "are we affected by CVE-2024-5321?",
  "sidecar containers",
  "and in 1.29?",
  "more 2 sidecar containers",
  "unsubscribe node",
  "cluster forget all",
  "unsubscribe all",
];

export const REPORTS = [
  ["1.21", "1.22"],
  ["1.23", "1.25"],
  ["1.28.4", "1.31"],
  ["1.29", "1.33"],
  ["2.12", "2.16", "--project", "tensorflow"],
];

export const CHECK_TARGETS = ["1.22", "1.25", "1.33"];
