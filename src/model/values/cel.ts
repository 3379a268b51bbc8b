import { above, type Place, type Row } from "./row.js";

const LIBRARIES = "staging/src/k8s.io/apiserver/pkg/cel/environment/base.go";
const WEBHOOK = "webhooks.matchConditions.expression";
const RULES = "spec.versions.schema.**.x-kubernetes-validations";

const EXPRESSIONS = {
  ValidatingWebhookConfiguration: WEBHOOK,
  MutatingWebhookConfiguration: WEBHOOK,
  ValidatingAdmissionPolicy: [
    "spec.matchConditions.expression",
    "spec.variables.expression",
    "spec.validations.expression",
    "spec.validations.messageExpression",
    "spec.auditAnnotations.valueExpression",
  ],
  MutatingAdmissionPolicy: [
    "spec.matchConditions.expression",
    "spec.variables.expression",
    "spec.mutations.*.expression",
  ],
  CustomResourceDefinition: [`${RULES}.rule`, `${RULES}.messageExpression`],
};

const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\/\/.*/g;
const CALL = /(?:(?<![\w.])(?:sets|strings|format|optional|lists)\.|\.|\b)\w+(?=\()|[.[]\?/g;
const TWO_VARIABLES = /\.(?:all|exists|exists_one)(?=\(\s*\w+\s*,\s*\w+\s*,)/g;

const codeOf = ({ text }: Place) => text.replace(STRING_OR_COMMENT, "''");

let last: { place?: Place; calls: string[] } = { calls: [] };

/** The functions that an expression calls; a method keeps its dot. Each row asks, so the last answer is kept. */
function callsIn(place: Place): string[] {
  if (last.place !== place) {
    const code = codeOf(place);
    const calls = (code.match(CALL) ?? []).map((name) => (name.endsWith("?") ? name : `${name}()`));
    const macros = (code.match(TWO_VARIABLES) ?? []).map((name) => `${name}(key, value, …)`);
    last = { place, calls: [...calls, ...macros] };
  }
  return last.calls;
}

/** New expressions may use a library one minor after it came, so that a rollback can still read them. */
const library = (allowedFrom: string, source: Row["source"], names: string): Row => ({
  at: EXPRESSIONS,
  values: names.split(/;\s*/),
  words: callsIn,
  what: "with `%s`",
  // Before 1.25 a CRD's rules were dropped.
  notBefore: "1.25",
  allowedFrom,
  source,
});

const FORMATS =
  "named dns1123Label dns1123Subdomain dns1035Label qualifiedName dns1123LabelPrefix dns1123SubdomainPrefix dns1035LabelPrefix labelValue uri uuid byte date datetime";

export const CEL_ROWS: Row[] = [
  library("1.29", 118803, "quantity(); isQuantity()"),
  library("1.29", 118339, ".?; [?; optional.of(); optional.none(); optional.ofNonZeroValue()"),
  library(
    "1.30",
    121577,
    "sets.contains(); sets.equivalent(); sets.intersects(); strings.quote(); .format()",
  ),
  library("1.31", 121912, "ip(); isIP(); cidr(); isCIDR()"),
  library("1.32", 123572, FORMATS.replace(/\w+/g, "format.$&();").slice(0, -1)),
  library("1.32", 125571, ".fieldSelector(); .labelSelector()"),
  library(
    "1.33",
    LIBRARIES,
    `.transformList(); .transformMap(); .transformMapEntry(); .existsOne();
    .all(key, value, …); .exists(key, value, …); .exists_one(key, value, …)`,
  ),
  library("1.34", LIBRARIES, "semver(); isSemver()"),
  library(
    "1.35",
    LIBRARIES,
    ".flatten(); .sort(); .sortBy(); .distinct(); .reverse(); .slice(); lists.range()",
  ),
  {
    at: { CustomResourceDefinition: `${RULES}.rule` },
    values:
      "as break const continue else for function if import let loop namespace package return var void while".split(
        " ",
      ),
    words: (rule) =>
      codeOf(rule)
        .match(/(?<=\b(?:self|oldSelf)\.)\w+/g)
        ?.filter((name) => above(rule, "x-kubernetes-validations").get("properties").get(name).value) ?? [],
    what: "with `self.%s`, which is a keyword,",
    notBefore: "1.25",
    allowedFrom: "1.32",
    source: 126977,
    advice: "Escape the name, as in `self.__namespace__`.",
  },
];
