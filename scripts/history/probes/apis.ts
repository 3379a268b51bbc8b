import type { Ask } from "./server.js";

interface Schema {
  $ref?: string;
  type?: string;
  description?: string;
  items?: Schema;
  required?: string[];
  properties?: Record<string, Schema>;
  "x-kubernetes-group-version-kind"?: { group: string; version: string; kind: string }[];
}

export interface ServerAnswers {
  /** By `apiVersion kind`, the warning that a request gets. */
  apis: Record<string, string>;
  /** By `kind path` of the stable APIs, whether the schema calls the field deprecated. */
  fields: Record<string, boolean>;
  /** By type of volume, and by label or annotation, the warning for a pod that has it. */
  volumes: Record<string, string>;
  labels: Record<string, string>;
  /** Only those that have a sample on an idle server. */
  metrics: string[];
}

const json = async (ask: Ask, path: string) => JSON.parse((await ask(path)).text);

async function servedApis(ask: Ask): Promise<ServerAnswers["apis"]> {
  const { groups }: { groups: { versions: { groupVersion: string }[] }[] } = await json(ask, "/apis");
  const apis: ServerAnswers["apis"] = {};
  for (const apiVersion of ["v1", ...groups.flatMap(({ versions }) => versions.map((v) => v.groupVersion))]) {
    const root = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
    for (const { name, kind, verbs } of (await json(ask, root)).resources) {
      if (name.includes("/")) continue;
      const { warnings } = await (verbs.includes("list")
        ? ask(`${root}/${name}/none`)
        : ask(`${root}/${name}?dryRun=All`, {}));
      const listed =
        verbs.includes("list") && warnings.length === 0 && (await ask(`${root}/${name}?limit=1`));
      apis[`${apiVersion} ${kind}`] = (listed ? listed.warnings : warnings).join(" ");
    }
  }
  return apis;
}

const DEPRECATED = /(?:^|[.\n] ?)(?:Deprecated\b|DEPRECATED\b|This field is deprecated)/;

/** Status is the server's to write, a pod template's fields are the Pod's, and volumes are plugins. */
const NOT_WALKED =
  /\.(?:\w+Status|ObjectMeta|PodTemplateSpec|JSONSchemaProps|Volume|DeleteOptions|ListMeta|VolumeAttachmentSource)$/;

function fieldsOf(definitions: Record<string, Schema>, volumes: string[]): ServerAnswers["fields"] {
  const fields: ServerAnswers["fields"] = {};
  function walk({ properties = {} }: Schema, prefix: string): void {
    for (const [name, property] of Object.entries(properties)) {
      if (prefix === "PersistentVolume spec." && volumes.includes(name)) continue;
      fields[prefix + name] ||= DEPRECATED.test(property.description ?? "");
      const type = (property.items ?? property).$ref?.split("/").at(-1);
      if (type && !NOT_WALKED.test(type)) walk(definitions[type], `${prefix}${name}.`);
    }
  }
  for (const schema of Object.values(definitions)) {
    const [api, ...others] = schema["x-kubernetes-group-version-kind"] ?? [];
    if (api && others.length === 0 && /^v\d+$/.test(api.version) && !schema.properties?.items) {
      walk(schema, `${api.kind} `);
    }
  }
  return fields;
}

/** What validation asks for beyond the schema's required fields. */
const VOLUME_EXTRAS: Record<string, object> = {
  flocker: { datasetName: "a" },
  scaleIO: { volumeName: "a" },
  storageos: { volumeName: "a" },
  quobyte: { registry: "a:1" },
};

function sampleOf(definitions: Record<string, Schema>, schema: Schema): unknown {
  const {
    type,
    items,
    required = [],
    properties = {},
  } = definitions[schema.$ref?.split("/").at(-1) ?? ""] ?? schema;
  if (items) return [sampleOf(definitions, items)];
  if (type !== "object") return type === "string" ? "a" : 1;
  return Object.fromEntries(required.map((name) => [name, sampleOf(definitions, properties[name])]));
}

/** The server warns only of a pod that is valid. */
async function podWarnings(ask: Ask, spec: object, annotations = {}): Promise<string[]> {
  const pod = {
    metadata: { name: "a", annotations },
    spec: { containers: [{ name: "a", image: "a" }], ...spec },
  };
  return (await ask("/api/v1/namespaces/default/pods?dryRun=All", pod)).warnings;
}

export async function probeServer(ask: Ask, labelKeys: string[]): Promise<ServerAnswers> {
  const { definitions }: { definitions: Record<string, Schema> } = await json(ask, "/openapi/v2");
  const { name: _, ...sources } = definitions["io.k8s.api.core.v1.Volume"].properties ?? {};
  const volumes: ServerAnswers["volumes"] = {};
  for (const [type, schema] of Object.entries(sources)) {
    const source = { ...(sampleOf(definitions, schema) as object), ...VOLUME_EXTRAS[type] };
    const warnings = await podWarnings(ask, { volumes: [{ name: "a", [type]: source }] });
    const described = DEPRECATED.test(schema.description ?? "") ? "deprecated" : "";
    volumes[type] =
      warnings.find((warning) => warning.toLowerCase().includes(`.${type.toLowerCase()}: `)) ?? described;
  }
  const labels: ServerAnswers["labels"] = {};
  for (const key of labelKeys) {
    // A key that ends in a container's name holds a profile, which is validated.
    const named = key.replace("*", "a");
    const warnings = [
      ...(await podWarnings(ask, { nodeSelector: { [named]: "a" } })),
      ...(await podWarnings(ask, {}, { [named]: "runtime/default" })),
    ];
    const warning = warnings.find(
      (text) => text.includes(`[${named}]`) && /deprecated|non-functional|: use "/.test(text),
    );
    if (warning) labels[key] = warning;
  }
  return {
    apis: await servedApis(ask),
    fields: fieldsOf(definitions, Object.keys(sources)),
    volumes,
    labels,
    metrics: (await ask("/metrics")).text.match(/(?<=^# TYPE )\w+/gm) ?? [],
  };
}
