import { pino } from "pino";
import { Agent } from "undici";
import { expect, it } from "vitest";
import { openConnection } from "../../../src/adapters/slack/connection.js";
import { fileReader, isOnSlack } from "../../../src/adapters/slack/files.js";
import { InputError } from "../../../src/base/errors.js";
import { loopbackSlack, serve } from "./harness.js";

async function setUp() {
  const slack = await loopbackSlack();
  const read = fileReader(slack.settings.botToken, openConnection(slack.settings, pino({ enabled: false })));
  const authorizations: unknown[] = [];
  const foreign = await serve((request, response) => {
    authorizations.push(request.headers.authorization);
    response.end("from elsewhere");
  });
  return { slack, read, foreign: foreign.origin, authorizations };
}

it.each([
  ["https://files.slack.com/files-pri/T1-F1/a.yaml", true],
  ["http://files.slack.com/a", false],
  ["https://files.slack.com.example.com/a", false],
  ["https://notslack.com/a", false],
  ["https://slack.com@example.com/a", false],
  ["", false],
])("knows whether %j is Slack's", (address, expected) => {
  expect(isOnSlack(address, "https://slack.com/api/")).toBe(expected);
});

it("does not contact a foreign host that a file names", async () => {
  const { read, foreign, authorizations } = await setUp();
  await expect(read({ name: "a.yaml", url_private: `${foreign}/a` })).rejects.toThrow(
    /a\.yaml.*Upload the file itself/,
  );
  expect(authorizations).toEqual([]);
});

it("leaves the token behind when Slack redirects elsewhere", async () => {
  const { slack, read, foreign, authorizations } = await setUp();
  const upload = slack.upload("a.yaml", (response) => response.writeHead(302, { location: foreign }).end());
  expect(String(await read(upload))).toBe("from elsewhere");
  expect(authorizations).toEqual([undefined]);
});

it("takes the token to another of Slack's hosts, as Enterprise Grid needs, and never back from elsewhere", async () => {
  const seen = [];
  const { origin } = await serve(({ url, headers: { host, authorization } }, response) => {
    seen.push(`${host.split(":")[0]} ${authorization}`);
    const [, next, ...rest] = url.split("/");
    if (next) response.writeHead(302, { location: `${at(next)}/${rest.join("/")}` });
    response.end("kind: Pod");
  });
  const at = (name) => origin.replace("127.0.0.1", `${name}.localhost`);
  // Every name is the one loopback server.
  const lookup = (_name, _options, done) => done(null, [{ address: "127.0.0.1", family: 4 }]);
  const connection = openConnection({ apiUrl: `${at("slack")}/api/` }, pino({ enabled: false }));
  const read = fileReader("token", { ...connection, dispatcher: new Agent({ connect: { lookup } }) });

  expect(String(await read({ url_private: `${at("slack")}/grid.slack/notslack/slack` }))).toBe("kind: Pod");
  expect(seen).toEqual([
    "slack.localhost Bearer token",
    "grid.slack.localhost Bearer token",
    "notslack.localhost undefined",
    "slack.localhost undefined",
  ]);
  await expect(read({ url_private: at("slack") + "/slack".repeat(9) })).rejects.toThrow("too many redirects");
});

it("takes 20 MB and refuses more, whatever size Slack stated", async () => {
  const { slack, read } = await setUp();
  const limit = 20 * 1024 * 1024;
  expect((await read(slack.upload("a.yaml", Buffer.alloc(limit)))).length).toBe(limit);
  const large = slack.upload("a.yaml", Buffer.alloc(limit + 1));
  await expect(read(large)).rejects.toThrow("20 MB");
  await expect(read({ ...large, size: 1 })).rejects.toThrow("20 MB");
});

it("does not take Slack's sign-in page for the file", async () => {
  const { slack, read } = await setUp();
  slack.scopes.delete("files:read");
  await expect(read(slack.upload("a.yaml", "kind: Pod"))).rejects.toThrow("files:read");
});

it("does not take a download that was cut short for the file", async () => {
  const { slack, read } = await setUp();
  const upload = slack.upload("a.yaml", (response) => response.write("kind: ", () => response.destroy()));
  await expect(read(upload)).rejects.toThrow(InputError);
});
