import { readFileSync } from "node:fs";
import type { Build } from "../builds.js";

/** The function table of Go 1.20 and later, on a 64-bit machine. */
const TABLE_HEADER = Buffer.from([0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8]);
const METHOD = /^k8s\.io\/api\/(\w+\/v\w+)\.\(\*(\w+)\)\.APILifecycle(Introduced|Deprecated|Removed)$/;
/** `return 1, N` on amd64. */
const RETURNS_A_MINOR = /^b801000000bb(..)000000c3$/;

/** Where the ELF file's code begins: its largest executable section. */
function codeOffset(elf: Buffer): number {
  const number = (at: number) => Number(elf.readBigUInt64LE(at));
  const sections = Array.from({ length: elf.readUInt16LE(0x3c) }, (_, index) => number(0x28) + index * 64);
  const [text] = sections.filter((at) => number(at + 8) & 4).sort((a, b) => number(b + 32) - number(a + 32));
  return number(text + 24);
}

/**
 * A server stops serving a beta API at a minor that is compiled into it, but tells that minor only once the API
 * is deprecated. So it is read from the code: by `package/version kind`, the minor of each step.
 */
export function readLifecycles(build: Build): Record<string, Record<string, string>> {
  const elf = readFileSync(build.path("kube-apiserver"));
  const table = elf.indexOf(TABLE_HEADER);
  if (table < 0) return {};
  const field = (index: number) => Number(elf.readBigUInt64LE(table + 8 + index * 8));
  const [count, names, functions] = [field(0), table + field(3), table + field(7)];
  const code = codeOffset(elf);
  const lifecycles: Record<string, Record<string, string>> = {};
  for (let index = 0; index < count; index++) {
    const entry = functions + elf.readUInt32LE(functions + index * 8 + 4);
    const name = names + elf.readUInt32LE(entry + 4);
    const [, api, kind, step] = METHOD.exec(elf.toString("latin1", name, elf.indexOf(0, name))) ?? [];
    const start = code + elf.readUInt32LE(entry);
    const minor = step && RETURNS_A_MINOR.exec(elf.toString("hex", start, start + 11))?.[1];
    if (minor) {
      lifecycles[`${api} ${kind}`] = {
        ...lifecycles[`${api} ${kind}`],
        [step.toLowerCase()]: `1.${Number.parseInt(minor, 16)}`,
      };
    }
  }
  return lifecycles;
}
