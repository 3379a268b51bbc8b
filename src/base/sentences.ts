/** A note's sentences and list items, each as one line of Markdown. */
export function sentencesOf(markdown: string): string[] {
  return markdown
    .split(
      /\n(?=[ \t]{0,12}(?:[-*+#]+ |\d+\. |\n|[A-Z][a-z]+[ :]|[a-z-]+: ))|(?<=[^\s.][.!?])(?<!\b(?:e\.g|i\.e|vs)\.)\s/,
    )
    .map((sentence) =>
      sentence
        .replace(/\s+/g, " ")
        .trim()
        .replace(/^(?:[-*+#]+|\d+\.) /, ""),
    )
    .filter(Boolean);
}
