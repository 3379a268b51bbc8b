import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { decodeText } from "../../base/decode.js";
import { InputError, messageOf } from "../../base/errors.js";
import type { Access, Environment } from "./kubeconfig.js";

export interface Credentials {
  authorization?: string;
  cert?: string;
  key?: string;
}

/** Long enough for a login in a browser. */
const LONGEST_PLUGIN_RUN_MS = 120_000;

/** A plugin needs its cloud's settings, which cannot be listed, so it is ours that are held back. */
const OUR_SETTING = /^(?:SLACK_|SIGWATCH_|DATABASE_URL$|GITHUB_TOKEN$|HF_TOKEN$|PG(?:PASS|SSL|USER|HOST))/i;
const SLACK_TOKEN = /\b(?:xox[a-z]|xapp)-/;

const EXEC_CREDENTIAL = z.object({
  status: z.union([
    z.object({
      clientCertificateData: z.string().min(1),
      clientKeyData: z.string(),
      token: z.string().optional(),
    }),
    z.object({ token: z.string().min(1) }),
  ]),
});

/** A kubeconfig gives each certificate and key as base64 or as a file. */
async function contentOf(data?: string | null, file?: string | null): Promise<string | undefined> {
  if (data) return Buffer.from(data, "base64").toString();
  if (!file) return undefined;
  return readFile(file).then(decodeText, (error) => {
    throw new InputError(
      `Cannot read a file that the kubeconfig names (${messageOf(error)}). Check the path and its permissions.`,
    );
  });
}

export const authorityOf = ({ cluster }: Access) =>
  contentOf(cluster["certificate-authority-data"], cluster["certificate-authority"]);

const bearer = (token?: string | null) => (token ? `Bearer ${token.trim()}` : undefined);

/** Read afresh each time, since a token file is rotated and a plugin's token expires. */
export async function credentialsOf(access: Access, env: Environment): Promise<Credentials> {
  const { user } = access;
  const provider = user["auth-provider"];
  const token = (await contentOf(undefined, user.tokenFile)) || user.token || provider?.config?.["id-token"];
  const basic =
    user.username && `Basic ${Buffer.from(`${user.username}:${user.password}`).toString("base64")}`;
  const given = {
    authorization: bearer(token) ?? (basic || undefined),
    cert: await contentOf(user["client-certificate-data"], user["client-certificate"]),
    key: await contentOf(user["client-key-data"], user["client-key"]),
  };
  if (given.authorization || given.cert) return given;
  if (user.exec) return runPlugin(user.exec, access, env);
  if (!provider) return given;
  throw new InputError(
    `The kubeconfig logs in with the auth-provider \`${provider.name}\`, which sigwatch cannot run. Change it to the vendor's exec plugin.`,
  );
}

type Plugin = NonNullable<Access["user"]["exec"]>;

async function clusterInfo(access: Access) {
  const { extensions, "certificate-authority": _file, ...cluster } = access.cluster;
  const authority = await authorityOf(access);
  return {
    ...cluster,
    "certificate-authority-data": authority && Buffer.from(authority).toString("base64"),
    config: extensions?.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension,
  };
}

async function runPlugin(plugin: Plugin, access: Access, env: Environment): Promise<Credentials> {
  const interactive = plugin.interactiveMode !== "Never" && process.stdin.isTTY === true;
  const spec = { interactive, cluster: plugin.provideClusterInfo ? await clusterInfo(access) : undefined };
  const child = spawn(plugin.command, plugin.args ?? [], {
    env: Object.fromEntries([
      ...Object.entries(env).filter(
        ([name, value = ""]) => !OUR_SETTING.test(name) && !SLACK_TOKEN.test(value),
      ),
      ...(plugin.env ?? []).map(({ name, value }) => [name, value]),
      [
        "KUBERNETES_EXEC_INFO",
        JSON.stringify({ apiVersion: plugin.apiVersion, kind: "ExecCredential", spec }),
      ],
    ]),
    stdio: [interactive ? "inherit" : "ignore", "pipe", "inherit"],
  });
  const failure = (cause: string, remedy = "Run it by hand to see why; a login may have expired.") =>
    new InputError(`The kubeconfig's credential plugin \`${plugin.command}\` ${cause}. ${remedy}`);
  try {
    const [output, [code]] = await Promise.all([
      text(child.stdout),
      once(child, "close", { signal: AbortSignal.timeout(LONGEST_PLUGIN_RUN_MS) }),
    ]);
    if (code !== 0) throw failure(`failed with status ${code}`);
    const { status } = EXEC_CREDENTIAL.parse(JSON.parse(output));
    const certificate = "clientKeyData" in status && {
      cert: status.clientCertificateData,
      key: status.clientKeyData,
    };
    return { authorization: bearer(status.token), ...certificate };
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ABORT_ERR") throw failure("did not end in two minutes");
    // What it printed may be a token, so no parser's message is passed on.
    if (!code) throw failure("printed no credential");
    throw failure(
      `cannot be started (${code})`,
      plugin.installHint?.replace(/\s+/g, " ").trim() || "Install it, or put it on the PATH.",
    );
  } finally {
    child.kill("SIGKILL");
    child.stdout.destroy();
  }
}
