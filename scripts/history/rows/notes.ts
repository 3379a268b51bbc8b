import { narrowed, type Row } from "./steps.js";

/** Removals in minors without a build, whose notes do not spell out what went. */
const REMOVALS = [
  {
    names:
      /^--(?:add-dir-header|(?:also)?logtostderr|log-(?:backtrace-at|dir|file|file-max-size)|one-output|skip-(?:log-)?headers|stderrthreshold)$/,
    version: "1.26",
    by: "#112120",
  },
  { names: /^kubeadm\.k8s\.io\/v1beta2$/, version: "1.27", by: "#114540" },
  { names: /^--master-service-namespace$/, owner: "kube-apiserver", version: "1.27", by: "#114446" },
] as const;

/** Narrows a span, and never moves what a build showed. */
export function datedByNotes(rows: Row[]): Row[] {
  return rows.map((row) => {
    const removal = REMOVALS.find(
      (each) => each.names.test(row.name) && (!("owner" in each) || each.owner === row.owner),
    );
    const steps = row.steps.map((step) =>
      step.step === "removed" ? narrowed(step, removal?.version, removal?.by) : step,
    );
    return { ...row, steps };
  });
}
