import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cached } from "../../../src/base/collections.js";
import { compareMinors } from "../../../src/model/minors.js";
import { WORK } from "../builds.js";

export interface GoField {
  tag: string;
  /** Empty for an embedded type. */
  name: string;
  /** Its full name, after `[]` for each list and `{}` for each map around it. */
  type: string;
  doc?: string;
}

export interface GoType {
  doc?: string;
  fields?: GoField[];
  underlying?: string;
  /** By value, its comment. */
  constants?: Record<string, string>;
  lifecycle?: { introduced?: string; deprecated?: string; removed?: string };
}

export interface Declarations {
  /** By full name, such as `k8s.io/api/core/v1.Pod`. */
  types: Record<string, GoType>;
  /** By package, its API group. */
  groups: Record<string, string>;
}

/** By module, the folder with its types. kubeadm publishes its own only as part of Kubernetes. */
const MODULES = {
  kubernetes: "/cmd/kubeadm/app/apis",
  api: "",
  apimachinery: "/pkg/apis",
  "apiextensions-apiserver": "/pkg/apis",
  "kube-aggregator": "/pkg/apis",
  apiserver: "/pkg/apis",
  "component-base": "",
  kubelet: "/config",
  "kube-proxy": "/config",
  "kube-scheduler": "/config",
  "pod-security-admission": "/admission/api",
};

const FIRST_RELEASES: Record<string, string> = { "pod-security-admission": "1.22" };

const PROGRAM = fileURLToPath(new URL("declarations.go", import.meta.url));

function go(...args: string[]): string {
  mkdirSync(WORK, { recursive: true });
  return execFileSync("go", args, { cwd: WORK, encoding: "utf8", maxBuffer: 2 ** 28 });
}

const published = new Map<string, string[]>();

/** Downloads the module's newest release for the minor, and gives its folder. */
export function moduleFolder(name: string, minor: string): string {
  const module = `k8s.io/${name}`;
  const prefix = `v${name === "kubernetes" ? minor : minor.replace(/^1/, "0")}.`;
  const versions = cached(published, name, () => go("list", "-m", "-versions", module).trim().split(" "));
  // A proxy need not list all that it serves.
  const version = versions.findLast((each) => each.startsWith(prefix) && !each.includes("-")) ?? `${prefix}0`;
  return JSON.parse(go("mod", "download", "-json", `${module}@${version}`)).Dir;
}

/** The types that Kubernetes publishes for a minor. Delete the file to read them again. */
export function declarationsOf(minor: string): Declarations {
  const file = join(WORK, `types-${minor}.json`);
  if (!existsSync(file)) {
    console.error(`Reading the Go types of ${minor}`);
    const folders = Object.entries(MODULES)
      .filter(([name]) => compareMinors(FIRST_RELEASES[name] ?? minor, minor) <= 0)
      .map(([name, folder]) => `k8s.io/${name}${folder}=${moduleFolder(name, minor)}${folder}`);
    writeFileSync(file, go("run", PROGRAM, ...folders));
  }
  return JSON.parse(readFileSync(file, "utf8"));
}
