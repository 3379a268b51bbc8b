import { z } from "zod";
import { sigLabel } from "../../model/sigs.js";
import type { SourceDocument } from "../source.js";
import { parseYaml, tableDocument } from "./tables/table.js";

const RELEASE_FOLDER = "https://dl.k8s.io/release";
const TAG = /^v\d+\.\d+\.\d+(?:-[a-z]+\.\d+)?$/;

/** The values have been gs:// addresses and once garbled, so only the keys count. */
const indexSchema = z
  .record(z.string(), z.unknown())
  .transform((index) => Object.keys(index).flatMap((tag) => (TAG.test(tag) ? tag.slice(1) : [])))
  .refine((versions) => versions.length > 0, "expected a release");

export const labelIndex = tableDocument({
  url: `${RELEASE_FOLDER}/release-notes-index.json`,
  title: "index of release-notes.json",
  refresh: "daily",
  read: (body) => ({ labelledVersions: indexSchema.parse(JSON.parse(body)) }),
});

const labelsSchema = z.record(
  z.string(),
  z.object({
    pr_number: z.number().int(),
    sigs: z.array(z.string()).nullish(),
    kinds: z.array(z.string()).nullish(),
    action_required: z.boolean().nullish(),
    documentation: z.array(z.object({ url: z.string(), type: z.string().nullish() })).nullish(),
  }),
);

/** Entries marked `do_not_publish` are kept: a label adds no note, and upstream publishes some of them anyway. */
export function labelsOf(version: string): SourceDocument {
  return tableDocument({
    url: `${RELEASE_FOLDER}/v${version}/release-notes.json`,
    title: `release-notes.json of ${version}`,
    refresh: "once",
    read: (body) => ({
      labels: Object.values(labelsSchema.parse(JSON.parse(body))).map((note) => ({
        version,
        pr: note.pr_number,
        sigs: (note.sigs ?? []).map(sigLabel),
        kinds: note.kinds ?? [],
        keps: (note.documentation ?? []).filter(({ type }) => type === "KEP").map(({ url }) => url),
        actionRequired: note.action_required ?? false,
      })),
    }),
  });
}

const communitySchema = z.object({ sigs: z.array(z.object({ label: z.string(), name: z.string() })).min(1) });

export const sigNames = tableDocument({
  url: "https://raw.githubusercontent.com/kubernetes/community/HEAD/sigs.yaml",
  title: "list of SIGs",
  refresh: "daily",
  read: (body) => communitySchema.parse(parseYaml(body)),
});

const datesSchema = z.object({ versions: z.record(z.string(), z.object({ date: z.iso.date() })) });

export const releaseDates = tableDocument({
  url: "https://raw.githubusercontent.com/endoflife-date/release-data/main/releases/kubernetes.json",
  title: "list of release dates",
  refresh: "daily",
  read(body) {
    const { versions } = datesSchema.parse(JSON.parse(body));
    return { dates: Object.entries(versions).map(([version, { date }]) => ({ version, date })) };
  },
});
