import { z } from "zod";
import { type GateSpec, gateEvents } from "../../../derive/gate-events.js";
import type { Facts } from "../../../model/facts.js";
import { nextMinor } from "../../../model/minors.js";
import { compareVersions, minorOf } from "../../../model/versions.js";
import { filesOf, folderListing } from "../../folder.js";
import type { SourceDocument } from "../../source.js";
import { parseYaml, tableDocument } from "./table.js";

const FOLDER = "content/en/docs/reference/command-line-tools-reference/feature-gates";
export const GATE_LISTING = `https://api.github.com/repos/kubernetes/website/contents/${FOLDER}`;
export const GATE_FOLDER = `https://raw.githubusercontent.com/kubernetes/website/main/${FOLDER}`;

const REFERENCE = "https://kubernetes.io/docs/reference/command-line-tools-reference";

export const gateUrl = (name: string, isRemoved: boolean) =>
  `${REFERENCE}/feature-gates${isRemoved ? "-removed" : ""}/#${name}`;

export const isGatePage = (file: string) => file.endsWith(".md") && !/^_?index\.md$/.test(file);

const versionSchema = z
  .string()
  .regex(/^v?\d+\.\d+(\.\d+)?$/, "expected a version")
  .transform((version) => version.replace(/^v|(?<=\d\.\d+)\.0$/g, ""));

const frontMatterSchema = z.object({
  title: z.string().regex(/^\w+$/),
  removed: z.stringbool().default(false),
  stages: z
    .array(
      z.object({
        stage: z.enum(["alpha", "beta", "stable", "deprecated"]),
        defaultValue: z.stringbool().optional().catch(undefined),
        locked: z.stringbool().optional().catch(undefined),
        fromVersion: versionSchema,
        toVersion: versionSchema.optional().catch(undefined),
      }),
    )
    .min(1),
});

export interface GatePage {
  name: string;
  /** Oldest first. */
  specs: GateSpec[];
  removedIn?: string;
  /** Markdown. */
  text: string;
}

/** Hugo's shortcodes give way to the words that they would show. */
const withoutShortcodes = (text: string) =>
  text.replace(/\{\{[<%](.*?)[>%]\}\}/gs, (_, inner: string) => {
    const shown = /\btext="([^"]*)"/.exec(inner) ?? /\bterm_id="([^"]*)"/.exec(inner);
    return shown?.[1] ?? "";
  });

export function readGatePage(page: string): GatePage {
  const [, frontMatter, text = ""] = /^---\s*\n(.*?)\n--- *$(.*)/ms.exec(page) ?? [];
  if (frontMatter === undefined) throw new Error("no complete front matter");
  const { title, removed, stages } = frontMatterSchema.parse(parseYaml(frontMatter));
  // Ends are often missing or overlap, so a stage lasts until the next begins.
  const last = stages.sort((a, b) => compareVersions(a.fromVersion, b.fromVersion)).at(-1);
  return {
    name: title,
    specs: stages.map(({ stage, defaultValue, locked, fromVersion }) => ({
      version: fromVersion,
      stage,
      onByDefault: defaultValue ?? (stage === "stable" ? true : undefined),
      locked,
    })),
    removedIn: removed && last ? nextMinor(last.toVersion ?? minorOf(last.fromVersion)) : undefined,
    text: withoutShortcodes(text).replaceAll("](/", "](https://kubernetes.io/").replace(/\s+/g, " ").trim(),
  };
}

function factsOf({ name, specs, removedIn, text }: GatePage): Partial<Facts> {
  const source = { type: "page", url: gateUrl(name, removedIn !== undefined) } as const;
  const events = gateEvents(name, specs, { source });
  if (removedIn)
    events.push({ subject: { type: "gate", name }, step: "removed", version: removedIn, source });
  return { events, gateDescriptions: [{ gate: name, text, url: source.url, stages: specs }] };
}

const listing = folderListing({ url: GATE_LISTING, title: "list of feature-gate pages", refresh: "daily" });

/** One request a day to GitHub's API, and then only the pages that have changed. */
export function gatePages(facts: Partial<Facts>): SourceDocument[] {
  const pages = filesOf(facts, listing)
    .filter(({ name }) => isGatePage(name))
    .map(({ name, digest }) => ({
      ...tableDocument({
        url: `${GATE_FOLDER}/${encodeURIComponent(name)}`,
        title: "feature-gate page",
        refresh: "weekly",
        read: (body) => factsOf(readGatePage(body)),
      }),
      digest,
    }));
  return [listing, ...pages];
}
