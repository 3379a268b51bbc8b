import { expect, it } from "vitest";
import { followUp } from "../../src/question/follow-up.js";
import { readMessage } from "../../src/question/message.js";
import { plainQuestion } from "../../src/question/paste.js";
import { readQuestion } from "../../src/question/question.js";
import { sampleCatalog } from "../search/sample-catalog.js";

const clusters = [
  { name: "prod", version: "1.30.4" },
  { name: "Edge-1", version: "1.28" },
];
const read = (text) => readQuestion(sampleCatalog, plainQuestion(text), clusters);

const WORDINGS = {
  cves: [
    "do we need to patch anything?",
    "is 1.29.4 safe to run?",
    "which CVEs affect 1.29.4",
    "are we exposed on prod?",
    "is 1.27.3 vulnerable to anything?",
    "any known vulnerabilities in v1.28.2-eks-a5df82a?",
    "what security holes are still open in 1.26.5",
    "we run 1.25.9, which CVEs are not fixed there?",
    "are we affected by CVE-2024-5321?",
    "open CVEs for 1.30.1",
    "does 1.24.17 have unpatched security issues?",
    "what CVEs should I worry about if we're stuck on 1.23.4?",
    "is 1.28.3 safe from known CVEs",
  ],
  list: [
    "which CVEs were fixed in 1.28.4",
    "security fixes in 1.28.4",
    "what's new in 1.33 for storage",
    "what was deprecated in 1.32",
    "what is going away in 1.33?",
    "what got deprecated or removed in 1.31",
    "what changed between 1.28 and 1.30",
    "what's new in 1.29.2",
  ],
  support: [
    "is 1.30 dead?",
    "when does 1.31 end on EKS",
    "1.24 EOL",
    "is 1.28 still supported?",
    "how long can we stay on 1.30 in GKE?",
    "when does AKS drop 1.29",
    "when is end of life for kubernetes 1.32?",
    "when does extended support for EKS 1.29 start",
    "which versions are supported?",
    "until when does 1.33 get patches",
    "when does prod go out of support?",
    "what's the last day of standard support for 1.30 on Amazon EKS?",
    "EKS 1.31 end of support date",
    "when will google stop supporting 1.31",
    "when does 1.31 go end-of-life on azure?",
    "when does support for 1.30 run out",
  ],
  upgrade: [
    "which APIs are removed in 1.32?",
    "can we skip from 1.28 straight to 1.31?",
    "1.29 -> 1.31 anything scary?",
    "we're upgrading to 1.32 next week, what should I check?",
    "what breaks going from 1.28 to 1.30",
    "we're moving from 1.29 to 1.32 on EKS, anything to watch out for?",
    "what do I need to know before upgrading 1.30 -> 1.31?",
    "what will break if we upgrade to 1.32",
    "breaking changes between 1.27 and 1.29",
    "planning to jump from v1.26 to v1.29, what should we expect?",
    "any gotchas in the 1.30 to 1.31 upgrade?",
    "what breaks if prod goes to 1.33?",
    "we are on 1.28 and want to get to 1.31, what changes do we have to make?",
    "how do I get from 1.28 to 1.30",
  ],
  readiness: [
    "is prod ready for 1.32?",
    "are we ready to upgrade to 1.31",
    "what blocks prod from going to 1.32?",
    "can prod go to 1.32?",
  ],
  usage: [
    "who still uses cephfs?",
    "do we use PodSecurityPolicy anywhere?",
    "does prod still use gitRepo volumes",
    "is anything still using batch/v1beta1?",
    "which workloads use glusterfs?",
  ],
  highlights: [
    "anything cool in 1.34?",
    "what's new in 1.33",
    "highlights of 1.30",
    "what are the big changes in Kubernetes 1.31?",
    "give me a summary of 1.32",
    "tl;dr of 1.29 please",
    "what does 1.34 bring?",
    "what's new?",
    "what changed in 1.33?",
    "what's in the latest release?",
    "what went GA in 1.30?",
    "which features are on by default in 1.33",
  ],
  search: [
    "kubelet crashes after upgrading from 1.28 to 1.29",
    "kubelet 1.29 memory leak",
    "clock skew breaks token validation",
    "maxSkew ignored in topology spread",
    "go 1.25 end of life",
    "nodes not ready after the 1.29 upgrade",
    "what breaks for cronjobs in 1.25",
    "kubelet exposed port in 1.29",
    "kubectl 1.29 and 1.30 print the wrong age",
    "ubuntu 20.04 end of life",
    "when does the meeting end",
    "are we secure",
  ],
  availability: [
    "can we use sidecars on 1.28?",
    "is swap GA",
    "what do I enable to resize a pod on prod?",
    "does minReadySeconds work in 1.23",
  ],
};

it.each(Object.entries(WORDINGS).flatMap(([intent, texts]) => texts.map((text) => [text, intent])))(
  "reads %j as %s, in any letter case",
  (text, intent) => expect([read(text).intent, read(text.toUpperCase()).intent]).toEqual([intent, intent]),
);

it.each([
  ["nodes on 1.27 with a 1.30 control plane", "kubelet 1.27, control-plane 1.30"],
  ["control plane 1.30, nodes 1.27, is that ok?", "control-plane 1.30, kubelet 1.27"],
  ["kubectl 1.29 against 1.31", "kubectl 1.29, control-plane 1.31"],
  ["we're on 1.30, will kubectl 1.28 work?", "control-plane 1.30, kubectl 1.28"],
  ["can a 1.26 kubelet talk to a 1.29 api server?", "kubelet 1.26, control-plane 1.29"],
  [
    "can I upgrade the masters from 1.29 to 1.30 while workers stay on 1.26?",
    "control-plane 1.30, kubelet 1.26",
  ],
  ["Client Version: v1.29.0 Server Version: v1.31.2-eks-7f9249a", "kubectl 1.29.0, control-plane 1.31.2"],
  ["one apiserver on 1.29 and another apiserver on 1.31", "kube-apiserver 1.29, control-plane 1.31"],
  ["which kubectl versions work with 1.30?", "control-plane 1.30"],
  ["can 1.27 nodes join prod?", "kubelet 1.27"],
])("tells whose each version is in %j", (text, sides) => {
  const { intent, versions } = read(text);
  expect([intent, versions.map(({ role, version }) => `${role} ${version}`).join(", ")]).toEqual([
    "skew",
    sides,
  ]);
});

it.each([
  ["CVEs affecting v1.29.4-eks-a737599", { provider: "eks", versions: [{ version: "1.29.4" }] }],
  ["when does 1.31 end on Azure?", { provider: "aks" }],
  ["can I resize on azure disks in 1.30", { provider: undefined }],
  ["is edge-1 ready for 1.29?", { cluster: { name: "Edge-1" } }],
])("reads the place of %j", (text, place) => expect(read(text)).toMatchObject(place));

it.each([
  ["can we use swap on 1.28?", "and on 1.31?", { feature: ["swap"], versions: [{ version: "1.31" }] }],
  [
    "can we use swap on 1.28?",
    "is it on by default?",
    { feature: ["swap"], versions: [{ version: "1.28" }] },
  ],
  ["can we use swap on 1.28?", "what do I enable?", { feature: ["swap"], versions: [{ version: "1.28" }] }],
  ["can we use swap on 1.28?", "when did it go GA?", { feature: ["swap"], versions: [] }],
  [
    "can we use swap on 1.28?",
    "and on prod?",
    { feature: ["swap"], versions: [], cluster: { name: "prod" } },
  ],
  ["can we use swap on prod?", "and edge-1?", { feature: ["swap"], cluster: { name: "Edge-1" } }],
  [
    "can we use swap on 1.28?",
    "and on GKE?",
    { feature: ["swap"], versions: [{ version: "1.28" }], provider: "gke" },
  ],
  [
    "can we use swap on 1.28?",
    "what about sidecars?",
    { feature: ["sidecars"], versions: [{ version: "1.28" }] },
  ],
  ["when does 1.31 end on EKS?", "and on GKE?", { provider: "gke", versions: [{ version: "1.31" }] }],
  ["when does 1.31 end on EKS?", "and 1.32?", { provider: "eks", versions: [{ version: "1.32" }] }],
  ["which CVEs affect 1.29.4", "what about 1.29.8?", { versions: [{ version: "1.29.8" }] }],
  ["what's new in 1.29", "and 1.30?", { versions: [{ version: "1.30" }] }],
  ["what breaks from 1.28 to 1.30", "and to 1.31?", { versions: [{ version: "1.28" }, { version: "1.31" }] }],
  [
    "nodes on 1.27, control plane on 1.30?",
    "and nodes on 1.26?",
    { versions: [{ version: "1.26" }, { version: "1.30" }] },
  ],
  [
    "nodes on 1.27, control plane on 1.30?",
    "and kubectl 1.28?",
    { versions: [{ role: "kubectl" }, { version: "1.30" }] },
  ],
])("after %j, keeps the intent for %j", (first, message, parts) => {
  const previous = read(first);
  expect(
    followUp(sampleCatalog, readMessage(sampleCatalog, message, clusters), { ...previous, shown: [] }),
  ).toMatchObject({
    intent: previous.intent,
    ...parts,
  });
});
