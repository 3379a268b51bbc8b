import { compareMinors, shifted } from "./minors.js";

export const SKEW_POLICY = "https://kubernetes.io/releases/version-skew-policy/";

/** How many minors each program may be behind and ahead of the API server that it talks to. */
const ALLOWED = {
  kubelet: { behind: 3, ahead: 0 },
  "kube-proxy": { behind: 3, ahead: 0 },
  kubectl: { behind: 1, ahead: 1 },
  "kube-controller-manager": { behind: 1, ahead: 0 },
  "kube-scheduler": { behind: 1, ahead: 0 },
  "cloud-controller-manager": { behind: 1, ahead: 0 },
  /** Another instance of the same cluster. */
  "kube-apiserver": { behind: 1, ahead: 1 },
};

export type SkewedProgram = keyof typeof ALLOWED;

export const isSkewed = (name: string): name is SkewedProgram => Object.hasOwn(ALLOWED, name);

/** Nodes may lag by three minors since the 1.28 control plane, and by two before it. */
export const WIDER_SKEW_SINCE = "1.28";

export interface Skew {
  supported: boolean;
  /** The minors that this control plane allows the program. */
  oldest: string;
  newest: string;
}

export function skewOf(program: SkewedProgram, version: string, controlPlane: string): Skew {
  const { behind, ahead } = ALLOWED[program];
  const isNarrow = compareMinors(controlPlane, WIDER_SKEW_SINCE) < 0;
  const oldest = shifted(controlPlane, -(isNarrow ? Math.min(behind, 2) : behind));
  const newest = shifted(controlPlane, ahead);
  const supported = compareMinors(version, oldest) >= 0 && compareMinors(version, newest) <= 0;
  return { supported, oldest, newest };
}

/** The newest control plane that still supports a program of this version. */
export function newestControlPlaneFor(program: SkewedProgram, version: string): string {
  const furthest = shifted(version, ALLOWED[program].behind);
  return skewOf(program, version, furthest).supported ? furthest : shifted(furthest, -1);
}
