import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { CORE_SCHEMA, load } from "js-yaml";
import { z } from "zod";
import { decodeText } from "../../base/decode.js";
import { InputError, messageOf } from "../../base/errors.js";
import { MERGE } from "../yaml.js";

export type Environment = Record<string, string | undefined>;

export interface ClusterChoice {
  kubeconfig?: string;
  context?: string;
}

/** Names the pod's own cluster where a kubeconfig is also in use. */
const IN_CLUSTER = "in-cluster";
const SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";

const SCHEMA = CORE_SCHEMA.extend({ implicit: [MERGE] });

const text = z.string().nullish();
const texts = z.array(z.string()).nullish();
const flag = z.boolean().nullish();

/** Paths are relative to the file that holds them, so each file has a schema of its own. */
function schemaIn(folder: string) {
  const path = text.transform((value) => value && resolve(folder, value));
  const cluster = z.object({
    server: text,
    "certificate-authority": path,
    "certificate-authority-data": text,
    "insecure-skip-tls-verify": flag,
    "tls-server-name": text,
    "proxy-url": text,
    "disable-compression": flag,
    extensions: z.array(z.object({ name: z.string(), extension: z.unknown() })).nullish(),
  });
  const exec = z.object({
    apiVersion: z.string(),
    command: z
      .string()
      .transform((command) => (command === basename(command) ? command : resolve(folder, command))),
    args: texts,
    env: z.array(z.object({ name: z.string(), value: z.string() })).nullish(),
    installHint: text,
    interactiveMode: text,
    provideClusterInfo: flag,
  });
  const user = z.object({
    "client-certificate": path,
    "client-certificate-data": text,
    "client-key": path,
    "client-key-data": text,
    token: text,
    tokenFile: path,
    username: text,
    password: text,
    as: text,
    "as-uid": text,
    "as-groups": texts,
    exec: exec.nullish(),
    "auth-provider": z
      .object({ name: z.string(), config: z.object({ "id-token": text }).nullish() })
      .nullish(),
  });
  const name = z.coerce.string();
  return z.object({
    "current-context": name.nullish(),
    contexts: z
      .array(z.object({ name, context: z.object({ cluster: name, user: name.nullish() }) }))
      .nullish(),
    clusters: z.array(z.object({ name, cluster })).nullish(),
    users: z.array(z.object({ name, user: user.nullish() })).nullish(),
  });
}

type Kubeconfig = z.infer<ReturnType<typeof schemaIn>>;

/** One context's cluster and user. */
export interface Access {
  cluster: Partial<NonNullable<Kubeconfig["clusters"]>[number]["cluster"]> & { server: string };
  user: Partial<NonNullable<NonNullable<Kubeconfig["users"]>[number]["user"]>>;
}

/** A parser's message would quote the file, and with it a token, so only the place is named. */
async function readKubeconfig(file: string): Promise<Kubeconfig> {
  const bytes = await readFile(file).catch((error) => {
    throw new InputError(
      `Cannot read the kubeconfig (${messageOf(error)}). Check the path and its permissions.`,
    );
  });
  const refusal = (cause: string) =>
    new InputError(`${file} is not a valid kubeconfig: ${cause}. Check it with \`kubectl config view\`.`);
  let content: unknown;
  try {
    // With `json`, a repeated key is not an error.
    content = load(decodeText(bytes), { schema: SCHEMA, json: true });
  } catch {
    throw refusal("it is not valid YAML");
  }
  const { data, error } = schemaIn(dirname(file)).safeParse(content ?? {});
  if (data) return data;
  throw refusal(`\`${error.issues[0]?.path.join(".") || "its content"}\` is missing or of the wrong type`);
}

function serviceAccount(env: Environment, folder: string): Access {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = "443" } = env;
  if (!host) {
    throw new InputError(
      "There is no kubeconfig, and sigwatch is not running in a pod. Name one with `--kubeconfig` or `KUBECONFIG`.",
    );
  }
  const tokenFile = join(folder, "token");
  if (!existsSync(tokenFile)) {
    throw new InputError(
      "This pod has no service account token. Set `automountServiceAccountToken: true`, or name a kubeconfig in `KUBECONFIG`.",
    );
  }
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return { cluster: { server, "certificate-authority": join(folder, "ca.crt") }, user: { tokenFile } };
}

/** By kubectl's rules: of the files in `KUBECONFIG`, missing ones are skipped and the first to set a name wins. */
export async function findAccess(
  choice: ClusterChoice,
  env: Environment,
  serviceAccountFolder = SERVICE_ACCOUNT,
): Promise<Access> {
  const listed = env.KUBECONFIG
    ? env.KUBECONFIG.split(delimiter)
    : [join(env.HOME ?? homedir(), ".kube", "config")];
  const files = choice.kubeconfig ? [choice.kubeconfig] : listed.filter((file) => existsSync(file));
  if (files.length === 0 && env.KUBECONFIG && choice.context !== IN_CLUSTER)
    throw new InputError(`No file in KUBECONFIG exists (${env.KUBECONFIG}). Check the path.`);
  const configs = await Promise.all(files.map(readKubeconfig));
  const contexts = configs.flatMap((config) => config.contexts ?? []);
  const wanted = choice.context || configs.map((config) => config["current-context"]).find(Boolean);
  const context = contexts.find(({ name }) => name === wanted)?.context;
  if (!context) {
    if (wanted ? wanted === IN_CLUSTER : files.length === 0) return serviceAccount(env, serviceAccountFolder);
    // A channel may be told this, and the other contexts are other teams' clusters.
    throw new InputError(
      `${wanted ? `There is no context \`${wanted}\`` : "No context is the current one"}. ${
        contexts.length > 0
          ? "Choose one that `kubectl config get-contexts` lists."
          : "Name a kubeconfig that has one."
      }`,
    );
  }

  const lacks = (what: string) =>
    new InputError(`The context \`${wanted}\` has no ${what}. Check it with \`kubectl config view\`.`);
  const { cluster } =
    configs.flatMap((config) => config.clusters ?? []).find(({ name }) => name === context.cluster) ?? {};
  const account = configs.flatMap((config) => config.users ?? []).find(({ name }) => name === context.user);
  if (context.user && !account) throw lacks(`user \`${context.user}\``);
  const server = cluster?.server?.replace(/^(?!https?:\/\/)/i, "https://");
  if (!server || !URL.canParse(server)) throw lacks("cluster with a server's address");
  return { cluster: { ...cluster, server }, user: account?.user ?? {} };
}
