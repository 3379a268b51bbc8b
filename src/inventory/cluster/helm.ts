import { gunzipSync } from "node:zlib";
import { groupBy } from "../../base/collections.js";
import { LARGEST_MANIFEST_BYTES } from "../../base/limits.js";
import { UNCONFIRMED_HELM } from "../../model/evidence.js";
import { readFiles } from "../files.js";
import { Node } from "../node.js";
import { readHelmRelease } from "../readers/addons.js";
import type { Tally } from "../tally.js";
import { type ApiClient, Refusal } from "./client.js";
import type { Gaps } from "./gaps.js";
import type { LiveObject } from "./live-object.js";
import { isStable } from "./resources.js";
import { HELM, isHelm, type Write } from "./writers.js";

/** How the `file` of a use in a release's manifest starts. */
export const HELM_RELEASE = "Helm release";

const REVISIONS = { fieldSelector: "type=helm.sh/release.v1", labelSelector: "owner=helm" };

interface Release {
  manifest?: string;
  namespace?: string;
}

function releaseIn({ data }: LiveObject): Release | undefined {
  try {
    // Helm encodes it, and the Secret does so again.
    const packed = Buffer.from(Buffer.from(data?.release ?? "", "base64").toString(), "base64");
    return JSON.parse(gunzipSync(packed, { maxOutputLength: 4 * LARGEST_MANIFEST_BYTES }).toString());
  } catch {
    return undefined;
  }
}

type Revision = LiveObject["metadata"];

const numberOf = ({ name }: Revision) => Number(/\d+$/.exec(name));

/** The revision that the next `helm upgrade` starts from: the deployed one, or else the last. */
function currentOf(revisions: Revision[]): Revision | undefined {
  const newestFirst = revisions.toSorted((a, b) => numberOf(b) - numberOf(a));
  if (newestFirst[0]?.labels?.status === "uninstalled") return undefined;
  return newestFirst.find(({ labels }) => labels?.status === "deployed") ?? newestFirst[0];
}

/** What Helm has deployed. An upgrade that changes only an `apiVersion` leaves no trace on the object, but does here. */
export class HelmReleases {
  /** Whether an object belongs to a release that nobody asked to read. */
  areUnread = false;
  areAllRead = true;
  private access: "none" | "cluster" | "namespaces" = "none";
  private readonly namespacesTried = new Set<string>();
  /** By `namespace/name`, a release's objects in alpha and beta versions. */
  private readonly unstable = new Map<string, Set<string>>();

  constructor(
    private readonly client: ApiClient,
    private readonly gaps: Gaps,
    private readonly tally: Tally,
  ) {}

  async readAll(): Promise<void> {
    this.access = "cluster";
    await this.attempt("secrets", () =>
      this.readFrom("/api/v1/secrets").catch((error) => {
        if (!(error instanceof Refusal && error.status === 403)) throw error;
        // RBAC cannot narrow a list of Secrets to Helm's, so careful teams grant it by namespace.
        this.access = "namespaces";
        this.gaps.addLimit(
          "Helm releases in namespaces where no object that was read names one: not allowed to list `secrets` across the cluster.",
        );
      }),
    );
  }

  /** These writes, without any of Helm's that the object's release has left behind. */
  async confirm({ metadata }: LiveObject, kind: string, writes: Write[]): Promise<Write[]> {
    const { "meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": namespace } =
      metadata.annotations ?? {};
    if (!name || !namespace) return writes;
    if (this.access === "none") this.areUnread = true;
    // Flux keeps a release beside its HelmRelease, wherever it deploys to.
    const storage = metadata.labels?.["helm.toolkit.fluxcd.io/namespace"] ?? namespace;
    if (
      this.access === "namespaces" &&
      !this.namespacesTried.has(storage) &&
      /^[a-z\d-]{1,63}$/.test(storage)
    ) {
      this.namespacesTried.add(storage);
      await this.attempt(`secrets in ${storage}`, () =>
        this.readFrom(`/api/v1/namespaces/${storage}/secrets`),
      );
    }
    const deployed = this.unstable.get(`${namespace}/${name}`);
    const managers = metadata.managedFields?.filter(isHelm).map(({ manager }) => manager) ?? [];
    return writes.flatMap((write) => {
      const isHelms = write.writer?.split(", ").every((writer) => managers.includes(writer));
      if (!isHelms || isStable(write.apiVersion)) return write;
      if (!deployed) return { ...write, evidence: UNCONFIRMED_HELM };
      return deployed.has(`${write.apiVersion} ${kind} ${metadata.name}`) ? write : [];
    });
  }

  private async attempt(name: string, read: () => Promise<void>): Promise<void> {
    if (!(await this.gaps.attempt(name, () => read().then(() => true)))) this.areAllRead = false;
  }

  /** A revision can take a megabyte, so only the current ones are fetched whole. */
  private async readFrom(path: string): Promise<void> {
    const all: Revision[] = [];
    for await (const { metadata } of this.client.list<LiveObject>(path, {
      selectors: REVISIONS,
      metadataOnly: true,
    }))
      all.push(metadata);
    for (const revisions of groupBy(
      all,
      ({ namespace, labels }) => `${namespace}/${labels?.name}`,
    ).values()) {
      const current = currentOf(revisions);
      if (!current) continue;
      // A list of one needs no `get` on Secrets.
      const selectors = { ...REVISIONS, fieldSelector: `metadata.name=${current.name}` };
      let found: LiveObject = { metadata: current };
      for await (const secret of this.client.list<LiveObject>(
        `/api/v1/namespaces/${current.namespace}/secrets`,
        { selectors },
      ))
        if (secret.metadata.name === current.name) found = secret;
      await this.readRevision(found);
    }
  }

  private async readRevision(secret: LiveObject): Promise<void> {
    const { labels, namespace: storage } = secret.metadata;
    const release = releaseIn(secret);
    const namespace = release?.namespace ?? storage;
    const file = `${HELM_RELEASE} ${storage}/${labels?.name}`;
    const read = await readFiles([
      { name: file, mayBeOther: true, read: async () => Buffer.from(String(release?.manifest ?? "")) },
    ]);
    const evidence =
      `manifest of the ${labels?.status === "deployed" ? "deployed" : "last"} revision` as const;
    const unstable = new Set<string>();
    // All else in a manifest is also in the live objects.
    for (const { subject, object } of read.uses) {
      if (subject.type !== "api" || !object) continue;
      if (!isStable(object.apiVersion)) unstable.add(`${object.apiVersion} ${object.kind} ${object.name}`);
      const named = { ...object, namespace: object.namespace ?? namespace };
      this.tally.add({ subject, object: named, file, writer: HELM, evidence });
    }
    for (const { at: _, ...use } of readHelmRelease(new Node(release))) {
      const object = { apiVersion: "", kind: HELM_RELEASE, name: labels?.name ?? "", namespace };
      this.tally.add({ ...use, object, file });
    }
    if (release && read.problems.every((problem) => !problem.file)) {
      this.unstable.set(`${namespace}/${labels?.name}`, unstable);
    } else {
      this.areAllRead = false;
      this.gaps.addFailure(`${file}: its manifest cannot be read. \`helm get manifest\` shows it.`);
    }
  }
}
