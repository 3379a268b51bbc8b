import { compareMinors, upgradesBetween } from "../../model/minors.js";
import {
  newestControlPlaneFor,
  SKEW_POLICY,
  type SkewedProgram,
  skewOf,
  WIDER_SKEW_SINCE,
} from "../../model/skew.js";
import { minorOf } from "../../model/versions.js";
import type { Claim } from "../../question/asking.js";
import {
  bold,
  counted,
  footnote,
  joined,
  link,
  list,
  paragraph,
  plainText,
  type Rich,
  rich,
  stacked,
} from "../../reply/reply.js";
import type { Lead } from "../feature.js";

interface Part {
  program: SkewedProgram;
  version: string;
}

/** A version that the question gives, or a cluster. */
type Plane = { version: string; name?: string };

export interface Sides {
  planes: readonly Plane[];
  parts: Part[];
  /** Those whose allowed range is given where no part has a version. */
  programs: SkewedProgram[];
}

const nameOf = (program: SkewedProgram) => (program === "kubelet" ? "nodes" : program);

function allowance(program: SkewedProgram, controlPlane: string): string {
  const { oldest, newest } = skewOf(program, controlPlane, controlPlane);
  return `${nameOf(program)} on ${oldest} to ${newest}`;
}

function pairLine({ program, version }: Part, controlPlane: string, cluster?: string): Rich {
  const behind = upgradesBetween(version, controlPlane);
  const distance =
    behind === 0
      ? "the same minor as"
      : `${counted(Math.abs(behind), "minor")} ${behind > 0 ? "behind" : "ahead of"}`;
  const { supported } = skewOf(program, version, controlPlane);
  const isAtLimit = newestControlPlaneFor(program, version) === minorOf(controlPlane);
  return rich(
    bold(supported ? "Supported" : "Not supported"),
    `: ${program} ${minorOf(version)} is ${distance} ${cluster ? `${cluster}'s` : "a"} ${minorOf(controlPlane)} control plane, which allows ${allowance(program, controlPlane)}.`,
    isAtLimit && ` That is the limit: upgrade ${nameOf(program)} before the control plane moves on.`,
  );
}

function allowanceLine({ version, name }: Plane, programs: readonly SkewedProgram[]): Rich {
  const allowed = programs.map((program) => allowance(program, version));
  return rich(
    name ? `${name}'s` : "A",
    ` ${minorOf(version)} control plane allows `,
    joined(allowed, ", and "),
    ".",
  );
}

const limitLine = ({ program, version }: Part): Rich =>
  rich(
    `The newest control plane that supports ${program} ${minorOf(version)} is ${newestControlPlaneFor(program, version)}.`,
  );

export function skewLead({ planes, parts, programs }: Sides, claim?: Claim): Lead | undefined {
  const pairs = planes.flatMap((plane) => parts.map((part) => ({ plane, part })));
  const lines =
    pairs.length > 0
      ? pairs.map(({ plane, part }) => pairLine(part, plane.version, plane.name))
      : [...planes.map((plane) => allowanceLine(plane, programs)), ...parts.map(limitLine)];
  if (lines.length === 0) return undefined;

  const supported = pairs.map(
    ({ plane, part }) => skewOf(part.program, part.version, plane.version).supported,
  );
  const isClosed = (claim === "works" || claim === "gone") && new Set(supported).size === 1;
  const answer = isClosed && rich(bold(supported[0] === (claim === "works") ? "Yes" : "No"), ". ");
  const isNarrow = planes.some(({ version }) => compareMinors(version, WIDER_SKEW_SINCE) < 0);
  const hasNodes = [...parts.map(({ program }) => program), ...programs].includes("kubelet");
  return {
    blocks: [
      ...(lines.length === 1 ? [paragraph(answer, ...lines)] : stacked(paragraph(answer), list(lines))),
      footnote(
        "By the ",
        link("version skew policy", SKEW_POLICY),
        isNarrow && hasNodes && `, which lets nodes lag by three minors only from ${WIDER_SKEW_SINCE}`,
        ". An installer or a managed service may be stricter.",
      ),
    ],
    summary: plainText(lines[0] ?? []),
    verdict: pairs.length > 0 ? { type: "skew", supported: supported.every(Boolean) } : undefined,
    isComplete: true,
  };
}
