import { z } from "zod";
import { PROVIDERS } from "../../model/provider.js";
import { readVersion } from "../../model/versions.js";

/** Models often send null or "" for what they mean to leave out. */
export const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (value === null || value === "" ? undefined : value), schema.optional()).optional();

export const words = (most: number) =>
  z
    .string({ error: "Give it as a string." })
    .trim()
    .min(1, "It is empty. Give a name or some words.")
    .max(most, `It can have ${most.toLocaleString("en")} characters. Give only the part that matters.`);

const HOW_TO_WRITE = 'Give a Kubernetes version as a string, such as "1.30", "1.30.2" or "v1.30.2-gke.100".';

/** As typed, since a suffix may name the provider. A number is refused, because JSON reads 1.30 as 1.3. */
export const kubernetesVersion = z
  .string({ error: HOW_TO_WRITE })
  .refine((typed) => readVersion(typed)?.startsWith("1."), HOW_TO_WRITE);

const ANY_VERSION = 'Give a version as a string, such as "1.14" or "v1.14.2".';

export const anyVersion = z.string({ error: ANY_VERSION }).refine(readVersion, ANY_VERSION);

/** Of a string that one of those has accepted. */
export const plainVersion = (typed: string) => readVersion(typed) as string;

export const provider = optional(
  z.preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(PROVIDERS, `Give one of ${PROVIDERS.join(", ")}, or leave it out for any other cluster.`),
  ),
).describe("The managed service. Leave it out for any other cluster.");
