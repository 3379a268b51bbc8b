import { expect, it } from "vitest";
import { renderText } from "../../src/adapters/terminal/render.js";
import { answer } from "../../src/features/answer/answer.js";
import { testBot } from "../support/bot.js";

const IMAGES = [
  "registry.k8s.io/ingress-nginx/controller:v1.11.2",
  "quay.io/jetstack/cert-manager-controller:v1.17.4",
  "quay.io/cilium/cilium:v1.18.2",
];

async function setUp() {
  const bot = await testBot({ now: "2026-09-15T12:00:00Z" });
  const containers = IMAGES.map((image) => ({ name: "main", image }));
  await bot.say("cluster prod 1.33.0, edge 1.32.0");
  await bot.say(
    `cluster prod uses\n${JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name: "all" }, spec: { containers } })}`,
  );
  const nodeInfo = { osImage: "Ubuntu 20.04.6 LTS" };
  await bot.say(
    `cluster prod add\n${JSON.stringify({ apiVersion: "v1", kind: "Node", metadata: { name: "a" }, status: { nodeInfo } })}`,
  );
  return bot;
}

it("answers questions about add-ons", async () => {
  const bot = await setUp();
  for (const [question, expected] of [
    [
      "Does cert-manager 1.17 support 1.34?",
      /^No\. cert-manager 1.17 is too old.*1.29 to 1.33.*Upgrade it to 1.20 first/s,
    ],
    ["does Cert Manager v1.17.2 work on 1.33?", /^Yes\./],
    ["is cert-manager 1.17 too old for 1.33?", /^No\..* fits Kubernetes 1.33/],
    ["does keda 2.20 support 1.37?", /^KEDA 2.20 is not known to fit/],
    ["does our cert-manager support 1.34?", /^No\. cert-manager 1.17.4 on prod.*no inventory of edge/s],
    ["which karpenter do we need for 1.34?", /^For Kubernetes 1.34, use Karpenter 1\.\d+/],
    ["cert-manager 1.17 once we are on 1.34, any problem?", /^cert-manager 1.17 is too old/],
    [
      "is there a cert-manager that works on 1.34?",
      /^For Kubernetes 1.34, use cert-manager 1.20.*1.17.4 on prod/s,
    ],
    ["will our nodes work on 1.35?", /^The nodes of prod run Ubuntu 20.04 \(1 node\).*cgroup v1/s],
    ["is ingress-nginx being retired?", /^Yes\. ingress-nginx is retired.*1.11.2 on prod/s],
    ["is ingress-nginx still maintained?", /^No\./],
    ["what version of ingress-nginx do we run?", /^prod runs ingress-nginx 1.11.2/],
    [
      "are we affected by CVE-2025-1974?",
      /^ingress-nginx 1.11.2 on prod is affected by CVE-2025-1974\. Upgrade it to 1.11.5/,
    ],
    ["is ingress-nginx 1.12.1 affected by CVE-2025-1974?", /^ingress-nginx 1.12.1 is not affected/],
    ["is ingress-nginx 1.12 affected by CVE-2025-1974?", /^ingress-nginx 1.12 may be affected/],
    ["is prod vulnerable?", /ingress-nginx 1.11.2 on prod has 9 open CVEs/],
    ["cluster prod addons", /^prod has 3 add-ons\. For 1.34: 2 to change, 0 supported, 1 not known/],
    ["cluster edge addons", /^The add-ons of edge are not known/],
  ])
    expect.soft(await bot.say(question), question).toMatch(expected);
});

it("keeps the add-on in a follow-up, and gives the verdict as data", async () => {
  const bot = await testBot();
  const [catalogs, now] = [await bot.catalogs(), Date.parse("2026-09-15")];
  const { verdict, saved } = await answer(catalogs, "does cert-manager 1.17 support 1.34?", { now });
  expect(verdict).toEqual({
    type: "addon",
    name: "cert-manager",
    version: "1.17",
    at: "1.34",
    fit: "too-old",
    moveTo: "1.20",
    endOfLife: "2025-10-07",
  });
  const next = async (text) => renderText((await answer(catalogs, text, { now, previous: saved })).reply);
  expect(await next("and 1.33?")).toMatch(/^Yes\. cert-manager 1.17 fits Kubernetes 1.33/);
  expect(await next("what about keda 2.19?")).toMatch(/^Yes\. KEDA 2.19 fits Kubernetes 1.34/);
  expect(await next("is it end of life?")).toMatch(/^Yes\. cert-manager 1.17 is past its end of life/);
});

it.each([
  [
    "does cert-manager 1.17 support 1.33?",
    "what about 1.15?",
    /cert-manager 1.15 is too old for Kubernetes 1.33/,
  ],
  ["does keda 2.19 support 1.33?", "and 2.16?", /KEDA 2.16 is too old for Kubernetes 1.33/],
  [
    "is ingress-nginx 1.12.1 affected by CVE-2025-1974?",
    "what about 1.12.0?",
    /^ingress-nginx 1.12.0 is affected/,
  ],
])("after %j, takes %j for the add-on's own version", async (first, second, expected) => {
  const bot = await testBot();
  const [catalogs, now] = [await bot.catalogs(), Date.parse("2026-09-15")];
  const { saved } = await answer(catalogs, first, { now });
  expect(renderText((await answer(catalogs, second, { now, previous: saved })).reply)).toMatch(expected);
});
