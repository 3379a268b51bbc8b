import { expect, it } from "vitest";
import { newestControlPlaneFor, skewOf } from "../../src/model/skew.js";

it.each([
  ["kubelet", "1.27", "1.30", true],
  ["kubelet", "1.26.9", "1.30.1", false],
  ["kubelet", "1.25", "1.28", true],
  ["kubelet", "1.24", "1.27", false],
  ["kubelet", "1.24", "1.26", true],
  ["kubelet", "1.31", "1.30", false],
  ["kubelet", "1.30.9", "1.30.1", true],
  ["kube-proxy", "1.24", "1.28", false],
  ["kubectl", "1.29", "1.31", false],
  ["kubectl", "1.32", "1.31", true],
  ["kube-scheduler", "1.30", "1.31", true],
  ["kube-controller-manager", "1.32", "1.31", false],
  ["kubelet", "1.9", "1.11", true],
])("%s %s with a %s control plane: %s", (program, version, controlPlane, supported) => {
  expect(skewOf(program, version, controlPlane).supported).toBe(supported);
});

it("lets a node lag by three minors only from 1.25", () => {
  expect(newestControlPlaneFor("kubelet", "1.24.3")).toBe("1.26");
  expect(newestControlPlaneFor("kubelet", "1.25.0")).toBe("1.28");
  expect(newestControlPlaneFor("kubectl", "1.20")).toBe("1.21");
});
