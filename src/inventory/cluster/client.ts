import { createInterface } from "node:readline";
import { pipeline, type Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { Agent, type Dispatcher, EnvHttpProxyAgent, interceptors, ProxyAgent } from "undici";
import { InputError, messageOf } from "../../base/errors.js";
import { bytesUpTo } from "../../base/limits.js";
import { authorityOf, credentialsOf } from "./credentials.js";
import { jsonIn } from "./json.js";
import type { Access, Environment } from "./kubeconfig.js";

/** The server's answer to one request, after which others may still succeed. */
export class Refusal extends InputError {
  constructor(
    readonly status: number,
    message: string,
    /** Where a list whose snapshot has expired can go on. */
    readonly resumeAt?: string,
  ) {
    super(message);
  }
}

export interface ListOptions {
  pageSize?: number;
  metadataOnly?: boolean;
  selectors?: Record<string, string>;
}

interface Page<Item> {
  items?: Item[] | null;
  metadata?: { continue?: string };
}

const JSON_TYPE = "application/json";
const METADATA_TYPE = `${JSON_TYPE};as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,${JSON_TYPE}`;
const PAGE_SIZE = 250;
const LARGEST_ANSWER_MB = 256;
const SILENCE_MS = 30_000;
/** Ten retries, as client-go makes. A `Retry-After` header sets the pause. */
const RETRIES = { maxRetries: 10, minTimeout: 200, timeoutFactor: 1, throwOnError: false };
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/** Sends GET and nothing else, and follows no redirect. */
export class ApiClient {
  private session?: { dispatcher: Dispatcher; headers: Record<string, string | string[] | undefined> };
  private readonly server: URL;

  constructor(
    private readonly access: Access,
    private readonly env: Environment,
  ) {
    this.server = new URL(access.cluster.server);
  }

  async get<T>(path: string, accept = JSON_TYPE): Promise<T> {
    const body = await this.send(path, accept);
    const bytes = await bytesUpTo(body, LARGEST_ANSWER_MB * 2 ** 20).catch((error) => {
      throw this.unreachable(error);
    });
    if (!bytes) throw new InputError(`${this.server.host} sent a page of over ${LARGEST_ANSWER_MB} MB.`);
    const content = jsonIn(bytes.toString());
    if (!content) throw this.noApiServer();
    return content as T;
  }

  /** Holds one page at a time. */
  async *list<Item>(path: string, options: ListOptions = {}): AsyncGenerator<Item> {
    const { pageSize = PAGE_SIZE, metadataOnly, selectors } = options;
    let next: string | undefined;
    do {
      const query = new URLSearchParams({
        ...selectors,
        limit: `${pageSize}`,
        ...(next && { continue: next }),
      });
      const page = await this.get<Page<Item>>(
        `${path}?${query}`,
        metadataOnly ? METADATA_TYPE : JSON_TYPE,
      ).catch((error): Page<Item> => {
        if (error instanceof Refusal && error.resumeAt)
          return { items: [], metadata: { continue: error.resumeAt } };
        throw error;
      });
      if (page.items === undefined || (next && page.metadata?.continue === next)) throw this.noApiServer();
      yield* page.items ?? [];
      next = page.metadata?.continue;
    } while (next);
  }

  async *lines(path: string): AsyncGenerator<string> {
    const input = await this.send(path, "text/plain");
    try {
      yield* createInterface({ input });
    } catch (error) {
      throw this.unreachable(error);
    }
  }

  async close(): Promise<void> {
    await this.session?.dispatcher.destroy();
    this.session = undefined;
  }

  noApiServer(): InputError {
    return new InputError(
      `${this.server.host} does not answer as a Kubernetes API server does. Check the kubeconfig's \`server\`, and any proxy.`,
    );
  }

  private async send(path: string, accept: string): Promise<Readable> {
    const isFresh = !this.session;
    this.session ??= await this.open();
    const response = await this.session.dispatcher
      .request({
        method: "GET",
        origin: this.server.origin,
        // Behind Rancher and the like, the server's address has a path.
        path: this.server.pathname.replace(/\/$/, "") + path,
        headers: { ...this.session.headers, accept },
        headersTimeout: SILENCE_MS,
        bodyTimeout: SILENCE_MS,
      })
      .catch((error) => {
        throw this.unreachable(error);
      });
    const { statusCode, headers } = response;
    // The pipeline passes an error on to whoever reads its last stream.
    const body =
      headers["content-encoding"] === "gzip"
        ? pipeline(response.body, createGunzip(), () => {})
        : response.body;
    if (statusCode === 200) return body;
    const status: Page<never> | undefined = jsonIn(await text(body).catch(() => ""));
    if (statusCode !== 401) {
      const resumeAt = statusCode === 410 ? status?.metadata?.continue : undefined;
      throw new Refusal(
        statusCode,
        `${this.server.host} answered ${statusCode} to ${path.split("?")[0]}.`,
        resumeAt,
      );
    }
    if (isFresh) {
      throw new InputError(
        `${this.server.host} does not accept the credentials (401). Log in again, or renew the kubeconfig's token or certificate.`,
      );
    }
    await this.close();
    return this.send(path, accept);
  }

  private async open(): Promise<NonNullable<ApiClient["session"]>> {
    const { access, env, server } = this;
    const { cluster, user } = access;
    const isLocal = LOOPBACK.test(server.hostname);
    // Credentials never cross a network in the clear.
    const { authorization, ...identity } =
      server.protocol === "https:" || isLocal ? await credentialsOf(access, env) : {};
    const tls = {
      ...identity,
      ca: await authorityOf(access),
      // Go trusts any certificate that it is given, also an intermediate one without its root.
      allowPartialTrustChain: true,
      rejectUnauthorized: !cluster["insecure-skip-tls-verify"],
      servername: cluster["tls-server-name"] || undefined,
    };
    const proxy = cluster["proxy-url"];
    if (proxy && !(/^(?:https?|socks5):/.test(proxy) && URL.canParse(proxy)))
      throw new InputError("The kubeconfig's `proxy-url` must be an http, https or socks5 address.");
    const agent = proxy
      ? new ProxyAgent({ uri: proxy, requestTls: tls })
      : isLocal
        ? new Agent({ connect: tls })
        : new EnvHttpProxyAgent({ connect: tls, requestTls: tls });
    return {
      dispatcher: agent.compose(interceptors.retry(RETRIES)),
      headers: {
        authorization,
        "accept-encoding": cluster["disable-compression"] ? undefined : "gzip",
        "user-agent": "sigwatch",
        "impersonate-user": user.as || undefined,
        "impersonate-uid": user["as-uid"] || undefined,
        "impersonate-group": user["as-groups"] ?? undefined,
      },
    };
  }

  private unreachable(error: unknown): InputError {
    const { code = "" } = error as NodeJS.ErrnoException;
    const remedy = /CERT|SSL|TLS|VERIFY/.test(code)
      ? "Check the kubeconfig's certificates and `tls-server-name`."
      : "Check that it is up, and any VPN or proxy.";
    return new InputError(`Cannot reach ${this.server.host} (${messageOf(error).trim()}). ${remedy}`);
  }
}
