import { parse as parseYaml } from "yaml";
import { z } from "zod";
import { InputError, messageOf } from "../../notes/errors.js";
import { sigLabel } from "../../notes/sigs.js";
import type { SourceDocument } from "../source.js";

function validated<T>(body: string, parse: (body: string) => unknown, schema: z.ZodType<T>): T {
  try {
    return schema.parse(parse(body));
  } catch (error) {
    throw new InputError(messageOf(error));
  }
}

const RELEASE_FOLDER = "https://dl.k8s.io/release";
const TAG = /^v\d+\.\d+\.\d+(?:-[a-z]+\.\d+)?$/;

export const labelIndex: SourceDocument = {
  url: `${RELEASE_FOLDER}/release-notes-index.json`,
  title: "release-notes-index.json",
  role: "side",
  refresh: "daily",
  read(body) {
    // The values have been gs:// addresses and once garbled, so only the keys count.
    const tags = Object.keys(validated(body, JSON.parse, z.record(z.string(), z.unknown())));
    const labelledVersions = tags.filter((tag) => TAG.test(tag)).map((tag) => tag.slice(1));
    if (labelledVersions.length === 0) throw new InputError("it names no release");
    return { facts: { labelledVersions } };
  },
};

const labelledNotes = z.record(
  z.string(),
  z.object({
    pr_number: z.number().int(),
    sigs: z.array(z.string()).nullish(),
    kinds: z.array(z.string()).nullish(),
    action_required: z.boolean().nullish(),
    documentation: z.array(z.object({ url: z.string(), type: z.string().nullish() })).nullish(),
  }),
);

/** Entries marked `do_not_publish` are kept: they add no note, and upstream publishes some of them anyway. */
export function labelsOf(version: string): SourceDocument {
  return {
    url: `${RELEASE_FOLDER}/v${version}/release-notes.json`,
    title: `release-notes.json of ${version}`,
    role: "side",
    refresh: "once",
    read(body) {
      const labels = Object.values(validated(body, JSON.parse, labelledNotes)).map((note) => ({
        version,
        pr: note.pr_number,
        sigs: (note.sigs ?? []).map(sigLabel),
        kinds: note.kinds ?? [],
        keps: (note.documentation ?? []).filter(({ type }) => type === "KEP").map(({ url }) => url),
        actionRequired: note.action_required ?? false,
      }));
      return { facts: { labels } };
    },
  };
}

const community = z.object({ sigs: z.array(z.object({ label: z.string(), name: z.string() })).min(1) });

export const sigNames: SourceDocument = {
  url: "https://raw.githubusercontent.com/kubernetes/community/HEAD/sigs.yaml",
  title: "sigs.yaml",
  role: "side",
  refresh: "daily",
  read: (body) => ({ facts: { sigs: validated(body, parseYaml, community).sigs } }),
};

const releaseData = z.object({ versions: z.record(z.string(), z.object({ date: z.iso.date() })) });

export const releaseDates: SourceDocument = {
  url: "https://raw.githubusercontent.com/endoflife-date/release-data/main/releases/kubernetes.json",
  title: "release dates",
  role: "side",
  refresh: "daily",
  read(body) {
    const { versions } = validated(body, JSON.parse, releaseData);
    return { facts: { dates: Object.entries(versions).map(([version, { date }]) => ({ version, date })) } };
  },
};
