/** A note's sentences and list items, each as one line of Markdown. */
export function sentencesOf(markdown: string): string[] {
  return markdown
    .split(
      /\n(?=[ \t]{0,12}(?:[-*+#]+ |\d+\. |\n|[a-z-]+: ))|(?<!(?:\b(?:the|an?|of|to|for|in|and|or|with|by|from|that|when)|,) ?)\n(?=[ \t]{0,12}[A-Z][a-z]+[ :])|(?<=[^\s.][.!?])(?<!\b(?:e\.g|i\.e|vs)\.)\s/,
    )
    .map((sentence) =>
      sentence
        .replace(/\s+/g, " ")
        .trim()
        .replace(/^(?:[-*+#]+|\d+\.) /, ""),
    )
    .filter(Boolean);
}
