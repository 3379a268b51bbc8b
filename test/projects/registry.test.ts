import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { InputError } from "../../src/base/errors.js";
import { sourcesFrom } from "../../src/projects/index.js";

const CHANGELOG = "## [1.2.0] - 2024-05-01\n\n- A note.";

function only(setting: string) {
  const [source] = sourcesFrom(setting, { githubToken: "secret" });
  const [document] = source?.documents({}) ?? [];
  return { project: source?.project, document, release: document?.read(CHANGELOG, {}).releases?.[0] };
}

describe("SIGWATCH_SOURCES", () => {
  it("names presets, changelogs and repositories, in order", () => {
    const sources = sourcesFrom(" Kubernetes, tensorflow ,etcd=./etcd.md,cli=github:cli/cli,", {});
    expect(sources.map(({ project }) => project.name)).toEqual(["kubernetes", "tensorflow", "etcd", "cli"]);
  });

  it("reads a path as a file with no page to link to", () => {
    const { document, release } = only("widget=docs/CHANGES.md");
    expect(document?.url).toBe(pathToFileURL("docs/CHANGES.md").href);
    expect(release).not.toHaveProperty("url");
  });

  it.each([
    "https://github.com/acme/widget/blob/main/CHANGELOG.md",
    "https://raw.githubusercontent.com/acme/widget/main/CHANGELOG.md",
  ])("fetches %s raw, without the token, and links to its page", (url) => {
    const { project, document, release } = only(`widget=${url}`);
    expect(document?.url).toBe("https://raw.githubusercontent.com/acme/widget/main/CHANGELOG.md");
    expect(document?.authorization).toBeUndefined();
    expect(release?.url).toBe("https://github.com/acme/widget/blob/main/CHANGELOG.md#120---2024-05-01");
    expect(project?.pullUrl).toBe("https://github.com/acme/widget/pull/");
  });

  it("keeps an address's secrets out of links", () => {
    const { release } = only("widget=https://me:pw@git.test/CHANGELOG.md?token=abc");
    expect(release?.url).toBe("https://git.test/CHANGELOG.md#120---2024-05-01");
  });

  it.each([
    ["", /is empty/],
    ["pytorch", /"pytorch" is not a preset.*kubernetes, tensorflow/],
    ["https://a.test/CHANGELOG.md", /starts with a name/],
    ["widget=", /has no address/],
    ["widget=ftp://a.test/x", /not an http/],
    ["widget=github:acme", /OWNER\/REPO/],
    ["widget=github:acme/..", /OWNER\/REPO/],
    ["kubernetes=./x.md", /built-in/],
    ["a=x.md,A=y.md", /named twice/],
  ])("refuses %j", (setting, cause) => {
    expect(() => sourcesFrom(setting, {})).toThrow(InputError);
    expect(() => sourcesFrom(setting, {})).toThrow(cause);
  });
});

describe("the TensorFlow preset", () => {
  it("gives one area for its several spellings, in a group or in a note's text", () => {
    const body =
      "# Release 2.9.0\n## TensorFlow\n### Breaking Changes\n* TensorFlow Lite:\n  * Drops an old op.\n* Fixes a crash in TFLite.";
    const notes = only("tensorflow").document?.read(body, {}).releases?.[0]?.notes();
    expect(notes).toMatchObject([
      { sigs: ["tf.lite"], actionRequired: true },
      { sigs: ["tf.lite"], actionRequired: true },
    ]);
  });
});
