import { FAILSAFE_SCHEMA, load } from "js-yaml";
import { z } from "zod";
import { InputError, messageOf } from "../../../base/errors.js";
import type { Facts } from "../../../model/facts.js";
import { minorOf } from "../../../model/versions.js";
import type { SourceDocument } from "../../source.js";

interface Table extends Pick<SourceDocument, "url" | "title" | "refresh"> {
  /** May throw anything: the document turns it into an `InputError`. */
  read(body: string): Partial<Facts>;
}

/** A side document that gives facts, and refuses a body that would wipe out the facts already stored. */
export function tableDocument({ read, ...document }: Table): SourceDocument {
  const refusal = (cause: string) =>
    new InputError(`The ${document.title} ${cause}. What was read before is kept; sync again later.`);
  return {
    ...document,
    role: "side",
    read(body) {
      // Trimming also drops a byte-order mark.
      const text = body.trim().replaceAll("\r\n", "\n");
      if (!text) throw refusal("is empty");
      if (text.startsWith("<")) throw refusal("came as a web page, perhaps a proxy's error");
      try {
        return { facts: read(text) };
      } catch (error) {
        throw refusal(`is cut short or malformed (${causeOf(error)})`);
      }
    },
  };
}

function causeOf(error: unknown): string {
  const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
  const cause = issue ? `${issue.path.join(".") || "top level"}: ${issue.message}` : messageOf(error);
  return cause.replace(/:?\n.*/s, "");
}

/** Every scalar stays a string, so that an unquoted 1.30 is not read as 1.3, and an empty one is not null. */
export const parseYaml = (text: string): unknown =>
  JSON.parse(JSON.stringify(load(text, { schema: FAILSAFE_SCHEMA }), (_, value) => value ?? ""));

export const minorSchema = z
  .string()
  .regex(/^v?\d+\.\d+(\.\d+)?$/, "expected a version")
  .transform(minorOf);
