// Every bracketed pattern here excludes its own opening bracket, which keeps a search linear.

export const LINK = /!?\[([^[\]]*)\]\((?:[^()]|\([^()]*\))*\)/g;

/** A heading or label without links, emphasis, code marks and tags. */
export function plainText(markdown: string): string {
  return markdown
    .replace(LINK, "$1")
    .replace(/<\/?[a-z][^<>]*>|[*`\\]|(?<!\w)_{1,2}|_{1,2}(?!\w)/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

export const wordCount = (text: string) => text.match(/\S+/g)?.length ?? 0;

/** A comment in a code span is part of what the note says. */
export function withoutComments(markdown: string): string {
  return markdown.replace(/(`[^`\n]*`)|<!--(?:(?!<!--|-->)[\s\S]){0,5000}-->/g, "$1");
}

/** `kubelet: …`, unless the text already says what it is about. */
export function withSubject(subject: string | undefined, text: string): string {
  if (!subject || text.toLowerCase().includes(plainText(subject).toLowerCase())) return text;
  return `${subject}: ${text}`;
}

/** Prose keeps its heading as a first line. */
export const withHeading = (heading: string, text: string) => `### ${heading}\n\n${text}`;
