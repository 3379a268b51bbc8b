import { type Declarations, declarationsOf, type GoType } from "./modules.js";

/** A field, or a value of an enumeration. */
export interface Member {
  /** After `[]` for a list and `{}` for a map. What has no members has no type. */
  type?: string;
  doc: string;
}

export interface SchemaType {
  members: Map<string, Member>;
  /** Its members are the constants of a string type. */
  hasValues: boolean;
  /** No other value is allowed. Types have been marked so since 1.23. */
  isEnum: boolean;
  /** It has `apiVersion` and `kind`. */
  isKind: boolean;
  lifecycle: GoType["lifecycle"];
}

/** One minor's types, by a name such as `apps/v1.Deployment`. */
export interface Schemas {
  minor: string;
  types: Map<string, SchemaType>;
}

const CONFIG_PACKAGES: [RegExp, string][] = [
  [/^k8s\.io\/kubernetes\/cmd\/kubeadm\/app\/apis\/kubeadm\/v/, "kubeadm.k8s.io"],
  [/^k8s\.io\/kubelet\/config\/v/, "kubelet.config.k8s.io"],
  [/^k8s\.io\/kube-proxy\/config\/v/, "kubeproxy.config.k8s.io"],
  [/^k8s\.io\/kube-scheduler\/config\/v/, "kubescheduler.config.k8s.io"],
  [/^k8s\.io\/apiserver\/pkg\/apis\/(?:apiserver|config)\/v/, "apiserver.config.k8s.io"],
  [/^k8s\.io\/apiserver\/pkg\/apis\/audit\/v/, "audit.k8s.io"],
  [/^k8s\.io\/pod-security-admission\/admission\/api\/v/, "pod-security.admission.config.k8s.io"],
];
const IN_CONFIG = new RegExp(CONFIG_PACKAGES.map(([pattern]) => pattern.source).join("|"));
const SERVED = /^k8s\.io\/(?:api|(?:apiextensions-apiserver|kube-aggregator)\/pkg\/apis)\//;

export const isConfigType = (name: string) =>
  CONFIG_PACKAGES.some(([, group]) => name.startsWith(`${group}/`));

const packageOf = (name: string) => name.slice(0, name.lastIndexOf("."));

function shortName(name: string, groups: Declarations["groups"]): string {
  const group = SERVED.test(name)
    ? groups[packageOf(name)]
    : CONFIG_PACKAGES.find(([pattern]) => pattern.test(name))?.[1];
  if (group === undefined)
    return name
      .replace(/\/api\//, "/")
      .split("/")
      .slice(-2)
      .join("/");
  return `${group && `${group}/`}${name.slice(name.lastIndexOf("/") + 1)}`;
}

export const bare = (type = "") => type.replace(/^(?:\[\]|\{\})/, "");

const jsonName = (tag: string) => /json:"([^",]*)/.exec(tag)?.[1];

function schemasIn({ types, groups }: Declarations): Schemas["types"] {
  const schemas: Schemas["types"] = new Map();

  function typeOf(written: string): string | undefined {
    // A schema's `items` and `additionalProperties` are read by hand, as a schema or something simpler.
    const name = written.replace(/\[\]|\{\}/g, "").replace(/(?<=JSONSchemaProps)Or\w+/, "");
    const shape = /^(?:\[\]|\{\})/.exec(written)?.[0] ?? "";
    const declared = types[name];
    if (!declared) return undefined;
    // A struct without JSON names, such as a time, has a form of its own.
    const hasMembers =
      declared.constants || declared.fields?.some(({ tag }) => (jsonName(tag) ?? "-") !== "-");
    const inner = hasMembers ? add(name) : declared.underlying && typeOf(declared.underlying);
    return inner ? shape + (shape ? bare(inner) : inner) : undefined;
  }

  function fieldsOf({ fields = [], underlying = "" }: GoType = {}): [string, Member][] {
    if (types[underlying]) return fieldsOf(types[underlying]);
    return fields.flatMap(({ tag, name, type, doc = "" }): [string, Member][] => {
      const key = jsonName(tag) || name;
      if (!key) return fieldsOf(types[type]);
      return key === "-" ? [] : [[key, { type: typeOf(type), doc }]];
    });
  }

  function add(name: string): string {
    const short = shortName(name, groups);
    if (schemas.has(short)) return short;
    const { doc = "", constants, lifecycle, fields = [] } = types[name];
    const isKind = fields.some(({ type }) => type.endsWith(".TypeMeta"));
    const isEnum = /^\+(?:k8s:)?enum$/m.test(doc);
    const schema: SchemaType = {
      members: new Map(),
      hasValues: Boolean(constants),
      isEnum,
      isKind,
      lifecycle,
    };
    schemas.set(short, schema);
    schema.members = new Map(
      constants ? Object.entries(constants).map(([value, doc]) => [value, { doc }]) : fieldsOf(types[name]),
    );
    return short;
  }

  for (const [name, { fields = [] }] of Object.entries(types)) {
    const has = (part: string) => fields.some(({ type }) => type.endsWith(part));
    const isRoot = IN_CONFIG.test(name) || (SERVED.test(name) && has(".ObjectMeta"));
    if (isRoot && has(".TypeMeta") && !has(".ListMeta")) add(name);
  }
  return schemas;
}

export const schemasOf = (minor: string): Schemas => ({ minor, types: schemasIn(declarationsOf(minor)) });
