import { readFileSync } from "node:fs";
import { isBlocker } from "../../src/assessment/finding.js";
import { groupBy } from "../../src/base/collections.js";
import { checkManifests } from "../../src/features/check/check.js";
import type { Catalog } from "../../src/model/catalog.js";
import { ACCEPTED_FILE } from "../history/accepted.js";

const running = (...command: string[]) => ({
  apiVersion: "v1",
  kind: "Pod",
  spec: { containers: [{ command }] },
});

/** A file in which a user would write the thing. */
function manifestFor(type: string, name: string, owner: string): object {
  if (type === "api" || type === "config") return { apiVersion: name, kind: owner };
  if (type === "flag") return running(owner, `${name}=1`);
  if (type === "gate") return running("kube-apiserver", `--feature-gates=${name}=${owner}`);
  if (owner === "admission") return running("kube-apiserver", `--enable-admission-plugins=${name}`);
  if (owner === "auth")
    return { apiVersion: "v1", kind: "Config", users: [{ user: { "auth-provider": { name } } }] };
  const profiles = [{ plugins: { multiPoint: { enabled: [{ name }] } } }];
  return { apiVersion: "kubescheduler.config.k8s.io/v1", kind: "KubeSchedulerConfiguration", profiles };
}

/**
 * Checks a manifest for each thing at each build's minor. A refusal is what a build no longer takes and the one
 * before it did. A gate that goes counts once, whichever its settings.
 */
export async function scoreRefusals(catalog: Catalog, onlyMinors?: string[]) {
  const [, head, ...lines] = readFileSync(ACCEPTED_FILE, "utf8").trim().split("\n");
  const things = lines.map((line) => {
    const [takenBy, type, name, owner] = line.split(" ");
    return { takenBy, type, name, owner };
  });
  const text = things
    .map(({ type, name, owner }) => `--- ${JSON.stringify(manifestFor(type, name, owner))}`)
    .join("\n");
  const input = { name: "things", read: async () => Buffer.from(text) };
  const score = {
    refusals: [] as string[],
    missed: [] as string[],
    accepted: 0,
    falseAlarms: [] as string[],
  };
  for (const [build, minor] of head.split(" ").entries()) {
    if (onlyMinors && !onlyMinors.includes(minor)) continue;
    const { findings } = await checkManifests(catalog, [input], minor);
    const blocked = new Set(findings.filter(isBlocker).map(({ use }) => `${use.line} ${use.subject.name}`));
    const judged = things.map((thing, position) => ({
      ...thing,
      label: [minor, thing.type, thing.name, thing.type !== "gate" && thing.owner].filter(Boolean).join(" "),
      isBlocked: blocked.has(`${position + 1} ${thing.name}`),
    }));
    const refused = judged.filter(({ takenBy }) => takenBy[build - 1] === "1" && takenBy[build] === "0");
    for (const [label, settings] of groupBy(refused, ({ label }) => label)) {
      score.refusals.push(label);
      if (!settings.every(({ isBlocked }) => isBlocked)) score.missed.push(label);
    }
    const accepted = judged.filter(({ takenBy }) => takenBy[build] === "1");
    for (const [label, settings] of groupBy(accepted, ({ label }) => label)) {
      score.accepted++;
      if (settings.some(({ isBlocked }) => isBlocked)) score.falseAlarms.push(label);
    }
  }
  return score;
}
