import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dump } from "js-yaml";
import { parseAllDocuments } from "yaml";
import { isRecord } from "../../src/inventory/node.js";
import { minorOf } from "../../src/model/versions.js";
import { shippedCatalog } from "../../src/projects/shipped.js";
import { buildOf } from "../history/builds.js";
import { type Ask, withServer } from "../history/probes/server.js";
import { evaluateProbes, type Outcome, type Probe } from "./probes.js";

// Compares `check` with what real API servers make of each built-in object in a folder, under default settings.
const [folder, output, ...versions] = process.argv.slice(2);
if (versions.length === 0) {
  console.error(
    "Give a folder, a file to write and releases from 1.25 on: npm run dry-run -- FOLDER probes.jsonl 1.29.4 1.34.3",
  );
  process.exit(2);
}

interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: Record<string, unknown>;
}

interface Answer {
  outcome: Outcome | "invalid";
  subject: string;
  said: string;
}

function manifestsIn(file: string): Manifest[] {
  try {
    // kubectl reads YAML 1.1, in which a file mode such as 0555 is octal.
    const documents = parseAllDocuments(readFileSync(file, "utf8"), { version: "1.1", logLevel: "silent" })
      .filter(({ errors }) => errors.length === 0)
      .map((document) => JSON.parse(JSON.stringify(document.toJS())));
    return documents.filter(
      (each): each is Manifest =>
        isRecord(each) && typeof each.apiVersion === "string" && isRecord(each.metadata),
    );
  } catch {
    // A template, or a file that is broken on purpose.
    return [];
  }
}

const isEmpty = (value: unknown): boolean =>
  !value || (typeof value === "object" && Object.values(value).every(isEmpty));

/** The first key that was sent with a value and did not come back. */
function lostKey(sent: unknown, kept: unknown): string | undefined {
  if (typeof sent !== "object" || sent === null) return undefined;
  for (const [key, value] of Object.entries(sent)) {
    const back = Object(kept)[key];
    if (back === undefined && !Array.isArray(sent) && !isEmpty(value)) return key;
    const lost = lostKey(value, back);
    if (lost) return lost;
  }
}

const lastKey = (path = "") => path.replace(/\[[^\]]*\]/g, "").replace(/.*\./, "");

async function dryRun(ask: Ask, path: string, manifest: Manifest): Promise<Answer> {
  const { status, text } = await ask(`${path}?dryRun=All&fieldValidation=Strict`, manifest);
  const body = JSON.parse(text);
  if (status < 300) {
    // The server moves or resets these by design.
    const lost = lostKey({ ...manifest, metadata: {}, status: {}, stringData: {} }, body);
    return { outcome: lost ? "dropped" : "accepted", subject: lost ?? "", said: "" };
  }
  const unknown = /unknown field "([^"]+)"/.exec(body.message)?.[1];
  const subject = lastKey(unknown ?? body.details?.causes?.[0]?.field);
  return { outcome: unknown ? "unknown" : "invalid", subject, said: body.message.slice(0, 300) };
}

async function answersOf(ask: Ask, manifests: Manifest[]): Promise<(Answer | undefined)[]> {
  const paths = new Map<string, string>();
  for (const apiVersion of new Set(manifests.map((manifest) => manifest.apiVersion))) {
    const root = apiVersion === "v1" ? "/api/v1" : `/apis/${encodeURI(apiVersion)}`;
    const { status, text } = await ask(root);
    for (const { name, kind, namespaced } of (status === 200 && JSON.parse(text).resources) || [])
      if (!name.includes("/"))
        paths.set(`${apiVersion} ${kind}`, `${root}${namespaced ? "/namespaces/default" : ""}/${name}`);
  }
  const answers = [];
  for (const manifest of manifests) {
    const path = paths.get(`${manifest.apiVersion} ${manifest.kind}`);
    const metadata = { ...manifest.metadata, namespace: undefined };
    answers.push(path ? await dryRun(ask, path, { ...manifest, metadata }) : undefined);
  }
  return answers;
}

/** What every build refuses alike is no matter of versions, and is left out. */
function outcomeOf({ outcome, subject }: Answer, all: Answer[]): Outcome | undefined {
  if (outcome === "invalid")
    return all.some((other) => ["accepted", "dropped"].includes(other.outcome)) ? "refused" : undefined;
  if (outcome !== "unknown") return outcome;
  return all.every((other) => other.outcome === "unknown") && all.at(-1)?.subject === subject
    ? "unknown"
    : "refused";
}

const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((file) => /\.ya?ml$/.test(file))
  .sort();
const distinct = new Map(
  files.flatMap((file) =>
    manifestsIn(join(folder, file)).map((manifest) => [dump(manifest), { file, manifest }] as const),
  ),
);
const manifests = [...distinct.values()].map(({ manifest }) => manifest);
const byMinor = new Map<string, (Answer | undefined)[]>();
for (const version of versions)
  byMinor.set(
    minorOf(version),
    await withServer(buildOf(version), (ask) => answersOf(ask, manifests), { "allow-privileged": "true" }),
  );

const probes: Probe[] = [];
for (const [index, [text, { file, manifest }]] of [...distinct].entries()) {
  const answers = [...byMinor].flatMap(([minor, all]) => (all[index] ? [{ minor, ...all[index] }] : []));
  const judged = answers.flatMap((answer) => {
    const truth = outcomeOf(answer, answers);
    return truth ? { ...answer, truth } : [];
  });
  const column = <Key extends "truth" | "subject" | "said">(key: Key) =>
    Object.fromEntries(judged.filter((answer) => answer[key]).map((answer) => [answer.minor, answer[key]]));
  const name = `${file} ${manifest.kind} ${manifest.metadata.name}`;
  const probe: Probe = { name, text, subject: column("subject"), truth: column("truth") };
  if (judged.length > 0) probes.push(Object.assign(probe, { said: column("said") }));
}
writeFileSync(output, probes.map((probe) => `${JSON.stringify(probe)}\n`).join(""));
await evaluateProbes(`${probes.length} objects`, shippedCatalog(), probes);
