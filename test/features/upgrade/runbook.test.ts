import { expect, it } from "vitest";
import { runbookReply } from "../../../src/features/upgrade/reply.js";
import { upgradeReport } from "../../../src/features/upgrade/report.js";
import { routeOf } from "../../../src/features/upgrade/route.js";
import { runbookOf } from "../../../src/features/upgrade/runbook.js";
import { wholeSentences } from "../../../src/reply/gist.js";
import { plainText } from "../../../src/reply/reply.js";
import { testBot } from "../../support/bot.js";
import { catalogOf } from "../../support/catalog.js";
import { NOW, textOf } from "../../support/lifecycle-catalog.js";
import { tables } from "../../support/lifecycle-tables.js";

const NOTES = [
  ["1.22.0", "The first release."],
  ["1.23.0", "The kubelet now requires kernel 5.4 or later."],
  ["1.23.7", "Fixed a leak."],
  ["1.24.0", "The tape volume plugin was removed.", true],
  ["1.24.0", "Removed the kubelet's `--sweep` flag. With kubeadm, edit its env file.", true],
  ["1.24.0", "kubeadm: removed the `sweep` phase.", true],
  ["1.25.0", "Removed the `--sweep-port` flag from kube-apiserver.", true],
  ["1.25.0", "The default sweep period was increased to 50s."],
  ["1.25.0", "client-go: removed the `Sweep()` method.", true],
];
const catalog = catalogOf(
  NOTES.map(([version, text, actionRequired = false], position) => ({
    version,
    text,
    actionRequired,
    prs: [position + 1],
  })),
  tables,
);

const use = (type, name, owner, kind, object) => ({
  subject: { type, name, owner },
  object: { apiVersion: "v1", kind, name: object },
  evidence: "test",
});
const inventoryOf = (uses, rest = {}) => ({ uses, objects: uses.length, unseen: [], ...rest });

const reportFor = (setup) => upgradeReport(catalog, routeOf(catalog, "1.22", "1.25"), [], setup);
const runbook = (setup, view = { wayToAll: "Ask for all." }) =>
  runbookReply(catalog, runbookOf(catalog, reportFor(setup), setup), {
    now: NOW,
    ...view,
  });
const told = (setup) => textOf(runbook(setup).blocks);

it("says what breaks by object, with the hop before which it must be fixed", () => {
  const text = told({
    inventory: inventoryOf([
      use("api", "batch/v1beta1", "CronJob", "CronJob", "nightly"),
      use("plugin", "tape", "volume", "Deployment", "archive"),
      use("api", "extensions/v1beta1", "Ingress", "Ingress", "shop"),
      use("api", "apps/v1", "Deployment", "Deployment", "fine"),
    ]),
  });
  expect(text).toMatch(
    /3 blockers.*Already: Ingress `shop`.*To 1.24.*Before 1.24: Deployment `archive`.*To 1.25.*Before 1.25: CronJob `nightly`/s,
  );
  expect(text).not.toContain("`fine`");
});

it("gives each hop its patch, minimum versions, actions, defaults and changed behaviour, and then the dates", () => {
  expect(told({})).toMatch(
    /To 1.23.*Upgrade to 1.23.7.*Requires: .*kernel 5.4.*To 1.24.*Action required: The tape.*Now on by default: `QuietDrain`.*To 1.25.*New default: The default sweep.*2023-10-28.*Left out: 1 note that requires action.*Ask for all/s,
  );
});

it("says at which hop the nodes must follow", () => {
  const hopOfNodes = (setup) => /To (\S+)\s+First upgrade/.exec(told(setup))?.[1];
  expect(hopOfNodes({})).toBe("1.25");
  expect(hopOfNodes({ inventory: inventoryOf([], { nodes: [{ name: "a", version: "v1.21.3" }] }) })).toBe(
    "1.24",
  );
});

it("leaves out at a provider what only the control plane's or the installer's operator can do", () => {
  expect(told({})).toMatch(/kubeadm: removed.*--sweep-port/s);
  const text = told({ provider: "eks" });
  expect(text).not.toMatch(/kubeadm|--sweep-port/);
  expect(text).toMatch(/Removed the kubelet's `--sweep` flag.*items that EKS takes care of/s);
});

it("drops a removal that the inventory would show, and keeps one that it could not", () => {
  const text = told({ inventory: inventoryOf([use("api", "apps/v1", "Deployment", "Deployment", "fine")]) });
  expect(text).not.toContain("tape");
  expect(text).toContain("`--sweep`");
});

it("tells of a config version once, and of no command-line flag in chat", async () => {
  const bot = await testBot();
  const text = await bot.say("what breaks going from 1.28 to 1.29?");
  expect(text.match(/kubescheduler.config.k8s.io\/v1beta3/g)).toHaveLength(1);
  expect(text).not.toContain("--against");
});

it("gives no all-clear without an inventory, or on a part of one", () => {
  expect(told({})).toContain("What you use is not known");
  const partial = inventoryOf([], { partial: true, unseen: ["Pods: forbidden."] });
  expect(told({ inventory: partial })).not.toContain("Nothing is known to break");
});

it("keeps its length however much breaks, and lists the rest with the whole checklist", () => {
  const flags = Array.from({ length: 200 }, (_, number) => `--sweep-${number}`);
  const many = catalogOf([
    { version: "1.22.0", text: "First." },
    ...flags.map((flag, pr) => ({
      version: "1.23.0",
      prs: [pr + 1],
      text: `kubelet: removed the \`${flag}\` flag.`,
    })),
  ]);
  const setup = { inventory: inventoryOf(flags.map((flag) => use("flag", flag, "kubelet", "Node", "a"))) };
  const { blocks, thread } = runbookReply(
    many,
    runbookOf(many, upgradeReport(many, routeOf(many, "1.22", "1.23"), [], setup), setup),
    { now: NOW },
  );
  expect(textOf(blocks).length).toBeLessThan(4_000);
  expect(textOf(blocks)).toMatch(/200 blockers.*\d+ more did not fit/s);
  expect(textOf([...blocks, ...thread]).match(/Before 1.23/g)).toHaveLength(200);
});

it("plans for a channel's cluster from its stored inventory and provider, by command or by question", async () => {
  const bot = await testBot();
  await bot.say("cluster prod 1.23.4 eks");
  await bot.say(
    "cluster prod uses ```apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: nightly}```",
  );
  for (const text of ["upgrade prod 1.25", "what breaks if we upgrade prod to 1.25?"]) {
    expect(await bot.say(text), text).toMatch(
      /1.23.4 to 1.25 on EKS.*Before 1.25: CronJob `nightly`.*upgrade prod 1.23.4 1.25 eks all/s,
    );
  }
  expect(await bot.say("upgrade prod 1.23.4 1.25 eks all")).toMatch(/`nightly`.*Removed APIs/s);
  expect(await bot.say("upgrade 1.23.4 1.25", "C-other")).not.toContain("nightly");
});

it("puts a risk under the hop before which it is due", () => {
  const setup = { inventory: inventoryOf([use("api", "batch/v1beta1", "CronJob", "CronJob", "nightly")]) };
  const report = reportFor(setup);
  const risk = { ...report.assessment.findings[0], type: "addon", status: "at-risk", hop: "1.24" };
  const plan = runbookOf(
    catalog,
    { ...report, assessment: { ...report.assessment, findings: [risk] } },
    setup,
  );
  expect(plan.steps.map(({ findings }) => findings.length)).toEqual([0, 1, 0]);
  expect(textOf(runbookReply(catalog, plan, { now: NOW, wayToAll: "Ask." }).blocks)).toMatch(
    /Due: 1 risk before 1.24.*To 1.24.*At risk in 1.24: CronJob `nightly`.*To 1.25/s,
  );
});

it("names the gates that are removed", () => {
  const gates = ["FastSweep", "SlowSweep", "WetSweep", "DrySweep", "DeepSweep", "LateSweep", "SoftSweep"];
  const many = catalogOf([
    { version: "1.22.0", text: "First." },
    ...gates.map((gate, pr) => ({
      version: "1.23.0",
      prs: [pr + 1],
      text: `Removed the \`${gate}\` feature gate.`,
    })),
  ]);
  const plan = runbookOf(many, upgradeReport(many, routeOf(many, "1.22", "1.23")), {});
  const { blocks, thread } = runbookReply(many, plan, { now: NOW });
  expect(textOf(blocks)).toMatch(/Removed gates: `FastSweep`, .* and 3 more/);
  for (const gate of gates) expect(textOf(thread)).toContain(gate);
});

it("shortens a note by whole sentences, and keeps the one that says what to do", () => {
  const note =
    "ACTION_REQUIRED\nBrooms that name a shed are now denied admission by the kubelet, so that none sweeps unseen. " +
    "This closes a gap that has been open since sheds came. **Action required:** Before upgrading, empty every shed.";
  expect(plainText(wholeSentences(note, 60))).toBe(
    "Brooms that name a shed are now denied admission by the kubelet, so that none sweeps unseen. " +
      "Before upgrading, empty every shed.",
  );
});
