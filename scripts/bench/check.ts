import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { LARGEST_MANIFEST_BYTES } from "../../src/base/limits.js";
import type { Env } from "../../test/support/process.js";
import { percentile, sigwatch, timed } from "./processes.js";

const BASELINES = fileURLToPath(new URL("baselines.mjs", import.meta.url));
const RUNS = 3;

/** One in fifty selects nodes by a deprecated label, so there are lines to find. */
export const deployment = (number: number) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-${number}
  namespace: team-${number % 40}
  labels: {app: shop-${number}, app.kubernetes.io/part-of: shop}
spec:
  replicas: 3
  selector:
    matchLabels: {app: shop-${number}}
  template:
    metadata:
      labels: {app: shop-${number}}
    spec:
      nodeSelector:
        ${number % 50 === 0 ? "beta." : ""}kubernetes.io/os: linux
      containers:
        - name: app
          image: registry.example.com/shop:1.${number}
          args: ["--port=8080", "--verbose"]
          env:
            - name: MODE
              value: production
          ports:
            - containerPort: 8080
          resources:
            limits: {cpu: 500m, memory: 256Mi}
      volumes:
        - name: settings
          configMap: {name: shop-${number}}`;

function filled(head: string, item: (number: number) => string): string {
  let text = head;
  for (let number = 0; text.length < LARGEST_MANIFEST_BYTES - 2000; number++) text += item(number);
  return text;
}

/** `check` on 20 MB against js-yaml alone. `ratio` leaves out of both what one small file takes: the start. */
export function checkFigures(env: Env, scratch: string) {
  function measure(text: string) {
    const file = join(scratch, "manifest.yaml");
    writeFileSync(file, text);
    const runs = Array.from({ length: RUNS }, () => ({
      parser: timed([BASELINES, "yaml", file]).ms,
      check: sigwatch(["check", file, "--target", "1.31", "--json"], env),
    }));
    const median = (pick: (run: (typeof runs)[number]) => number) => percentile(runs.map(pick), 0.5);
    return {
      parser: median(({ parser }) => parser),
      ms: median(({ check }) => check.ms),
      megabytes: median(({ check }) => check.megabytes),
    };
  }
  const start = measure(deployment(0));
  const shapes = {
    documents: filled("", (number) => `---\n${deployment(number)}\n`),
    "one List": filled(
      "apiVersion: v1\nkind: List\nitems:\n",
      (number) => `- ${deployment(number).replaceAll("\n", "\n  ")}\n`,
    ),
  };
  return Object.entries(shapes).map(([shape, text]) => {
    const { parser, ms, megabytes } = measure(text);
    return {
      shape,
      ms,
      megabytes,
      ratio: (ms - start.ms) / (parser - start.parser),
      wholeRatio: ms / parser,
    };
  });
}
