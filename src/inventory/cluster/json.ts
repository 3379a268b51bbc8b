/** Undefined for anything but a JSON object. The parser's message is dropped, since it quotes the text. */
export function jsonIn(text: string): object | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
