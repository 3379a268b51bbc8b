import { expect, it } from "vitest";
import { InputError } from "../../../src/base/errors.js";
import { changelogs, minorList } from "../../../src/projects/kubernetes/changelogs.js";
import { kubernetes } from "../../../src/projects/kubernetes/index.js";
import { labelIndex, labelsOf } from "../../../src/projects/kubernetes/side-documents.js";

it("finds minors in the list, and asks for the newest five at every tick", () => {
  const list = ["1.1", "1.9", "1.10", "1.11", "1.12", "1.13", "2.0"].map(
    (minor) => `- [x](./CHANGELOG-${minor}.md)`,
  );
  const documents = changelogs(minorList.read(list.join("\n"), {}).facts?.minors ?? []);
  expect(documents.map(({ title, refresh }) => `${title} ${refresh}`)).toEqual([
    ...["2.0", "1.13", "1.12", "1.11", "1.10"].map((minor) => `CHANGELOG-${minor}.md tick`),
    "CHANGELOG-1.9.md weekly",
  ]);
});

it("links a release to its heading", () => {
  expect(changelogs(["1.33"])[0]?.read("# v1.33.0-rc.1\n", {}).releases?.[0]?.url).toBe(
    "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.33.md#v1330-rc1",
  );
});

it("uses only the index's keys, and only those that are versions", () => {
  const index = JSON.stringify({ "v1.30.0": "gs://garbled", "../latest": "x" });
  expect(labelIndex.read(index, {}).facts).toEqual({ labelledVersions: ["1.30.0"] });
});

it("reads a release's labels", () => {
  const documentation = [{ url: "https://kep.k8s.io/1", type: "KEP" }, { url: "https://a.test" }];
  const body = JSON.stringify({ 7: { pr_number: 7, sigs: ["node"], action_required: true, documentation } });
  expect(labelsOf("1.30.0").read(body, {}).facts?.labels).toEqual([
    {
      version: "1.30.0",
      pr: 7,
      sigs: ["node"],
      kinds: [],
      keps: ["https://kep.k8s.io/1"],
      actionRequired: true,
    },
  ]);
});

it.each(["", "<html><body>Bad gateway</body></html>", '{"message": "Not Found"}'])(
  "every document refuses %j",
  (body) => {
    for (const document of kubernetes.documents({ minors: ["1.33"], labelledVersions: ["1.33.0"] })) {
      expect(() => document.read(body, {}), document.title).toThrow(InputError);
    }
  },
);
