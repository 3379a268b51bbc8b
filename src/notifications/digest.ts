import { groupBy, unique } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import { kindNoun, kindRank, kindTitle } from "../model/kinds.js";
import { type Mention, needsAction } from "../model/mentions.js";
import { isBreaking, type Note } from "../model/note.js";
import { sigName, sigTitle } from "../model/sigs.js";
import { releaseLink } from "../reply/change.js";
import { inlineList } from "../reply/lists.js";
import {
  mentionLine,
  mentionLinks,
  mentionText,
  releasesPhrase,
  seenBlocks,
  unlabelledFootnote,
  versionsOf,
} from "../reply/mentions.js";
import {
  type Block,
  bold,
  counted,
  footnote,
  heading,
  joined,
  list,
  paragraph,
  type Reply,
  type Rich,
  rich,
  section,
  stacked,
} from "../reply/reply.js";

export interface Digest {
  mentions: readonly Mention[];
  /** The SIGs that were asked for; none means all. */
  sigs: readonly string[];
  unlabelled: readonly Note[];
}

/** Up to this many changes are given whole in the lead. */
const FEW = 6;
const MOST_IN_LEAD = 4;
const MOST_RELEASES_LINKED = 12;
/** A note under this many SIGs is nearly always a dependency bump. */
const MANY_SIGS = 5;

const sigsOfMention = ({ notes }: Mention) => unique(notes.flatMap((note) => note.sigs));
const kindsOf = ({ notes }: Mention) => notes.flatMap((note) => note.kinds);
const isSecurity = ({ notes }: Mention) => notes.some((note) => note.alerts.includes("security"));
const breaks = ({ notes }: Mention) => notes.some(isBreaking);
const isUrgent = (mention: Mention) => isSecurity(mention) || needsAction(mention);
const isBroad = (mention: Mention) => sigsOfMention(mention).length >= MANY_SIGS;
const byKind = (a: Mention, b: Mention) => kindRank(kindsOf(a)) - kindRank(kindsOf(b));

export function digestReply(catalog: Catalog, { mentions, sigs, unlabelled }: Digest): Reply {
  const versions = versionsOf(mentions.flatMap(({ notes }) => notes));
  const fresh = mentions
    .filter(({ seen }) => !seen)
    .sort((a, b) => Number(isBroad(a)) - Number(isBroad(b)) || byKind(a, b));
  const urgent = fresh.filter(isUrgent).sort((a, b) => Number(isSecurity(b)) - Number(isSecurity(a)));
  const seen = seenBlocks(
    catalog,
    mentions.filter(({ seen }) => seen),
  );

  const scope = scopeOf(
    catalog,
    sigs.filter((sig) => mentions.some((mention) => sigsOfMention(mention).includes(sig))),
  );
  const title = `${scope && `${scope}: `}${counted(mentions.length, "change")} in ${releasesPhrase(catalog, versions)}`;
  const warnings = [
    [fresh.filter(isSecurity).length, "security"],
    [fresh.filter(needsAction).length, "action required"],
  ].flatMap(([count, what]) => (count ? `${count} ${what}` : []));
  const summary = `${title}${warnings.length > 0 ? ` (${warnings.join(", ")})` : ""}.`;
  const entries = (shown: readonly Mention[], length: number) =>
    shown.map((mention) => entry(catalog, mention, length));
  const footer = unlabelledFootnote(catalog, "digest", unlabelled);

  if (mentions.length <= FEW)
    return {
      summary,
      blocks: [heading(title), ...entries(unique([...urgent, ...fresh]), 400), ...seen, ...footer],
    };

  const leading = unique([...urgent, ...fresh.filter(breaks)]).slice(0, MOST_IN_LEAD);
  const others = fresh.filter((mention) => !isUrgent(mention) && !leading.includes(mention));
  const overflow = urgent.slice(MOST_IN_LEAD);
  const moreUrgent =
    overflow.length > 0 ? `, starting with ${overflow.length} more on security or needing action` : "";
  const implied = versions.length === 1 ? versions[0] : undefined;
  const broad = others.filter(isBroad);
  const narrow = others.filter((mention) => !isBroad(mention));
  return {
    summary,
    blocks: [
      heading(title),
      footnote(releaseLinks(catalog, versions)),
      paragraph(counts(mentions)),
      ...entries(leading, 220),
      footnote(
        `${leading.length > 0 ? "The other" : "All"} ${mentions.length - leading.length} follow in the thread${moreUrgent}.`,
      ),
      ...footer,
    ],
    thread: stacked(
      overflow.length > 0 && [heading("Security and action required"), ...entries(overflow, 600)],
      sections(catalog, narrow, sigs, implied),
      seen,
      broad.length > 0 && [
        heading(`Across many ${catalog.project.groupNoun}s`),
        list(broad.map((mention) => mentionLine(catalog, mention, 300, implied))),
      ],
    ),
  };
}

function scopeOf(catalog: Catalog, sigs: readonly string[]): string {
  const [first, ...rest] = sigs;
  if (first === undefined) return "";
  if (sigs.length > 3) return counted(sigs.length, catalog.project.groupNoun);
  return [sigTitle(catalog, first), ...rest.map((sig) => sigName(catalog, sig))].join(", ");
}

function releaseLinks(catalog: Catalog, versions: readonly string[]): Rich {
  const links = versions.map((version) => {
    const date = catalog.releases.get(version)?.date;
    return rich(releaseLink(catalog, version), date && versions.length <= 4 && ` (${date})`);
  });
  return inlineList(links, MOST_RELEASES_LINKED);
}

function counts(mentions: readonly Mention[]): string {
  const groups = groupBy(mentions.toSorted(byKind), (mention) => kindNoun(kindsOf(mention)));
  return [...groups].map(([{ one, many }, group]) => counted(group.length, one, many)).join(" · ");
}

function entry(catalog: Catalog, mention: Mention, length: number): Block {
  const flags = [isSecurity(mention) && "Security", needsAction(mention) && "Action required"].filter(
    Boolean,
  );
  const alerts = unique(mention.notes.flatMap((note) => note.alerts));
  const sigs = sigsOfMention(mention);
  return {
    type: "entry",
    text: mentionText(mention, length),
    details: joined([
      flags.length > 0 ? bold(flags.join(", ")) : alerts.join(", ") || kindsOf(mention)[0],
      !isBroad(mention) && scopeOf(catalog, sigs),
      mentionLinks(catalog, mention),
    ]),
  };
}

/** By SIG, then by kind. A change under several SIGs stands once, under the first that was asked for. */
function sections(
  catalog: Catalog,
  mentions: readonly Mention[],
  asked: readonly string[],
  implied?: string,
): Block[] {
  const homeOf = (mention: Mention) => {
    const sigs = sigsOfMention(mention);
    return sigs.find((sig) => asked.includes(sig)) ?? sigs[0];
  };
  const bySig = groupBy(mentions, homeOf);
  const { title, groupNoun } = catalog.project;
  const unlabelled = bySig.size > 1 ? `No ${groupNoun} label` : title;
  const lineOf = (mention: Mention) => mentionLine(catalog, mention, 400, implied);
  // Sorting puts undefined last.
  return [...bySig.keys()].sort().flatMap((sig) => {
    const kinds = groupBy(bySig.get(sig) ?? [], (mention) => kindTitle(kindsOf(mention)));
    return [
      heading(sig === undefined ? unlabelled : sigTitle(catalog, sig)),
      ...[...kinds].flatMap(([kind, group]) => section(kind, group.map(lineOf))),
    ];
  });
}
