const UNUSUAL = /[\r\u00a0\u200b\u2010-\u2015\u2212\ufeff]/;

/** Undoes what chat clients, web pages and word processors do to spaces and dashes. Every line stays where it is. */
export function plainText(text: string): string {
  if (!UNUSUAL.test(text)) return text;
  return (
    text
      .replaceAll("\u00a0", " ")
      // `cat` leaves each file's BOM in the stream.
      .replace(/[\u200b\ufeff]/g, "")
      .replace(/\r\n?/g, "\n")
      .replace(/[\u2010\u2011\u2212]/g, "-")
      .replace(/^(?:[–—]-{0,2}|-{1,2}[–—])[ \t]*$/gm, "---")
      .replace(/^([ \t]*)[–—](?= )/gm, "$1-")
      .replace(/(?<=^|[\s"'“‘=[,])-?[–—]-?(?=[a-z])/gm, "--")
      .replace(/(?<=\w)–(?=\w)/g, "-")
  );
}

export const withStraightQuotes = (text: string) => text.replace(/[“”„]/g, '"').replace(/[‘’]/g, "'");
