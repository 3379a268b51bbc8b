import { z } from "zod";
import { decodeText } from "../base/decode.js";
import { InputError } from "../base/errors.js";
import { LARGEST_MANIFEST_BYTES } from "../base/limits.js";
import type { InventoryExport } from "../model/cluster.js";
import type { Evidence } from "../model/evidence.js";
import { kindNamed } from "../model/fields.js";
import type { Subject } from "../model/subject.js";
import { isSoftware, type Problem } from "../model/use.js";
import { readVersion } from "../model/versions.js";
import { type ManifestInput, readFiles, TOO_LARGE } from "./files.js";
import { Tally } from "./tally.js";

const FORMAT = 1;
const MARK = "sigwatchInventory";
const MOST_NODES = 20_000;
const MOST_KINDS = 1_000;
const MOST_GAPS = 100;
const MOST_USES = 50_000;

const line = (longest: number) =>
  z.string().transform((text) => text.replace(/\p{Cc}/gu, " ").slice(0, longest));
const name = line(400);
const count = z.int().min(0).max(1e9);

/** The length is tested before the items, so that a list past the limit costs nothing. */
const listOf = <Item extends z.ZodType>(item: Item, most: number) =>
  z
    .custom<unknown[]>((value) => Array.isArray(value) && value.length <= most, {
      message: `a list of at most ${most.toLocaleString("en")}`,
    })
    .pipe(z.array(item));

const isKeptValue = (subject: Subject, value: unknown): value is string =>
  typeof value === "string" &&
  (subject.type === "field"
    ? kindNamed(value, subject.owner ?? "") !== undefined
    : (isSoftware(subject) || subject.type === "value"
        ? /^\d{1,4}(?:\.\d{1,4}){1,2}$/
        : /^(?:true|false)$/
      ).test(value));

const USE = z
  .object({
    subject: z.object({
      type: z.enum([
        "api",
        "field",
        "flag",
        "gate",
        "metric",
        "plugin",
        "label",
        "config",
        "value",
        "addon",
        "node",
        "chart",
      ]),
      name,
      owner: name.optional(),
    }),
    value: z.unknown().optional(),
    object: z.object({ apiVersion: name, kind: name, name, namespace: name.optional() }).optional(),
    file: name.optional(),
    line: count.optional(),
    writer: name.optional(),
    evidence: line(200).transform((text) => text as Evidence),
    others: count.optional(),
    othersHere: count.optional(),
  })
  // Whatever else someone has put there is not kept.
  .transform(({ value, ...use }) => ({
    ...use,
    value: isKeptValue(use.subject, value) ? value : undefined,
  }));

const EXPORT = z.object({
  takenAt: z.iso.datetime({ offset: true }).transform(Date.parse),
  version: z.string().max(100).refine(readVersion).optional(),
  objects: count,
  nodes: listOf(z.object({ name, version: line(100) }), MOST_NODES).optional(),
  unseen: listOf(line(2_000), MOST_GAPS),
  partial: z.boolean().optional(),
  listed: listOf(name, MOST_KINDS).optional(),
  uses: listOf(USE, MOST_USES),
});

/** JSON with a line for each use, so that it can be read and searched before it is uploaded. */
export function printInventory({
  takenAt,
  version,
  objects,
  nodes,
  unseen,
  partial,
  listed,
  uses,
}: InventoryExport): string {
  const head = {
    [MARK]: FORMAT,
    takenAt: new Date(takenAt),
    version,
    objects,
    partial,
    unseen,
    listed,
    nodes,
  };
  return `${JSON.stringify(head).slice(0, -1)},"uses":[\n${uses.map((use) => JSON.stringify(use)).join(",\n")}\n]}`;
}

/** Anyone may have written the text, and no message quotes it. */
export function parseInventory(text: string): InventoryExport {
  const refusal = (
    cause: string,
    remedy = "Run `sigwatch inventory` again, and upload its output as a file.",
  ) => new InputError(`This inventory ${cause}. ${remedy} Nothing was stored.`);
  let content: { [MARK]?: unknown };
  try {
    // Chat clients curl quotes and turn spaces into no-break ones.
    content = JSON.parse(text.replace(/[“”]/g, '"').replaceAll("\u00a0", " "));
  } catch {
    throw refusal("is not valid JSON, and may be cut short");
  }
  if (Number(content[MARK]) > FORMAT) throw refusal("comes from a newer sigwatch", "Upgrade the bot first.");
  const { data, error } = EXPORT.safeParse(content);
  if (data) return data;
  const [issue] = error.issues;
  const wanted = issue?.message.startsWith("a list")
    ? `must be ${issue.message}`
    : "is missing or of the wrong form";
  throw refusal(`cannot be used: \`${issue?.path.join(".")}\` ${wanted}`);
}

/** The text, if it is a printed inventory. */
function exportIn(bytes: Uint8Array): string | undefined {
  if (bytes.length > LARGEST_MANIFEST_BYTES) throw new InputError(`${TOO_LARGE} Nothing was stored.`);
  const text = decodeText(bytes);
  return /^\s*\{/.test(text) && text.includes(MARK) ? text : undefined;
}

export function refuseOversized(uses: number): void {
  if (uses > MOST_USES)
    throw new InputError(
      `An inventory can hold ${MOST_USES.toLocaleString("en")} uses, and this has more. Split it by cluster. Nothing was stored.`,
    );
}

/**
 * One inventory out of manifests, printed inventories or both: a scan and its nodes' files make a whole.
 * It refuses input that is readable only in part, since what is missing would then pass for unused.
 */
export async function takeInventory(
  inputs: readonly ManifestInput[],
  now: number,
  listsAll = false,
): Promise<InventoryExport> {
  const tally = new Tally(() => listsAll);
  const whole: Omit<InventoryExport, "uses"> = { objects: 0, unseen: [], takenAt: now };
  for (const input of inputs) {
    const { uses, objects, unseen, takenAt, ...cluster } = await partIn(input, now);
    if (cluster.version && whole.version)
      throw new InputError(
        "These are inventories of several clusters. Send one for each. Nothing was stored.",
      );
    for (const use of uses) tally.add(use);
    refuseOversized(tally.size);
    Object.assign(whole, cluster, {
      objects: whole.objects + objects,
      unseen: [...whole.unseen, ...unseen].slice(0, MOST_GAPS),
      takenAt: Math.min(whole.takenAt, takenAt),
    });
  }
  if (whole.objects === 0 && !whole.version)
    throw new InputError("No Kubernetes object was found. Nothing was stored.");
  return { ...whole, uses: tally.uses() };
}

async function partIn(input: ManifestInput, now: number): Promise<InventoryExport> {
  const refusal = ({ line, message }: Problem) =>
    new InputError(`${input.name}${line ? `, line ${line}` : ""}: ${message} Nothing was stored.`);
  const bytes = await input
    .read()
    .catch((error) => Promise.reject(error instanceof InputError ? refusal(error) : error));
  const printed = exportIn(bytes);
  if (printed) return parseInventory(printed);
  const { uses, objects, problems } = await readFiles([{ ...input, read: async () => bytes }]);
  const problem = problems.find(({ file }) => file);
  if (problem) throw refusal(problem);
  return { uses, objects, unseen: [], takenAt: now };
}
