import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { expect, it } from "vitest";
import { scratchFolder } from "../support/bot.js";
import { stage } from "../support/stage.js";
import { Upstream } from "../support/upstream.js";

const MANIFESTS = `
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: report
  labels: { team: hunter2, beta.kubernetes.io/os: hunter2 }
  annotations: { kubernetes.io/ingress.class: hunter2 }
spec:
  containers:
    - env: [{ name: A, value: hunter2 }]
      command: [kubelet, --token, hunter2, --cloud-provider=hunter2, --feature-gates=TTLAfterFinished=hunter2]
    - command: [sh, -c, "A=hunter2 kube-proxy --master 'a --hunter2'"]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: files }
data:
  notes: hunter2
  kubelet.env: KUBELET_ARGS=--node-labels=beta.kubernetes.io/os=hunter2
  init: "{ apiVersion: kubeadm.k8s.io/v1beta3, kind: InitConfiguration, certificateKey: hunter2 }"
---
groups:
  - rules:
      - expr: etcd_object_counts{a="hunter2_a", b=~"{'hunter2_b'}|}hunter2_c"}
`;

it("keeps, repeats and logs no value of a manifest, and ends on SIGTERM during a large check", async () => {
  const { slack, start, store } = await stage(new Upstream(scratchFolder()).folder);
  const bot = await start({ LOG_LEVEL: "debug", SIGWATCH_SYNC_CRON: "0 0 1 1 *" });
  await slack.dm("cluster prod 1.24.3");
  await slack.dm("cluster prod uses", { files: [slack.upload("all.yaml", MANIFESTS)] });
  await slack.dm("is prod ready for 1.25?");

  const tables = await store.db.introspection.getTables();
  const rows = await Promise.all(
    tables.map(({ name }) => sql`select * from ${sql.table(name)}`.execute(store.db)),
  );
  for (const kept of [JSON.stringify(rows), JSON.stringify(slack.calls)]) {
    expect(kept).toContain("TTLAfterFinished");
    expect(kept).not.toContain("hunter2");
  }

  await new Promise((sent) => {
    const large = slack.upload("large.yaml", (response) =>
      response.end(`${MANIFESTS}---`.repeat(20_000), () => sent(0)),
    );
    slack.dm("check 1.25", { files: [large] }).catch(() => {});
  });
  await sleep(300);
  expect(await bot.stop("SIGTERM")).toBe(0);
  expect(bot.stderr + bot.stdout).not.toContain("hunter2");
});
