import { type Element, optionsOf } from "./block-kit.js";
import type { View } from "./workspace.js";

/** What a person enters, by each field's `action_id`. `null` clears a field; the rest keep their initial value. */
export type Entries = Record<string, string | string[] | null>;

/** A view as Slack sends it back, with what was entered. Throws at what Slack's own form would not allow. */
export function filledIn(view: View, entries: Entries) {
  const inputs = view.blocks.flatMap(({ block_id, element, optional }) =>
    element ? { block_id, element, optional } : [],
  );
  const unknown = Object.keys(entries).filter(
    (name) => !inputs.some(({ element }) => element.action_id === name),
  );
  if (unknown.length > 0) throw new Error(`The form has no field ${unknown.join(", ")}`);
  const values = inputs.map(({ block_id, element, optional }) => {
    const name = element.action_id ?? "";
    const chosen = [name in entries ? entries[name] : initialOf(element)]
      .flat()
      .filter((value) => value != null);
    if (chosen.length === 0 && !optional) throw new Error(`The form requires ${name}`);
    return [block_id, { [name]: { type: element.type, ...stateOf(element, chosen) } }];
  });
  const { id, type, callback_id, private_metadata } = view;
  return { id, type, callback_id, private_metadata, state: { values: Object.fromEntries(values) } };
}

function initialOf(field: Element) {
  const text = field.initial_time ?? field.initial_value ?? field.initial_conversation;
  return text ?? field.initial_option?.value ?? field.initial_options?.map(({ value }) => value);
}

function stateOf(field: Element, chosen: string[]) {
  const [first = null] = chosen;
  if (field.type === "timepicker") return { selected_time: first };
  if (field.type === "plain_text_input") return { value: first };
  if (field.type === "conversations_select") return { selected_conversation: first };
  const selected = chosen.map((value) => {
    const option = optionsOf(field).find((offered) => offered.value === value);
    if (!option) throw new Error(`${field.action_id} does not offer ${value}`);
    return option;
  });
  return field.type === "static_select" ? { selected_option: selected[0] } : { selected_options: selected };
}
