import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { compareVersions, minorOf } from "../../src/model/versions.js";
import { sampleFolder } from "../../src/server/sample.js";
import { CHANGELOG_FOLDER } from "./corpus.js";

export const CVE_FEED = "kubernetes.io/docs/reference/issues-security/official-cve-feed/index.json";

export interface Bullet {
  pr: number;
  text: string;
  /** As a changelog spells them: `Node`, `API Machinery`. */
  sigs?: string[];
  heading?: string;
}

function section(version: string, bullets: Bullet[]): string {
  const lines = bullets.map(({ pr, text, sigs = [], heading = "Bug or Regression" }) => {
    const attribution = `([#${pr}](https://github.com/kubernetes/kubernetes/pull/${pr}), [@example](https://github.com/example))`;
    return `### ${heading}\n\n- ${text} ${attribution}${sigs.length > 0 ? ` [SIG ${sigs.join(" and ")}]` : ""}\n`;
  });
  return `# v${version}\n\n## Changes by Kind\n\n${lines.join("\n")}\n`;
}

/** A mirror folder whose changelogs a test writes. The side documents are the sample's. */
export class Upstream {
  private readonly releases = new Map<string, Bullet[]>();
  private readonly labelled = new Set<string>();

  constructor(
    readonly folder: string,
    history: string[] = ["1.40.0", "1.41.0", "1.42.0"],
  ) {
    cpSync(sampleFolder("mirror"), folder, { recursive: true });
    history.forEach((version, position) => {
      this.release(version, [
        {
          pr: 900 + position,
          text: `Deprecated the \`--old-${position}\` flag of the kubelet.`,
          sigs: ["Node"],
        },
        { pr: 950 + position, text: `Volumes of generation ${position} detach in time.`, sigs: ["Storage"] },
      ]);
    });
  }

  changelog(minor: string): string {
    return `${CHANGELOG_FOLDER}/CHANGELOG-${minor}.md`;
  }

  /** Adds a release, or replaces its notes. */
  release(version: string, bullets: Bullet[]): void {
    this.releases.set(version, bullets);
    const newestFirst = [...this.releases].sort(([a], [b]) => compareVersions(b, a));
    const onBranch = newestFirst.filter(([other]) => minorOf(other) === minorOf(version));
    this.write(this.changelog(minorOf(version)), onBranch.map((release) => section(...release)).join(""));
    const names = new Set(newestFirst.map(([other]) => `CHANGELOG-${minorOf(other)}.md`));
    this.write(
      `${CHANGELOG_FOLDER}/README.md`,
      `# CHANGELOGs\n\n${[...names].map((name) => `- [${name}](./${name})\n`).join("")}`,
    );
  }

  label(version: string, sigsByPr: Record<number, string[]>): void {
    const notes = Object.entries(sigsByPr).map(([pr, sigs]) => [
      pr,
      { pr_number: Number(pr), text: "A note.", sigs },
    ]);
    this.write(`dl.k8s.io/release/v${version}/release-notes.json`, JSON.stringify(Object.fromEntries(notes)));
    this.labelled.add(`v${version}`);
    this.write(
      "dl.k8s.io/release/release-notes-index.json",
      JSON.stringify(Object.fromEntries([...this.labelled].map((name) => [name, ""]))),
    );
  }

  advise(id: string, summary: string): void {
    const feed = JSON.parse(this.read(CVE_FEED));
    feed.items.unshift({ ...feed.items[0], id, summary, content_text: summary });
    this.write(CVE_FEED, JSON.stringify(feed));
  }

  read(path: string): string {
    return readFileSync(join(this.folder, path), "utf8");
  }

  write(path: string, content: string): void {
    const file = join(this.folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.part`, content);
    renameSync(`${file}.part`, file);
  }
}

/** Serves a mirror folder with ETags. `intercept` answers a request itself by returning something truthy. */
export async function serveMirror(folder: string) {
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? "", "http://127.0.0.1").pathname.slice(1);
    response.on("close", () => mirror.requests.push({ path, status: response.statusCode }));
    if (mirror.intercept?.(path, response, request)) return;
    if (!existsSync(join(folder, path))) return void response.writeHead(404).end();
    const body = readFileSync(join(folder, path));
    const etag = `"${createHash("sha1").update(body).digest("hex")}"`;
    if (request.headers["if-none-match"] === etag) response.writeHead(304).end();
    else response.writeHead(200, { etag }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const mirror = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [] as { path: string; status: number }[],
    intercept: undefined as
      | ((path: string, response: ServerResponse, request: IncomingMessage) => unknown)
      | undefined,
    stop: () => server.close().closeAllConnections(),
  };
  return mirror;
}
