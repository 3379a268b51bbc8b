import type { Line } from "./lines.js";

const DEFINITION = /^ {0,3}\[([^[\]]+)\]:[ \t]*<?([^\s<>]*[/#.][^\s<>]*)>?(?:[ \t]+["'(].*)?[ \t]*$/;
const CODE_OR_REFERENCE = /`[^`]*`|\[([^[\]]+)\](?:\[([^[\]]*)\])?(?!\()/g;
const LONGEST_ADDRESS = 500;

/** Turns reference links into inline ones and drops their definitions: a note is shown without its document. */
export function withInlineLinks(lines: readonly Line[]): Line[] {
  const addresses = new Map<string, string>();
  const rest = lines.filter((line) => {
    const [, label, address] = (!line.code && DEFINITION.exec(line.text)) || [];
    if (label && address && address.length <= LONGEST_ADDRESS) addresses.set(label.toLowerCase(), address);
    return !label;
  });
  if (addresses.size === 0) return rest;

  const inlined = (written: string, text?: string, label?: string) => {
    const address = text && addresses.get((label || text).toLowerCase());
    return address ? `[${text}](${address})` : written;
  };
  return rest.map((line) =>
    line.code ? line : { ...line, text: line.text.replace(CODE_OR_REFERENCE, inlined) },
  );
}
