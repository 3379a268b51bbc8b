import fc from "fast-check";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { withoutPlainSchemas } from "../../src/inventory/crd-schemas.js";
import { readManifest } from "../../src/inventory/manifest.js";

const definition = (schema, options = {}) =>
  stringify(
    {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      spec: {
        versions: [
          { name: "v1", schema: { openAPIV3Schema: schema }, selectableFields: [{ jsonPath: ".a" }] },
        ],
      },
    },
    options,
  );

const { schema } = fc.letrec((tie) => {
  const inner = fc.oneof({ maxDepth: 4 }, fc.constant({ type: "string" }), tie("schema"));
  const names = fc.constantFrom(
    "size",
    "type",
    "description",
    "properties",
    "x-kubernetes-validations",
    "a: b",
    "-a",
  );
  return {
    schema: fc.record(
      {
        description: fc.constantFrom("Plain.", "Two\n# lines:\n\n- of: it", "long words ".repeat(20)),
        required: fc.constant(["size"]),
        default: fc.constant({ readOnly: true }),
        properties: fc.dictionary(names, inner, { maxKeys: 3 }),
        items: inner,
        additionalProperties: fc.oneof(fc.boolean(), inner),
        anyOf: fc.array(inner, { maxLength: 2 }),
        "x-kubernetes-validations": fc.constant([{ rule: "self.a\n# b", optionalOldSelf: true }]),
        readOnly: fc.boolean(),
      },
      { requiredKeys: [] },
    ),
  };
});

it("finds the same uses on the same lines as in the whole schema", () => {
  const layout = fc.record({ indentSeq: fc.boolean(), aliasDuplicateObjects: fc.boolean() });
  fc.assert(
    fc.property(schema, layout, (value, options) => {
      const text = definition(value, options);
      // With a space after the key, nothing is emptied.
      expect(readManifest(text)).toEqual(
        readManifest(text.replace("openAPIV3Schema:\n", "openAPIV3Schema: \n")),
      );
    }),
    { seed: 1, numRuns: 150 },
  );
});

it("keeps only the way to what a rule reads", () => {
  const text = definition({ type: "object", properties: { a: { type: "string" }, b: { readOnly: true } } });
  expect(withoutPlainSchemas(text)).toMatch(
    /Schema:\n\n +properties:\n\n\n +b:\n +readOnly: true\n +selectableFields/,
  );
});
