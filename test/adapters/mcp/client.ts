import { tmpdir } from "node:os";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect } from "vitest";
import { type Env, eventually, MAIN } from "../../support/process.js";

export type Mcp = Awaited<ReturnType<typeof connect>>;

/** The SDK's client on the built command. Once it has listed the tools, it checks each result against its schema. */
export async function connect(env: Env, { args = [], cwd = tmpdir(), mode = "legacy" } = {}) {
  const client = new Client({ name: "test", version: "0" }, { versionNegotiation: { mode } });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [MAIN, "mcp", ...args],
    env: { SIGWATCH_MIRROR: "http://127.0.0.1:9", ...env },
    stderr: "ignore",
    cwd,
  });
  await client.connect(transport);
  const { tools } = await client.listTools();
  const raw = (name, input) => client.callTool({ name, arguments: input });

  /** The structured content, with the text form as `shown`. */
  async function call(name, input) {
    const { isError, content, structuredContent } = await raw(name, input);
    expect(isError, content[0].text).toBeFalsy();
    return { ...structuredContent, shown: content[0].text };
  }

  async function pages(name, input) {
    const all = [await call(name, input)];
    while (all.at(-1).page.nextOffset !== null)
      all.push(await call(name, { ...input, offset: all.at(-1).page.nextOffset }));
    return all;
  }

  const data = async () => (await call("support_dates", { minor: "1.30" })).data;
  const idle = () => eventually(async () => !(await data()).syncing);
  return { tools, raw, call, pages, data, idle, close: () => client.close() };
}
