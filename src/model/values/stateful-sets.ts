import { isNoDnsLabel } from "./formats.js";
import { containersOf } from "./pods.js";
import { above, has, type Place, type Row, textsAt } from "./row.js";

/** The server took any pod template in a StatefulSet, and refused only its pods. */
const IN_STATEFUL_SET = { refusedFrom: "1.34", source: 131790 };
const inTemplate = (path: string) => ({
  StatefulSet: ["containers", "initContainers"].map((list) => `spec.template.spec.${list}.${path}`),
});

/** A patch names only what it changes, and has no selector. */
const isWhole = (place: Place) => has(above(place, "kind"), "spec.selector");

/** Whether an earlier item of its list has the same text in this field. */
const isRepeated = ({ name, text, parent: item }: Place) =>
  text !== "" &&
  Boolean(item?.parent?.children.slice(0, Number(item.key)).some((other) => other.get(name).text === text));

const UNITS: Record<string, number> = {
  "": 1,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
};

/** In thousandths, as the server rounds it. NaN for what is absent or no quantity. */
function amountOf({ text }: Place): number {
  const [, amount, unit = ""] = /^([\d.]+)([a-zA-Z]*)$/.exec(text) ?? [];
  return Math.round(Number(amount) * Number(UNITS[unit]) * 1000);
}

export const STATEFUL_SET_ROWS: Row[] = [
  {
    at: { StatefulSet: "spec.serviceName" },
    is: isNoDnsLabel,
    what: "that is not a DNS label",
    refusedFrom: "1.33",
    source: 130233,
  },
  {
    at: { StatefulSet: "metadata.name" },
    is: /\.|.{64}/,
    what: "with a dot or more than 63 characters",
    refusedFrom: "1.27",
    source: 114172,
  },
  {
    at: { StatefulSet: "spec.revisionHistoryLimit" },
    is: /^-[1-9]/,
    what: "below zero",
    warnedFrom: "1.33",
    source: 129017,
  },
  { ...IN_STATEFUL_SET, at: inTemplate("name"), is: isNoDnsLabel, what: "that is not a DNS label" },
  {
    ...IN_STATEFUL_SET,
    at: inTemplate("ports.name"),
    is: /^.{16}|[^a-z\d-]|^[\d-]+$/,
    what: "of more than 15 characters, or other than lower-case words",
  },
  {
    ...IN_STATEFUL_SET,
    at: inTemplate("volumeMounts.name"),
    is: (name) => {
      const spec = above(name, "template");
      const volumes = ["template.spec.volumes.name", "volumeClaimTemplates.metadata.name"];
      return isWhole(name) && !volumes.some((path) => textsAt(spec, path).includes(name.text));
    },
    what: "that names no volume",
  },
  {
    ...IN_STATEFUL_SET,
    at: { StatefulSet: "spec.template.spec" },
    is: (spec) => isWhole(spec) && containersOf(spec).some((container) => !container.get("image").text),
    what: "with a container without an `image`",
  },
  {
    ...IN_STATEFUL_SET,
    at: { StatefulSet: "spec.volumeClaimTemplates" },
    is: (claim) =>
      isWhole(claim) && !(has(claim, "spec.accessModes") && has(claim, "spec.resources.requests.storage")),
    what: "without `accessModes` or a `storage` request",
  },
  {
    ...IN_STATEFUL_SET,
    at: { StatefulSet: "spec.volumeClaimTemplates.spec.accessModes" },
    is: /^(?!(?:ReadWrite(?:Once|Many|OncePod)|ReadOnlyMany)$)/,
    what: "with an unknown mode",
  },
  {
    ...IN_STATEFUL_SET,
    at: inTemplate("ports.protocol"),
    is: /^(?!(?:TCP|UDP|SCTP|)$)/,
    what: "other than `TCP`, `UDP` or `SCTP`",
  },
  {
    ...IN_STATEFUL_SET,
    at: inTemplate("ports"),
    is: (port) => isWhole(port) && /^(?:0|-\d+|\d{6,}|)$/.test(port.get("containerPort").text),
    what: "without a valid `containerPort`",
  },
  { ...IN_STATEFUL_SET, at: inTemplate("ports.name"), is: isRepeated, what: "that a container has twice" },
  {
    ...IN_STATEFUL_SET,
    at: inTemplate("volumeMounts.mountPath"),
    is: isRepeated,
    what: "that a container has twice",
  },
  { ...IN_STATEFUL_SET, at: inTemplate("name"), is: isRepeated, what: "that two containers have" },
  {
    ...IN_STATEFUL_SET,
    at: { StatefulSet: "spec.template.spec.volumes.name" },
    is: isNoDnsLabel,
    what: "that is not a DNS label",
  },
  {
    ...IN_STATEFUL_SET,
    at: inTemplate("resources.requests.*"),
    is: (request) => amountOf(request) > amountOf(above(request, "requests").get("limits").get(request.name)),
    what: "above its limit",
  },
];
