import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { Message as SlackMessage } from "slack-blocks-to-jsx";
import type { Message } from "../src/adapters/slack/render.js";

const LOGO = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 36 36"><rect width="36" height="36" rx="6" fill="#1f4fa8"/>' +
    '<circle cx="18" cy="18" r="8" fill="none" stroke="#fff" stroke-width="3"/></svg>',
)}`;

const CHROMIUM_FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--hide-scrollbars",
  // Chromium's sandbox refuses to run as root.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** Draws messages roughly as Slack shows them, in a PNG of that width and their own height. */
export async function drawMessages(messages: Message[], file: string, width: number): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "sigwatch-picture-"));
  try {
    const page = join(folder, "page.html");
    await writeFile(page, await pageOf(messages, width));
    const chromium = (...flags: string[]) =>
      promisify(execFile)(
        "chromium",
        [...CHROMIUM_FLAGS, `--user-data-dir=${join(folder, "profile")}`, ...flags, pathToFileURL(page).href],
        {
          timeout: 60_000,
          maxBuffer: 64 * 1024 * 1024,
        },
      );
    const height = /data-height="(\d+)"/.exec((await chromium("--dump-dom")).stdout)?.[1];
    await chromium(`--window-size=${width},${height}`, `--screenshot=${resolve(file)}`);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function pageOf(messages: Message[], width: number): Promise<string> {
  const style = await readFile(
    createRequire(import.meta.url).resolve("slack-blocks-to-jsx/dist/style.css"),
    "utf8",
  );
  const drawn = messages.map(({ blocks }) => {
    // The renderer mistakes `verbatim` for "show the markup".
    const plain = JSON.parse(
      JSON.stringify(blocks, (key, value) => (key === "verbatim" ? undefined : value)),
    );
    const props = {
      blocks: plain,
      name: "sigwatch",
      logo: LOGO,
      theme: "light" as const,
      time: new Date(2025, 0, 1, 9),
    };
    return renderToStaticMarkup(createElement(SlackMessage, props));
  });
  return `<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<style>${style}
body { box-sizing: border-box; width: ${width}px; margin: 0; padding: 12px; background: #fff }
body > div + div { margin-top: 12px }</style>
<body>${drawn.join("")}<script>document.body.dataset.height = document.body.offsetHeight</script></body>`;
}
