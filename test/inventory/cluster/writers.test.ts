import { expect, it } from "vitest";
import { writesOf } from "../../../src/inventory/cluster/writers.js";

const [NEW, OLD] = ["batch/v1", "batch/v1beta1"];
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
const SPEC = { "f:spec": { "f:schedule": {} } };

const update = (manager, apiVersion, day, fieldsV1 = SPEC) => ({
  manager,
  apiVersion,
  operation: "Update",
  time: `2026-01-0${day}`,
  fieldsV1,
});
const plainApply = (apiVersion, day) =>
  update("kubectl-client-side-apply", apiVersion, day, {
    ...SPEC,
    "f:metadata": { "f:annotations": { [`f:${LAST_APPLIED}`]: {} } },
  });

// Histories that a fresh server cannot be given: they span days, or an upgrade.
it.each([
  [
    "an operator that went back to the old version",
    [update("op", NEW, 1), update("op", OLD, 2)],
    undefined,
    [NEW, OLD],
    ["op"],
  ],
  ["an operator beside a later apply", [update("op", OLD, 1), plainApply(NEW, 2)], NEW, [NEW, OLD], ["op"]],
  ["an update through a version that has since gone", [update("op", OLD, 1)], undefined, [NEW], []],
  [
    "a manifest in a version that has since gone",
    [plainApply(OLD, 1)],
    OLD,
    [NEW],
    ["kubectl-client-side-apply"],
  ],
  ["a manifest that Helm has taken over", [plainApply(OLD, 1), update("helm", NEW, 2)], OLD, [NEW, OLD], []],
  [
    "a manifest applied over Helm's object",
    [update("helm", NEW, 1), plainApply(OLD, 2)],
    OLD,
    [NEW, OLD],
    ["kubectl-client-side-apply"],
  ],
  ["a controller of the cluster's own", [update("kube-controller-manager", OLD, 1)], undefined, [OLD], []],
  ["no record, where there is no newer version", [], undefined, [OLD], [undefined]],
])(
  "finds who writes through the old version, given %s",
  (_, managedFields, applied, apiVersions, writers) => {
    const annotations = applied && { [LAST_APPLIED]: JSON.stringify({ apiVersion: applied }) };
    const writes = writesOf({ metadata: { name: "a", managedFields, annotations } }, { apiVersions });
    expect(writes.filter(({ apiVersion }) => apiVersion === OLD).map(({ writer }) => writer)).toEqual(
      writers,
    );
  },
);
