import type { z } from "zod";
import type { Catalog } from "../../model/catalog.js";
import type { Block } from "../../reply/reply.js";
import type { Row } from "./paging.js";

/** What a tool answers from. */
export interface Facts {
  /** Kubernetes': the synced one, or the shipped one. */
  catalog: Catalog;
  /** Of every project that has notes. */
  catalogs: readonly Catalog[];
  now: number;
}

export interface Result<Fields = object> {
  answered: boolean;
  /** The answer and its caveats, without the lists. Its links are sources. */
  lead: Block[];
  fields: Fields;
  /** The entries of its lists, most important first. Each is rendered only if it is on the page. */
  rows?: (() => Row)[];
  /** By default, as many rows as fit. */
  pageSize?: number;
}

type Shape = Record<string, z.ZodType>;

export interface Tool<Input extends Shape = Shape, Fields extends Shape = Shape> {
  name: string;
  title: string;
  description: string;
  input: Input;
  fields: Fields;
  /** The lists that are paged, each with the schema of an entry. */
  lists?: Shape;
  /** The shipped facts cannot answer it. */
  needsNotes?: boolean;
  run(
    input: z.output<z.ZodObject<Input>>,
    facts: Facts,
  ): Promise<Result<z.output<z.ZodObject<Fields>>>> | Result<z.output<z.ZodObject<Fields>>>;
}

/** Checks `run` against the tool's own schemas. */
export const defineTool = <Input extends Shape, Fields extends Shape>(tool: Tool<Input, Fields>) =>
  tool as unknown as Tool;
