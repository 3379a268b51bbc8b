import { gunzipSync } from "node:zlib";
import { LARGEST_MANIFEST_BYTES } from "../../base/limits.js";
import { UNCONFIRMED_HELM } from "../../model/use.js";
import { readFiles } from "../files.js";
import type { Tally } from "../tally.js";
import { type ApiClient, Refusal } from "./client.js";
import type { Gaps } from "./gaps.js";
import type { LiveObject } from "./live-object.js";
import { isStable } from "./resources.js";
import { HELM, type Write } from "./writers.js";

const DEPLOYED = {
  // A release can take a megabyte.
  pageSize: 20,
  // Earlier revisions are history: only the deployed one can stop the next `helm upgrade`.
  selectors: { fieldSelector: "type=helm.sh/release.v1", labelSelector: "owner=helm,status=deployed" },
};

function manifestIn({ data }: LiveObject): string | undefined {
  try {
    // Helm encodes it, and the Secret does so again.
    const packed = Buffer.from(Buffer.from(data?.release ?? "", "base64").toString(), "base64");
    const release = JSON.parse(
      gunzipSync(packed, { maxOutputLength: 4 * LARGEST_MANIFEST_BYTES }).toString(),
    );
    return String(release.manifest ?? "");
  } catch {
    return undefined;
  }
}

/** What Helm has deployed. An upgrade that changes only an `apiVersion` leaves no trace on the object, but does here. */
export class HelmReleases {
  /** Whether an object belongs to a release that nobody asked to read. */
  areUnread = false;
  private reach: "none" | "cluster" | "namespaces" = "none";
  private readonly namespacesTried = new Set<string>();
  /** By `namespace/name`, a release's objects in alpha and beta versions. */
  private readonly unstable = new Map<string, Set<string>>();

  constructor(
    private readonly client: ApiClient,
    private readonly gaps: Gaps,
    private readonly tally: Tally,
  ) {}

  async readAll(): Promise<void> {
    this.reach = "cluster";
    await this.gaps.attempt({ name: "secrets", essential: true }, () =>
      this.readFrom("/api/v1/secrets").catch((error) => {
        if (!(error instanceof Refusal && error.status === 403)) throw error;
        // RBAC cannot narrow a list of Secrets to Helm's, so careful teams grant it by namespace.
        this.reach = "namespaces";
        this.gaps.add(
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
    if (this.reach === "none") this.areUnread = true;
    if (
      this.reach === "namespaces" &&
      !this.namespacesTried.has(namespace) &&
      /^[a-z\d-]{1,63}$/.test(namespace)
    ) {
      this.namespacesTried.add(namespace);
      await this.gaps.attempt({ name: `secrets in ${namespace}`, essential: true }, () =>
        this.readFrom(`/api/v1/namespaces/${namespace}/secrets`),
      );
    }
    const deployed = this.unstable.get(`${namespace}/${name}`);
    return writes.flatMap((write) => {
      if (write.writer !== HELM || isStable(write.apiVersion)) return write;
      if (!deployed) return { ...write, evidence: UNCONFIRMED_HELM };
      return deployed.has(`${write.apiVersion} ${kind} ${metadata.name}`) ? write : [];
    });
  }

  private async readFrom(path: string): Promise<void> {
    for await (const secret of this.client.list<LiveObject>(path, DEPLOYED)) {
      const { namespace, labels } = secret.metadata;
      const id = `${namespace}/${labels?.name}`;
      const manifest = manifestIn(secret);
      const file = `Helm release ${id}`;
      const read = await readFiles([
        { name: file, mayBeOther: true, read: async () => Buffer.from(manifest ?? "") },
      ]);
      const isWhole = manifest !== undefined && read.problems.every((problem) => !problem.file);
      if (!isWhole)
        this.gaps.add(`${file}: its manifest cannot be read. \`helm get manifest\` shows it.`, true);
      const unstable = new Set<string>();
      // All else in a manifest is also in the live objects.
      for (const { subject, object } of read.uses) {
        if (subject.type !== "api" || !object) continue;
        if (!isStable(object.apiVersion)) unstable.add(`${object.apiVersion} ${object.kind} ${object.name}`);
        const named = { ...object, namespace: object.namespace ?? namespace };
        this.tally.add({
          subject,
          object: named,
          file,
          writer: HELM,
          evidence: "manifest of the deployed revision",
        });
      }
      if (isWhole) this.unstable.set(id, unstable);
    }
  }
}
