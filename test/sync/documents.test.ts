import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it, onTestFinished } from "vitest";
import { filesOf, folderListing } from "../../src/projects/folder.js";
import { stalenessOf } from "../../src/store/documents.js";
import { IN_MEMORY, openStore } from "../../src/store/store.js";
import { createFetcher } from "../../src/sync/fetcher/index.js";
import { loadCatalog } from "../../src/sync/publish.js";
import { sync } from "../../src/sync/sync.js";
import { DAY, scratchFolder, testBot } from "../support/bot.js";
import { serveMirror, Upstream } from "../support/upstream.js";

async function served(upstream) {
  const server = await serveMirror(upstream.folder);
  onTestFinished(server.stop);
  return server;
}

describe("a mirror", () => {
  it("that hangs on every request is given up after the first few, for every project", async () => {
    const server = await served(new Upstream(scratchFolder()));
    const bot = await testBot({ mirror: server.url, sources: "kubernetes,tensorflow", timeoutMs: 1000 });
    let asked = 0;
    server.intercept = () => ++asked;
    const reports = await bot.sync();
    expect(reports.map(({ problems }) => problems[0].message)).toEqual(
      Array(2).fill(expect.stringContaining("timed out")),
    );
    expect(asked).toBeLessThanOrEqual(6);
  });

  it("that is no longer updated is reported after two weeks, until it is", async () => {
    const upstream = new Upstream(scratchFolder());
    const bot = await testBot({ mirror: upstream.folder });
    async function syncAfter(ms) {
      bot.time.now += ms;
      const [{ problems }] = await bot.sync();
      return [problems, await stalenessOf(bot.store.db, "kubernetes", bot.time.now)];
    }
    const cause = expect.stringContaining("Nothing in the mirror has changed since 2026-03-02");
    expect(await syncAfter(13 * DAY)).toEqual([[], undefined]);
    expect(await syncAfter(DAY)).toMatchObject([[{ role: "side", message: cause }], { error: cause }]);
    expect(await bot.say("status")).toEqual(cause);
    upstream.release("1.42.1", [{ pr: 1, text: "Pods start sooner." }]);
    expect(await syncAfter(DAY)).toEqual([[], undefined]);
  });
});

/** A source whose documents are the files of a folder, each with one name in it. */
async function folderSource(listingUrl, base, mirror) {
  const listing = folderListing({ url: listingUrl, title: "list of names", refresh: "tick" });
  const page = ({ name, digest }) => ({
    ...{ url: base + name, title: "name page", role: "side", refresh: "daily", digest },
    optional: name === "later",
    read: (body) => ({ facts: { minors: [body] } }),
  });
  const source = {
    project: { name: "names", title: "Names", groupNoun: "area" },
    shipped: () => ({ minors: ["shipped"] }),
    documents: (facts) => [listing, ...filesOf(facts, listing).map(page)],
  };
  const store = await openStore(IN_MEMORY);
  const fetcher = createFetcher({ mirror });
  onTestFinished(() => Promise.all([store.close(), fetcher.close()]));
  return async () => {
    const [{ problems }] = await sync(store, [source], { fetcher, clock: Date.now, scope: "forced" });
    return { problems, names: (await loadCatalog(store.db, source.project)).facts.minors };
  };
}

describe("the files of a folder", () => {
  async function onGitHub(shas) {
    const upstream = new Upstream(scratchFolder(), []);
    const server = await served(upstream);
    const list = (shas) =>
      upstream.write(
        "example.com/list",
        JSON.stringify(Object.entries(shas).map(([name, sha]) => ({ name, sha }))),
      );
    list(shas);
    const syncOnce = await folderSource("https://example.com/list", "https://example.com/raw/", server.url);
    return { server, list, syncOnce, put: (name, text) => upstream.write(`example.com/raw/${name}`, text) };
  }

  it("are fetched only when their digest changes, and again if the listing was ahead of them", async () => {
    const { server, list, syncOnce, put } = await onGitHub({ a: "1", b: "1" });
    put("a", "A");
    put("b", "B");
    expect(await syncOnce()).toEqual({ problems: [], names: ["shipped", "A", "B"] });
    server.requests.length = 0;
    list({ a: "1", b: "2" });
    await syncOnce();
    put("b", "new B");
    expect((await syncOnce()).names).toEqual(["shipped", "A", "new B"]);
    await syncOnce();
    expect(server.requests.map(({ path }) => path.split("/").at(-1)).join()).toBe("list,b,list,b,list");
  });

  it("give one warning when many are missing, and none for one that is optional", async () => {
    const { syncOnce } = await onGitHub({ a: "1", b: "1", c: "1", later: undefined });
    expect((await syncOnce()).problems).toEqual([
      { title: "name page", role: "side", message: expect.stringMatching(/^3 could not be read.*404/) },
    ]);
  });

  it("may be on this machine", async () => {
    const folder = scratchFolder();
    const url = `${pathToFileURL(folder)}/`;
    mkdirSync(join(folder, "inner"));
    writeFileSync(join(folder, "a"), "A");
    const syncOnce = await folderSource(url, url, "http://127.0.0.1:9");
    await syncOnce();
    writeFileSync(join(folder, "b"), "B");
    expect(await syncOnce()).toEqual({ problems: [], names: ["shipped", "A", "B"] });
  });
});
