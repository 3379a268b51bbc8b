import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { scanCluster } from "../../../src/inventory/cluster/scan.js";
import { testBot } from "../../support/bot.js";
import { kubeBinaries, startApiServer } from "../../support/cluster/api-server.js";
import {
  budget,
  cronJob,
  helmRevision,
  ofRelease,
  SCAN_ROLE,
  SECRET_VALUE,
  seed,
} from "../../support/cluster/seed.js";
import { run } from "../../support/process.js";

describe.skipIf(!kubeBinaries)("on a real API server", () => {
  let server: Awaited<ReturnType<typeof startApiServer>>;
  beforeAll(async () => {
    server = await startApiServer();
    seed(server);
  });
  afterAll(() => server?.stop());

  const inventoryAs = (user, options = {}) =>
    scanCluster({ kubeconfig: server.kubeconfig(user), ...options }, {});
  const usersOf = ({ uses }, name) =>
    uses.filter(({ subject }) => subject.name === name).map(({ object }) => object.name);

  async function scan(user, ...options) {
    const { databaseUrl } = await testBot();
    return run(["scan", ...options], { DATABASE_URL: databaseUrl, KUBECONFIG: server.kubeconfig(user) });
  }

  it("finds what breaks, who writes it and when, and nothing that has been migrated", async () => {
    const { code, stdout } = await scan("admin", "--target", "1.27", "--helm", "--json");
    const lines = JSON.parse(stdout).findings.map(
      ({ type, kind, name, subject, breaksIn, writer, file }) =>
        `${breaksIn} ${type} ${subject} in ${kind} ${name}${type === "api" ? ` by ${file ?? writer}` : ""}`,
    );
    expect(lines.sort()).toEqual([
      "1.25 api autoscaling/v2beta1 in HorizontalPodAutoscaler web by shop-operator",
      "1.25 api batch/v1beta1 in CronJob billing by Helm release shop/billing",
      "1.25 api batch/v1beta1 in CronJob billing by helm",
      "1.25 api batch/v1beta1 in CronJob nightly-report by argocd-controller",
      "1.25 api policy/v1beta1 in PodDisruptionBudget web by deploy-script",
      "1.25 api policy/v1beta1 in PodSecurityPolicy restricted by deploy-script",
      "1.25 flag --service-account-api-audiences in ConfigMap kubeadm-config",
      "1.25 flag --service-account-api-audiences in Pod kube-apiserver-cp-1",
      "1.25 gate GenericEphemeralVolume in ConfigMap kubelet-config",
      "1.25 gate TTLAfterFinished in ConfigMap kubeadm-config",
      "1.25 gate TTLAfterFinished in Pod kube-apiserver-cp-1",
      "1.25 skew v1.22.17 in Node worker-old",
      "1.26 plugin glusterfs in Deployment media",
      "1.27 skew v1.24.3 in Node cp-1",
    ]);
    expect(code).toBe(1);
    expect(stdout).not.toContain(SECRET_VALUE);
  });

  it("reads the values of autoscalers, roles and namespaces", async () => {
    const manifests = [
      {
        apiVersion: "v1",
        kind: "Namespace",
        metadata: { name: "tools", labels: { "pod-security.kubernetes.io/enforce": "baseline" } },
      },
      {
        apiVersion: "rbac.authorization.k8s.io/v1",
        kind: "Role",
        metadata: { name: "shell", namespace: "tools" },
        rules: [{ apiGroups: [""], resources: ["pods/exec"], verbs: ["get"] }],
      },
      {
        apiVersion: "autoscaling/v2",
        kind: "HorizontalPodAutoscaler",
        metadata: { name: "loose", namespace: "tools" },
        spec: { maxReplicas: 2, scaleTargetRef: { kind: "Deployment", name: "a" } },
      },
    ];
    server.kubectl("create -f -", ...manifests);
    const { uses } = await inventoryAs("admin");
    server.kubectl("delete --wait=false -f -", ...manifests.slice(1));
    const holders = uses.filter(({ subject }) => subject.type === "value").map(({ object }) => object.name);
    expect(holders.sort()).toEqual(["loose", "shell", "tools"]);
  });

  it("needs all of the shipped role and no more, and only gets and lists, in pages, through current versions", async () => {
    const inventory = await inventoryAs("reader");
    expect(inventory.partial).toBeUndefined();
    expect(inventory.unseen.join()).not.toContain("Grant");
    expect(usersOf(inventory, "TTLAfterFinished")).toEqual(["kube-apiserver-cp-1", "kubeadm-config"]);
    // Without its release, a mended chart cannot be told from one that is not.
    expect(usersOf(inventory, "batch/v1beta1").sort()).toEqual(["billing", "nightly-report", "payments"]);
    expect(inventory.unseen.join()).toContain("--helm");

    const requests = server.requests().filter(({ user }) => user.username === "reader");
    const lists = requests.filter(({ verb }) => verb === "list");
    expect(new Set(requests.map(({ verb }) => verb))).toEqual(new Set(["get", "list"]));
    expect(lists.filter(({ requestURI }) => !requestURI.includes("limit="))).toEqual([]);
    const deprecated = lists.filter(({ annotations }) => annotations["k8s.io/deprecated"]);
    expect(deprecated.map(({ objectRef }) => objectRef.resource)).toEqual(["podsecuritypolicies"]);
    // No add-on is installed here.
    const granted = SCAN_ROLE.rules
      .filter(({ apiGroups = [] }) => !/coreos|fluxcd|argoproj|karpenter|snapshot/.test(apiGroups.join()))
      .flatMap(({ resources = [] }) => resources);
    expect(new Set(lists.map(({ objectRef }) => objectRef.resource))).toEqual(new Set(granted));
    expect(granted).not.toContain("secrets");
  });

  it("exits with 0 when nothing breaks, and with 2 and the remedy when it may see nothing or too little", async () => {
    expect(await scan("reader", "--target", "1.24")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Not seen"),
    });
    expect(await scan("stranger", "--target", "1.24")).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("deploy/scan-role.yaml"),
    });
    server.kubectl("create clusterrole nodes --verb=list --resource=nodes");
    server.kubectl("create clusterrolebinding nodes --clusterrole=nodes --user=stranger");
    expect(await scan("stranger", "--target", "1.24")).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/Check incomplete.*`deployments.apps`.*not allowed/s),
    });
  });

  it("reads Helm's releases by namespace where it may not read every Secret", async () => {
    expect((await inventoryAs("reader", { helm: true })).partial).toBe(true);
    server.kubectl("create clusterrolebinding tenant --clusterrole=sigwatch-scan --user=tenant");
    server.kubectl("create role helm -n shop --verb=list --resource=secrets");
    server.kubectl("create rolebinding helm -n shop --role=helm --user=tenant");
    const inventory = await inventoryAs("tenant", { helm: true });
    expect(usersOf(inventory, "batch/v1beta1").sort()).toEqual(["billing", "billing", "nightly-report"]);
    expect(inventory.partial).toBeUndefined();
  });

  it("hands a bot an inventory that holds no value", async () => {
    const { stdout } = await run(["inventory", "--kubeconfig", server.kubeconfig("admin"), "--helm"], {});
    expect(stdout).not.toContain(SECRET_VALUE);
    const bot = await testBot();
    expect(await bot.say(`cluster prod uses \`\`\`${stdout}\`\`\``)).toMatch(
      /prod is not ready for 1.25.*prod runs 1.24.3/s,
    );
  });

  it("blames a pod's controller, and nobody for what the server adds to a pod", async () => {
    const pod = (name, owner, spec) => ({
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name, namespace: "shop", ownerReferences: [{ ...owner, uid: "1", controller: true }] },
      spec: {
        containers: [{ name: "app", image: "app" }],
        securityContext: { seccompProfile: { type: "RuntimeDefault" } },
        ...spec,
      },
    });
    const volumes = [{ name: "data", cephfs: { monitors: ["ceph"] } }];
    const operated = { apiVersion: "db.example.com/v1", kind: "Database", name: "orders" };
    server.kubectl(
      "create -f -",
      pod("orders-1", operated, { volumes }),
      pod("orders-2", operated, { volumes }),
      pod("agent-x", { apiVersion: "apps/v1", kind: "DaemonSet", name: "agent" }, { volumes }),
    );
    const inventory = await inventoryAs("reader");
    expect(usersOf(inventory, "cephfs")).toEqual(["orders"]);
    expect(
      inventory.uses.filter(({ subject, object }) => subject.type === "label" && object.name === "orders"),
    ).toEqual([]);
  });

  it("reads the last revision of a release that has no deployed one, and Flux's releases", async () => {
    const OLD = "batch/v1beta1";
    server.kubectl(
      "create --field-manager=helm-controller -f -",
      helmRevision("failed", 9, "superseded", "batch/v1"),
      helmRevision("failed", 10, "failed", OLD),
      helmRevision("retried", 1, "deployed", "batch/v1"),
      helmRevision("retried", 2, "failed", OLD),
      helmRevision("gone", 1, "superseded", OLD),
      helmRevision("gone", 2, "uninstalled", OLD),
      cronJob(OLD, "flux-fixed", ofRelease("flux-fixed")),
      helmRevision("flux-fixed", 2, "deployed", "batch/v1", "default"),
    );
    expect(usersOf(await inventoryAs("admin", { helm: true }), OLD).sort()).toEqual([
      "billing",
      "billing",
      "failed",
      "nightly-report",
    ]);
  });

  it("names a bare pod by the prefix of its generated name", async () => {
    const spec = {
      containers: [{ name: "app", image: "app" }],
      volumes: [{ name: "data", rbd: { monitors: ["ceph"], image: "a" } }],
    };
    const pod = {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { generateName: "build-", namespace: "shop" },
      spec,
    };
    server.kubectl("create -f -", pod, pod);
    expect(usersOf(await inventoryAs("reader"), "rbd")).toEqual(["build-*"]);
  });

  it("is not misled by a write beside the one that is old", async () => {
    const { apiVersion, kind, metadata } = cronJob("batch/v1", "paused");
    server.kubectl("apply -f -", cronJob("batch/v1beta1", "paused"));
    server.kubectl("apply --server-side --force-conflicts --validate=false --field-manager=pauser -f -", {
      apiVersion,
      kind,
      metadata,
      spec: { suspend: true },
    });
    server.kubectl("label cronjob paused -n shop team=shop");
    expect(usersOf(await inventoryAs("reader"), "batch/v1beta1")).toContain("paused");
  });

  it("names an old API that some client only reads", async () => {
    const lead = /asked for `discovery.k8s.io\/v1beta1` EndpointSlice.*goes in 1.25/;
    expect((await inventoryAs("reader")).unseen.join()).not.toMatch(lead);
    await server.send("GET", "/apis/discovery.k8s.io/v1beta1/endpointslices");
    expect((await inventoryAs("reader")).unseen.join()).toMatch(lead);
  });

  it("names add-ons from images, Helm and Flux, and is complete without the right to read Flux's", async () => {
    const group = "helm.toolkit.fluxcd.io";
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    const inShop = (apiVersion, kind, name, spec) => ({
      apiVersion,
      kind,
      metadata: { name, namespace: "shop" },
      spec,
    });
    server.kubectl("create -f -", {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `helmreleases.${group}` },
      spec: {
        group,
        scope: "Namespaced",
        names: { plural: "helmreleases", kind: "HelmRelease" },
        versions: [{ name: "v2", served: true, storage: true, schema }],
      },
    });
    server.kubectl(`wait --for=condition=established crd/helmreleases.${group}`);
    const rules = SCAN_ROLE.rules.filter(({ apiGroups }) => apiGroups?.[0] !== group);
    server.kubectl(
      "create -f -",
      inShop(`${group}/v2`, "HelmRelease", "keda", { chart: { spec: { chart: "keda", version: "2.8.1" } } }),
      inShop("v1", "Pod", "certs", {
        containers: [{ name: "main", image: "mirror.test/jetstack/cert-manager-controller:v1.9.1" }],
      }),
      inShop("policy/v1", "PodDisruptionBudget", "stuck", { maxUnavailable: 0, selector: {} }),
      helmRevision("policies", 1, "deployed", "batch/v1", "shop", {
        name: "kyverno",
        version: "2.6.0",
        appVersion: "v1.8.0",
      }),
      { ...SCAN_ROLE, metadata: { name: "without-flux" }, rules },
    );
    const { addons, findings } = JSON.parse(
      (await scan("admin", "--target", "1.25", "--helm", "--json")).stdout,
    );
    expect(addons.map(({ name, version, fit }) => `${name} ${version} ${fit}`)).toEqual(
      expect.arrayContaining([
        "cert-manager 1.9.1 too-old",
        "keda 2.8.1 supported",
        "kyverno 1.8.0 supported",
      ]),
    );
    expect(findings).toContainEqual(
      expect.objectContaining({ name: "stuck", type: "node", status: "at-risk" }),
    );

    server.kubectl("create clusterrolebinding without-flux --clusterrole=without-flux --user=stranger");
    const { partial, unseen } = await inventoryAs("stranger");
    expect([partial, unseen.filter((gap) => gap.includes(group)).length]).toEqual([undefined, 1]);
  });

  it("reads past the first page, and counts what it does not list", async () => {
    const path = "/apis/policy/v1beta1/namespaces/shop/poddisruptionbudgets";
    await Promise.all(
      Array.from({ length: 300 }, (_, number) =>
        server.send("POST", path, budget("policy/v1beta1", `b${number}`)),
      ),
    );
    const budgetsIn = ({ uses }) =>
      uses.filter(({ subject, object }) => subject.name === "policy/v1beta1" && /^b\d/.test(object.name));
    expect(budgetsIn(await inventoryAs("reader", { isWanted: () => true }))).toHaveLength(300);
    const listed = budgetsIn(await inventoryAs("reader"));
    expect([listed.length, listed.at(-1).others]).toEqual([100, 200]);
  });
});
