const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };
const LINK = /<((?:[a-z][a-z+.-]{0,20}:\/\/|mailto:|tel:)[^<>|\s]+)(?:\|([^<>]*))?>/gi;
const NAMES_A_CHANGE = /\/(?:pull|issues)\/\d/i;

/**
 * Slack escapes three characters, and links anything like a host name (`networking.k8s.io`), even inside code.
 * A link becomes its label, which is what was typed, unless Slack shortened that or the address says more.
 */
export function withoutSlackMarkup(text: string): string {
  return text
    .replace(LINK, (_, address: string, label?: string) =>
      !label || label.includes("…") || NAMES_A_CHANGE.test(address) ? address : label,
    )
    .replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
}
