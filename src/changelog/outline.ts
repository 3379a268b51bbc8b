/** A heading and the text below it, up to the next heading of any depth. */
export interface Section {
  /** 0 for the text before the first heading. */
  depth: number;
  title: string;
  /** The heading as written, then the body. */
  source: string;
  body: string;
}

const ATX_HEADING = /^ ?(#{1,6})[ \t]+(?=\S)/;
const FENCE = /^[ \t]*(?:[-*][ \t])?(`{3,}(?!.*`)|~{3,})/;

/** Cuts a document at its headings without parsing it, so that unchanged releases cost next to nothing. */
export function outline(text: string): Section[] {
  const parts = [{ depth: 0, title: "", heading: "", lines: [] as string[] }];
  let fenced = false;
  for (const line of text.replace(/^\uFEFF/, "").split(/\r?\n/)) {
    if (FENCE.test(line)) fenced = !fenced;
    const marks = fenced && !line.startsWith("# v") ? null : ATX_HEADING.exec(line);
    if (marks) {
      fenced = false;
      parts.push({
        depth: marks[1]?.length ?? 1,
        title: line.slice(marks[0].length).trim(),
        heading: line,
        lines: [],
      });
    } else parts.at(-1)?.lines.push(line);
  }
  return parts.map(({ depth, title, heading, lines }) => {
    const body = lines.join("\n");
    return { depth, title, body, source: `${heading}\n${body}` };
  });
}
