/** Each row of each Markdown table in a page, by its column's heading. Emphasis, links and code marks are dropped. */
export function tableRows(page: string): Record<string, string>[] {
  const cellsOf = (line: string) =>
    line
      .trim()
      .replace(/^\||\|$/g, "")
      .split("|")
      .map((cell) => cell.replace(/\]\[\w*\]|\]\(\S*\)|[[*`]/g, "").trim());
  return (page.match(/(?:^.*\|.*\n?){3,}/gm) ?? []).flatMap((table) => {
    const [headings = [], , ...rows] = table.trim().split("\n").map(cellsOf);
    return rows.map((cells) => Object.fromEntries(headings.map((heading, at) => [heading, cells[at] ?? ""])));
  });
}

export const cellOf = (row: Record<string, string>, heading: RegExp) =>
  Object.entries(row).find(([name]) => heading.test(name))?.[1];
