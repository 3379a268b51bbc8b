import { z } from "zod";

/** Block Kit as Slack documents it, written apart from the renderer so that each checks the other. */
const string = (max: number) => z.string().min(1).max(max);
const plain = (max: number) =>
  z.strictObject({ type: z.literal("plain_text"), text: string(max), emoji: z.boolean().optional() });
const text = (max: number) =>
  z.union([
    plain(max),
    z.strictObject({ type: z.literal("mrkdwn"), text: string(max), verbatim: z.boolean().optional() }),
  ]);
const option = z.strictObject({ text: plain(75), value: string(150) });
const options = (max: number) => z.array(option).min(1).max(max);

const element = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({ type: z.literal(type), action_id: string(255).optional(), ...shape });
const placeholder = plain(150).optional();
const menu = {
  placeholder,
  options: options(100).optional(),
  option_groups: z
    .array(z.strictObject({ label: plain(75), options: options(100) }))
    .min(1)
    .max(100)
    .optional(),
};
const button = element("button", {
  text: plain(75),
  value: string(2000).optional(),
  style: z.enum(["primary", "danger"]).optional(),
  confirm: z
    .strictObject({ title: plain(100), text: text(300), confirm: plain(30), deny: plain(30) })
    .optional(),
});
const input = z
  .discriminatedUnion("type", [
    element("static_select", { ...menu, initial_option: option.optional() }),
    element("multi_static_select", { ...menu, initial_options: options(100).optional() }),
    element("checkboxes", { options: options(10), initial_options: options(10).optional() }),
    element("timepicker", {
      initial_time: z
        .string()
        .regex(/^\d\d:\d\d$/)
        .optional(),
    }),
    element("plain_text_input", {
      initial_value: z.string().optional(),
      max_length: z.number().max(3000).optional(),
    }),
    element("conversations_select", {
      placeholder,
      initial_conversation: string(30).optional(),
      filter: z.strictObject({ include: z.array(z.enum(["public", "private", "im", "mpim"])) }).optional(),
    }),
  ])
  .refine((field: Element) => {
    const offered = optionsOf(field).map((choice) => JSON.stringify(choice));
    const initial = field.initial_options ?? (field.initial_option ? [field.initial_option] : []);
    return initial.every((choice) => offered.includes(JSON.stringify(choice)));
  }, "an initial option must be one of the options");

const distinct = (ids: (string | undefined)[]) =>
  new Set(ids.filter(Boolean)).size === ids.filter(Boolean).length;
const ofType = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({ type: z.literal(type), block_id: string(255).optional(), ...shape });
const block = z.discriminatedUnion("type", [
  ofType("section", { text: text(3000), expand: z.boolean().optional(), accessory: button.optional() }),
  ofType("context", { elements: z.array(text(3000)).min(1).max(10) }),
  ofType("header", { text: plain(150) }),
  ofType("divider", {}),
  ofType("actions", {
    elements: z
      .array(button)
      .min(1)
      .max(25)
      .refine((row) => distinct(row.map((b) => b.action_id)), "repeated action_id"),
  }),
  ofType("input", {
    label: plain(2000),
    element: input,
    hint: plain(2000).optional(),
    optional: z.boolean().optional(),
    dispatch_action: z.boolean().optional(),
  }),
]);
const blocks = (max: number) =>
  z
    .array(block)
    .max(max)
    .refine((all) => distinct(all.map((b) => b.block_id)), "repeated block_id");
const messageBlocks = blocks(50);
const view = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("home"), blocks: blocks(100) }),
  z
    .strictObject({
      type: z.literal("modal"),
      title: plain(24),
      submit: plain(24).optional(),
      close: plain(24).optional(),
      blocks: blocks(100),
      callback_id: string(255).optional(),
      external_id: string(255).optional(),
      private_metadata: z.string().max(3000).optional(),
      clear_on_close: z.boolean().optional(),
    })
    .refine(
      (modal) => modal.submit || modal.blocks.every(({ type }) => type !== "input"),
      "inputs need a submit button",
    ),
]);

export type Option = z.infer<typeof option>;

export interface Element {
  type: string;
  action_id?: string;
  text?: string | { text: string };
  value?: string;
  options?: Option[];
  option_groups?: { options: Option[] }[];
  initial_option?: Option;
  initial_options?: Option[];
  initial_time?: string;
  initial_value?: string;
  initial_conversation?: string;
}

export interface KitBlock {
  type: string;
  block_id?: string;
  text?: { type: string; text: string; verbatim?: boolean };
  label?: { text: string };
  optional?: boolean;
  element?: Element;
  elements?: Element[];
}

/** The fewest characters at which Slack has been reported to refuse a message. */
const MESSAGE_CHARACTERS = 11_300;

/** Slack's error and its detail, if it would refuse these blocks in a message. */
export function messageProblem(candidate: unknown): { error: string; detail: string } | undefined {
  const { error } = messageBlocks.safeParse(candidate);
  if (error) return { error: "invalid_blocks", detail: z.prettifyError(error) };
  const size = markupOf(candidate as KitBlock[]).length;
  return size > MESSAGE_CHARACTERS
    ? { error: "msg_blocks_too_long", detail: `${size} characters` }
    : undefined;
}

export function viewProblem(candidate: unknown): string | undefined {
  const { error } = view.safeParse(candidate);
  return error && z.prettifyError(error);
}

export function optionsOf(field: Element): Option[] {
  return field.options ?? field.option_groups?.flatMap((group) => group.options) ?? [];
}

export function buttonsOf(all: KitBlock[]): { label: string; action_id?: string; value?: string }[] {
  return all
    .flatMap((row) => (row.type === "actions" ? (row.elements ?? []) : []))
    .map(({ text: caption, action_id, value }) => ({
      label: (caption as { text: string }).text,
      action_id,
      value,
    }));
}

/** The texts of the blocks as they were sent, a line for each. */
export function markupOf(all: KitBlock[]): string {
  return all
    .flatMap(
      (one) =>
        (one.type === "context" ? one.elements?.map((part) => part.text) : (one.text ?? one.label)?.text) ??
        [],
    )
    .join("\n");
}

/** Roughly what a person reads: links as their labels, and no marks for bold or code. */
export function readable(markup: string): string {
  return markup
    .replace(/<https?:[^|>]*\|([^>]*)>/g, "$1")
    .replace(
      /(```[^`]*```|`[^`]*`)|(?<![\p{L}\p{N}\u00ad])\*([^*\n]+)\*/gu,
      (_, code, strong) => code ?? strong,
    )
    .replace(/[`\u200b\u00ad]/g, "")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");
}
