import { InputError } from "../../base/errors.js";
import type { InventoryExport } from "../../model/cluster.js";
import type { Inventory, ObjectName, Use } from "../../model/use.js";
import { readVersion } from "../../model/versions.js";
import { Tally } from "../tally.js";
import { usesOf } from "../uses.js";
import { ApiClient, Refusal } from "./client.js";
import { CONFIG_MAPS, readConfigMaps } from "./config-maps.js";
import { Gaps, noRights } from "./gaps.js";
import { HELM_RELEASE, HelmReleases } from "./helm.js";
import { type ClusterChoice, type Environment, findAccess } from "./kubeconfig.js";
import type { LiveObject } from "./live-object.js";
import { deprecatedRequests } from "./requests.js";
import { discover, isOptional, type Resource } from "./resources.js";
import { isClustersOwn, soleWriter, writesOf } from "./writers.js";

export interface ScanOptions extends ClusterChoice {
  helm?: boolean;
  /** Picks the uses that must all be listed, however many share a subject. */
  isWanted?(use: Use): boolean;
}

/** What a live cluster uses. Throws an `InputError` if it cannot be reached, or shows nothing at all. */
export async function scanCluster(options: ScanOptions, env: Environment): Promise<InventoryExport> {
  const client = new ApiClient(await findAccess(options, env), env);
  try {
    return await new Scan(client, options).run();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw error.status === 403
      ? noRights()
      : new InputError(`${error.message} Check the kubeconfig's \`server\`.`);
  } finally {
    await client.close();
  }
}

async function versionOf(client: ApiClient): Promise<string> {
  const { gitVersion = "" } = await client.get<{ gitVersion?: string }>("/version");
  if (!readVersion(String(gitVersion))) throw client.noApiServer();
  return gitVersion;
}

const controllerOf = ({ metadata }: LiveObject) =>
  metadata.ownerReferences?.find(({ controller }) => controller);

/** A Pod or Job made from a template that the scan reads where it is written. */
function isCopy(object: LiveObject): boolean {
  const { apiVersion, kind } = controllerOf(object) ?? {};
  if (kind === "ReplicaSet") return object.metadata.labels?.["pod-template-hash"] !== undefined;
  return /^(?:apps|batch)\/\w+ (?:StatefulSet|DaemonSet|Job|CronJob)$/.test(`${apiVersion} ${kind}`);
}

/** Pods come and go, so what one uses is attributed to its controller. A static pod's controller is its node. */
function nameOf(object: LiveObject, { kind, apiVersions: [apiVersion] }: Resource): ObjectName {
  const { generateName, namespace } = object.metadata;
  // Each run of a CI job has a new name, and the prefix is what its manifest says.
  const name = generateName ? `${generateName}*` : object.metadata.name;
  const owner = kind === "Pod" ? controllerOf(object) : undefined;
  return owner && owner.kind !== "Node"
    ? { apiVersion: owner.apiVersion, kind: owner.kind, name: owner.name, namespace }
    : { apiVersion, kind, name, namespace };
}

/** The server gives a pod tolerations, and annotations that mirror its fields. No manager owns those. */
function asWritten(pod: LiveObject): LiveObject {
  const { metadata, spec } = pod;
  const sets = metadata.managedFields?.map(({ fieldsV1 }) => fieldsV1);
  if (!sets) return pod;
  const annotations = Object.entries(metadata.annotations ?? {}).filter(([key]) =>
    sets.some((set) => set?.["f:metadata"]?.["f:annotations"]?.[`f:${key}`]),
  );
  const ownsTolerations = sets.some((set) => set?.["f:spec"]?.["f:tolerations"]);
  return {
    metadata: { ...metadata, annotations: Object.fromEntries(annotations) },
    spec: ownsTolerations ? spec : { ...spec, tolerations: undefined },
  };
}

class Scan {
  private readonly gaps = new Gaps();
  private readonly tally: Tally;
  private readonly releases: HelmReleases;
  private readonly nodes: NonNullable<Inventory["nodes"]> = [];
  private objects = 0;

  constructor(
    private readonly client: ApiClient,
    private readonly options: ScanOptions,
  ) {
    this.tally = new Tally(options.isWanted);
    this.releases = new HelmReleases(client, this.gaps, this.tally);
  }

  async run(): Promise<InventoryExport> {
    const { client, gaps, tally, releases } = this;
    const takenAt = Date.now();
    const version = await versionOf(client);
    const resources = await discover(client, gaps);
    if (this.options.helm) await releases.readAll();
    const listed: string[] = [];
    for (const resource of resources) {
      await gaps.attempt(
        resource.name,
        async () => {
          for await (const object of client.list<LiveObject>(resource.path, resource))
            await this.read(object, resource);
          listed.push(resource.kind);
        },
        isOptional(resource),
      );
    }
    if (resources.every((resource) => isOptional(resource) || gaps.denied.includes(resource.name)))
      throw noRights();
    if (await readConfigMaps(client, gaps, version, (object) => this.read(object, CONFIG_MAPS)))
      listed.push(CONFIG_MAPS.kind);
    if (releases.areAllRead) listed.push(HELM_RELEASE);
    await this.noteUnknownClients(resources).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      gaps.addLimit(
        `Old APIs that a client only reads: the server answered ${error.status} to \`/metrics\`.`,
      );
    });

    gaps.addLimit(
      "Most custom resources, and most kinds that neither run pods nor have an alpha or beta version.",
    );
    if (releases.areUnread)
      gaps.addLimit(
        "Helm's own manifests: they are in Secrets, which only `--helm` reads. Without them, an object that Helm once wrote through an old API is flagged even if its chart has been fixed.",
      );
    gaps.addLimit(
      tally.has({ type: "flag", owner: "kube-apiserver" })
        ? "The kubelets' flags: no cluster shows them. Run `sigwatch check` on a node's files."
        : "The flags of the control plane and the kubelets: this cluster does not show them. If they are yours to set, run `sigwatch check` on those files.",
    );
    return {
      version,
      objects: this.objects,
      nodes: this.nodes,
      takenAt,
      listed,
      ...gaps.outcome(),
      uses: tally.uses(),
    };
  }

  private async read(object: LiveObject, resource: Resource): Promise<void> {
    this.objects++;
    const version = object.status?.nodeInfo?.kubeletVersion;
    if (version) this.nodes.push({ name: object.metadata.name, version });
    if ((resource.metadataOnly && isClustersOwn(object)) || isCopy(object)) return;
    const { kind, apiVersions } = resource;
    const name = nameOf(object, resource);
    const writer = soleWriter(object);
    for (const use of usesOf({
      ...(kind === "Pod" ? asWritten(object) : object),
      apiVersion: apiVersions[0],
      kind,
    })) {
      if (use.subject.type !== "api") this.tally.add({ ...use, object: name, writer });
    }
    for (const { apiVersion, ...write } of await this.releases.confirm(
      object,
      kind,
      writesOf(object, resource),
    )) {
      const subject = { type: "api", name: apiVersion, owner: kind } as const;
      this.tally.add({ subject, object: name.kind === kind ? { ...name, apiVersion } : name, ...write });
    }
  }

  /** The count outlives a migration and names no client, so it is a hint and not a finding. */
  private async noteUnknownClients(resources: Resource[]): Promise<void> {
    for (const { apiVersion, plural, removedIn } of await deprecatedRequests(this.client)) {
      const { kind, apiVersions } =
        resources.find(
          ({ path, apiVersions }) => path.endsWith(`/${plural}`) && apiVersions.includes(apiVersion),
        ) ?? {};
      // A kind with no newer version was listed through this one by the scan itself.
      if (apiVersions?.[0] === apiVersion || (kind && this.tally.has({ name: apiVersion, owner: kind })))
        continue;
      this.gaps.addLimit(
        `Which client has asked for \`${apiVersion}\` ${kind ?? plural} since the API server started. That version goes in ${removedIn}; the audit log names the client.`,
      );
    }
  }
}
