import { Upstream } from "../../test/support/upstream.js";

/** Rewrites one release's part of a changelog. */
type Reformat = (release: string) => string;

/** The bot must read through these, in a new release too. */
const RESTYLINGS: Reformat[] = [
  (release) => release.replace(/^# v.*/, "$& (2031-01-05)"),
  (release) => release.replace(/\[#\d+\]\(([^()]+)\)/g, "$1"),
  (release) => release.replace(/^# v/, "# Kubernetes v"),
];

/** It cannot read through these, and must keep what it has. */
const DAMAGES: Reformat[] = [
  (release) => release.replace(/^# v.*/, "# An earlier patch"),
  (release) => release.replace(/\n.*/s, "\n\n"),
  (release) => release.replaceAll("### Bug or Regression", "### Repairs"),
  (release) => release.replace(/\(\[#(\d+)\].*?\)\)/g, "{PR $1}"),
];

/** An upstream that each day writes its changelogs in another style, and damages a release of each. */
export class FickleUpstream extends Upstream {
  private readonly plain = new Map<string, string>();
  private reformat?: Reformat;
  reformats = 0;

  /** Only releases that the bot has read are damaged: what it never saw whole it cannot keep. */
  startDay(day: number, read: ReadonlySet<string>): void {
    this.reformat = (release) => {
      const version = /^# v(\S+)/.exec(release)?.[1] ?? "";
      const isDamaged = read.has(version) && Number(version.split(".")[2]) % 2 === day % 2;
      if (isDamaged) this.reformats++;
      return (isDamaged ? DAMAGES[day % DAMAGES.length] : RESTYLINGS[day % RESTYLINGS.length])(release);
    };
    for (const [path, content] of this.plain) this.write(path, content);
  }

  override write(path: string, content: string): void {
    const { reformat } = this;
    const isReformatted = reformat && path.includes("CHANGELOG-");
    if (isReformatted) this.plain.set(path, content);
    super.write(
      path,
      isReformatted
        ? content
            .split(/^(?=# v)/m)
            .map(reformat)
            .join("")
        : content,
    );
  }
}
