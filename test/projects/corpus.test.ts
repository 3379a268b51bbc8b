import { readdirSync, readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { scoreChangelogs } from "../../scripts/eval/changelogs.js";
import { withLabels } from "../../src/derive/labels.js";
import type { Label } from "../../src/model/facts.js";
import type { Note } from "../../src/model/note.js";
import { sourcesFrom } from "../../src/projects/index.js";
import { kubernetesReleases } from "../../src/projects/kubernetes/changelog/releases.js";
import { labelsOf } from "../../src/projects/kubernetes/side-documents.js";
import { CHANGELOG_FOLDER, corpus, inCorpus } from "../support/corpus.js";

const textOf = (...path: string[]) => readFileSync(inCorpus(...path), "utf8");
const share = <T>(all: T[], test: (one: T) => boolean) => all.filter(test).length / all.length;

describe.skipIf(!corpus)("Kubernetes' changelogs", () => {
  let files: string[];
  let notes: Note[];

  beforeAll(() => {
    files = readdirSync(inCorpus("upstream", CHANGELOG_FOLDER))
      .filter((name) => name.startsWith("CHANGELOG-"))
      .map((name) => textOf("upstream", CHANGELOG_FOLDER, name));
    notes = files.flatMap(kubernetesReleases).flatMap(({ version, notes }) =>
      notes().map((note, place) => ({
        ...note,
        project: "kubernetes",
        version,
        key: `${place}`,
        alerts: [],
      })),
    );
  }, 120_000);

  it("give every release that has downloads, and invent none", () => {
    const expected = files.flatMap((file) =>
      [...file.matchAll(/^# v(\S+)\n(?:(?!# v).*\n){0,30}?## Downloads/gm)].map(([, version]) => version),
    );
    const versions = files.flatMap(kubernetesReleases).map(({ version }) => version);
    expect(versions).toEqual(expect.arrayContaining(expected));
    expect(versions).toHaveLength(files.join("\n").match(/^# v1\.\d+\.\d+\S*$/gm)?.length ?? 0);
  });

  it("give 99.5% of the attributed PRs under their release", () => {
    const expected = files
      .flatMap((file) => file.split(/^# v(?=1\.\d)/m).slice(1))
      .flatMap((release) =>
        [...release.matchAll(/\(\[#(\d+)\]\(https:\/\/github.com\/kubernetes\/kubernetes\/pull\//g)].map(
          ([, pr]) => `${release.slice(0, release.indexOf("\n"))} ${pr}`,
        ),
      );
    const found = new Set(notes.flatMap(({ version, prs }) => prs.map((pr) => `${version} ${pr}`)));
    expect(expected.length).toBeGreaterThan(22_000);
    expect(share(expected, (one) => found.has(one))).toBeGreaterThanOrEqual(0.995);
  });

  it("give no download row, module, empty note or template", () => {
    const noise =
      /\b[\da-f]{64}\b.*\||\| `?[\da-f]{64}|^[\w.-]+\.\w+\/\S+: \[?v?[\w.]+(?: → |\]|$)|^none\W*$|^_?Nothing has changed|<!--/i;
    expect(notes.filter(({ text }) => noise.test(text))).toEqual([]);
  });

  it("give a security note for every advisory heading", () => {
    const advisories = notes.filter(
      ({ text, kinds }) => text.startsWith("### CVE-") && kinds.includes("security"),
    );
    expect(advisories).toHaveLength(files.join("\n").match(/^### CVE-/gm)?.length ?? 0);
  });

  it("with upstream's JSON, give the SIGs and urgency of x.y.0 notes", () => {
    const folder = ["upstream", "dl.k8s.io/release"];
    const tags = readdirSync(inCorpus(...folder)).filter((name) => /^v1\.\d+\.0$/.test(name));
    const bodyOf = (tag: string) => textOf(...folder, tag, "release-notes.json");
    const labels: Label[] = tags.flatMap(
      (tag) => labelsOf(tag.slice(1)).read(bodyOf(tag), {}).facts?.labels ?? [],
    );
    const labelled = withLabels(notes, labels);
    const pairs = tags.flatMap((tag) => {
      const published = labelled.filter(({ version }) => `v${version}` === tag);
      const entries: Record<string, { sigs?: string[]; action_required?: boolean }> = JSON.parse(bodyOf(tag));
      return Object.entries(entries).flatMap(([pr, entry]) =>
        published.filter(({ prs }) => prs.includes(Number(pr))).map((note) => ({ entry, note })),
      );
    });
    const withSigs = pairs.filter(({ entry }) => entry.sigs?.length);
    const urgent = pairs.filter(({ entry }) => entry.action_required);
    expect(
      share(withSigs, ({ entry, note }) => !!entry.sigs?.every((sig) => note.sigs.includes(sig))),
    ).toBeGreaterThanOrEqual(0.99);
    expect(share(urgent, ({ note }) => note.actionRequired)).toBeGreaterThanOrEqual(0.98);
  });
});

describe.skipIf(!corpus)("other projects' changelogs", () => {
  function read(setting: string, body: string) {
    const releases = sourcesFrom(setting, {})[0]?.documents({})[0]?.read(body, {}).releases ?? [];
    return {
      versions: releases.map(({ version }) => version),
      notes: releases.flatMap((release) => release.notes()),
    };
  }

  it.each([
    ["keep-a-changelog.md", /^## \[(\d[^\]]+)\]/gm],
    ["prometheus.md", /^## (\S+) \//gm],
    ["release-please.md", /^###? \[(\d[^\]]+)\]/gm],
    ["etcd-3.5.md", /^## \[?v(\d[^\s\]]+)\S* \((?!TB)/gm],
    ["etcd-3.6.md", /^## \[?v(\d[^\s\]]+)\S* \((?!TB)/gm],
    ["gateway-api-1.4.md", /^# v(\d+\.\d+\.\S+)$/gm],
  ])("%s gives the releases that it has headings for", (file, heading) => {
    const body = textOf("changelogs", file);
    const expected = new Set([...body.matchAll(heading)].map(([, version]) => version));
    expect(read(`other=${file}`, body).versions).toEqual([...expected]);
  });

  it("meet 95% of the labelled expectations", async () => {
    const { total, unmet } = await scoreChangelogs(inCorpus());
    expect(unmet.length, unmet.join("\n")).toBeLessThanOrEqual(0.05 * total);
    expect(total).toBeGreaterThan(50);
  }, 120_000);

  it("Prometheus gives a bug note for its [BUGFIX] bullets", () => {
    const body = textOf("changelogs", "prometheus.md");
    const bugs = read("other=x.md", body).notes.filter(({ kinds }) => kinds.includes("bug"));
    expect(bugs.length).toBeGreaterThanOrEqual(0.99 * (body.match(/^[*-] \[BUGFIX\]/gm)?.length ?? Infinity));
  });

  it("a recorded GitHub reply gives every tag", () => {
    const body = textOf("changelogs", "github-releases-docker-py.json");
    const tags = JSON.parse(body).map(({ tag_name }: { tag_name: string }) => tag_name);
    expect(read("docker=github:docker/docker-py", body).versions).toEqual(tags);
  });

  it("TensorFlow gives every release but the template, and every CVE", () => {
    const body = textOf("upstream", "raw.githubusercontent.com/tensorflow/tensorflow/master/RELEASE.md");
    const { versions, notes } = read("tensorflow", body);
    const text = notes.map((note) => note.text).join("\n");
    expect(versions).toEqual([...body.matchAll(/^# Release (\S+)/gm)].map(([, version]) => version).slice(1));
    expect(new Set(text.match(/CVE-\d+-\d+/g))).toEqual(new Set(body.match(/CVE-\d+-\d+/g)));
    expect(text).not.toMatch(/<INSERT|<DOCUMENT|contributions from many people/);
  });
});
