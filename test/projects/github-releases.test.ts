import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { sourcesFrom } from "../../src/projects/index.js";
import { IN_MEMORY, openStore } from "../../src/store/store.js";
import { createFetcher } from "../../src/sync/fetcher/index.js";
import { sync } from "../../src/sync/sync.js";

const source = sourcesFrom("widget=github:acme/widget", { githubToken: "secret" })[0];
const listed = (tag_name: string, more: object = {}) => ({
  tag_name,
  body: `- Note of ${tag_name}.`,
  ...more,
});
const read = (page: object[], nextPage?: string) =>
  source.documents({})[0]?.read(JSON.stringify(page), { nextPage });

describe("a page of releases", () => {
  it.each([
    [listed("v1.2.0"), ["1.2.0"]],
    [listed("widget-1.2.0"), ["1.2.0"]],
    [listed("helm-chart-1.2.0"), ["1.2.0+helm-chart"]],
    [listed("v1.2.0-rc.1", { prerelease: true }), ["1.2.0-rc.1"]],
    [listed("v1.2.0", { prerelease: true }), ["1.2.0-prerelease"]],
    [listed("v1.2.0", { draft: true, published_at: null }), []],
    [listed("RELEASE.2025-04-22T22-12-26Z"), ["2025.4.22.221226"]],
    [listed("2025-04-22"), ["2025.4.22"]],
    [listed("2025-04-22.2"), ["2025.4.22.2"]],
    [listed("2025-04-22-rc1"), ["2025.4.22-rc1"]],
    [listed("release-20250422"), ["2025.4.22"]],
    [listed("agent-2025-04-22", { prerelease: true }), ["2025.4.22-prerelease+agent"]],
    [listed("v20250422.1.0"), ["20250422.1.0"]],
    [listed("v1.2.0-20250422"), ["1.2.0-20250422"]],
  ])("reads %j as %j", (release, versions) => {
    expect(read([release])?.releases?.map(({ version }) => version)).toEqual(versions);
  });

  it("keeps a release with an empty body, with its date and page", () => {
    const url = "https://github.com/acme/widget/releases/tag/v1.0.0";
    const [release] =
      read([listed("v1.0.0", { body: null, html_url: url, published_at: "2024-05-01T10:00:00Z" })])
        ?.releases ?? [];
    expect(release).toMatchObject({ url, date: "2024-05-01" });
    expect(release?.notes()).toEqual([]);
  });

  it("carries the token, and so follows no link that leaves GitHub", () => {
    expect(source.documents({})[0]?.authorization).toBe("Bearer secret");
    expect(read([], "https://api.github.com.example/page2")?.facts?.pages).toEqual([]);
  });

  it("leaves out moving tags and dated side builds beside numbered releases", () => {
    const page = ["nightly", "nightly-2025-04-22", "v1.2.0"].map((tag) => listed(tag));
    expect(read(page)?.releases).toMatchObject([{ version: "1.2.0" }]);
  });

  it("refuses a list in which no published release has a usable tag", () => {
    const page = [listed("v1.0.0", { draft: true }), listed("stable"), listed("build-2025-13-45")];
    expect(() => read(page)).toThrow(/no published release has a version or a date.*"stable"/);
  });

  it("reads on past a page of test builds", () => {
    const next = "https://api.github.com/repositories/1/releases?page=2";
    expect(read([listed("nightly", { prerelease: true })], next)?.facts?.pages).toEqual([next]);
  });

  it("refuses any other reply", () => {
    expect(() => source.documents({})[0]?.read('{"message":"Not Found"}', {})).toThrow(/not GitHub's list/);
  });
});

/** GitHub behind a mirror, two releases to a page. */
async function loopbackGitHub(tags: string[]) {
  const github = {
    tags,
    limited: false,
    now: Date.now(),
    requests: [] as { status: number; headers: IncomingHttpHeaders }[],
  };
  const server = createServer((request, response) => {
    const page = Number(new URLSearchParams(request.url?.split("?")[1]).get("page") ?? 1);
    const shown = github.tags.slice(2 * page - 2, 2 * page);
    const etag = `"${shown}"`;
    if (github.limited)
      response.writeHead(403, { "x-ratelimit-remaining": "0", "retry-after": "600" }).end("{}");
    else if (page > 10)
      response.writeHead(422).end('{"message":"Only the first 1000 results are available."}');
    else if (request.headers["if-none-match"] === etag) response.writeHead(304).end();
    else {
      const next = `<https://api.github.com/repositories/1/releases?page=${page + 1}>; rel="next"`;
      response.writeHead(200, { etag, ...(github.tags.length > 2 * page && { link: next }) });
      response.end(JSON.stringify(shown.map((tag) => listed(tag))));
    }
    github.requests.push({ status: response.statusCode, headers: request.headers });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const fetcher = createFetcher({ mirror: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
  const store = await openStore(IN_MEMORY);
  onTestFinished(async () => {
    await fetcher.close();
    await store.close();
    server.close();
  });

  async function syncOnce(scope: "due" | "all") {
    github.requests = [];
    const [report] = (await sync(store, [source], { fetcher, clock: () => github.now, scope })) ?? [];
    const news = await store.db.selectFrom("news").select("subject").execute();
    return {
      ...report,
      statuses: github.requests.map(({ status }) => status),
      news: news.map(({ subject }) => subject),
    };
  }
  return { github, syncOnce };
}

describe("syncing GitHub releases", () => {
  const TAGS = ["v1.4.0", "v1.3.0", "v1.2.0", "v1.1.0", "v1.0.0"];

  it("reads every page as history, and shows a mirror no token", async () => {
    const { github, syncOnce } = await loopbackGitHub(TAGS);
    expect(await syncOnce("due")).toMatchObject({
      addedReleases: TAGS.map((tag) => tag.slice(1)),
      news: [],
      problems: [],
    });
    expect(github.requests.map(({ headers }) => headers.authorization)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  it("stops at the tenth page, the last that GitHub serves", async () => {
    const { syncOnce } = await loopbackGitHub(Array.from({ length: 30 }, (_, at) => `v1.${30 - at}.0`));
    expect(await syncOnce("due")).toMatchObject({ checked: 10, problems: [] });
  });

  it("then asks for the first page alone, by its ETag", async () => {
    const { syncOnce } = await loopbackGitHub(TAGS);
    await syncOnce("due");
    expect(await syncOnce("due")).toMatchObject({ statuses: [304], addedReleases: [] });
  });

  it("takes only the new release for news when the others shift between pages", async () => {
    const { github, syncOnce } = await loopbackGitHub(TAGS);
    await syncOnce("all");
    github.tags = ["v1.6.0", "v1.5.0", ...TAGS];
    expect(await syncOnce("all")).toMatchObject({
      news: expect.arrayContaining(["1.6.0", "1.5.0"]),
      addedReleases: ["1.6.0", "1.5.0"],
      problems: [],
    });
  });

  it("waits out a rate limit, then carries on", async () => {
    const { github, syncOnce } = await loopbackGitHub(TAGS);
    await syncOnce("due");
    Object.assign(github, { limited: true, tags: ["v1.5.0", ...TAGS] });
    expect((await syncOnce("due")).problems).toMatchObject([
      { message: expect.stringMatching(/rate limit/) },
    ]);
    github.limited = false;
    expect((await syncOnce("due")).statuses).toEqual([]);
    github.now += 11 * 60_000;
    expect(await syncOnce("due")).toMatchObject({ news: ["1.5.0"], problems: [] });
  });
});
