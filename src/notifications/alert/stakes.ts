import { cached, groupBy, listsBy } from "../../base/collections.js";
import { isBlocking, judgeAt } from "../../features/check/findings.js";
import { findingSentence } from "../../features/check/wording.js";
import type { Catalog } from "../../model/catalog.js";
import { isEnding, subjectsEndedBy } from "../../model/citations.js";
import { BEGINNING, type Event } from "../../model/event.js";
import { mentionsOf, notesIn } from "../../model/mentions.js";
import { type Change, isBreaking } from "../../model/note.js";
import { type Subject, subjectKey } from "../../model/subject.js";
import { matchKey, subjectsOf, type Use } from "../../model/use.js";
import { isPatch, isPrerelease, minorOf } from "../../model/versions.js";
import { subjectNames } from "../../reply/event.js";
import { citedGist } from "../../reply/gist.js";
import { type Rich, rich } from "../../reply/reply.js";
import { groupsNamed, type Outline, outlinesIn, type UseGroup } from "../../store/inventories.js";
import type { Db } from "../../store/schema.js";

/** Something that a release deprecates, removes or locks. Without a change, only a table says so. */
interface Stake {
  subject: Subject;
  version: string;
  change?: Change;
}

/** What one release means for the users of one subject. */
interface Effect {
  version: string;
  changes: Change[];
  breaks: boolean;
  sentence: Rich;
}

export type Hit = UseGroup & Effect;

/** What a channel's clusters use of some releases' stakes, and which of them have an inventory at all. */
export interface Touched {
  hits: Hit[];
  outlines: Outline[];
}

const GIST_LENGTH = 200;

const isAtStake = (event: Event) =>
  (isEnding(event) || event.step === "ineffective" || event.locked === true) &&
  !event.forecast &&
  event.earliest !== BEGINNING;

function stakesOf(catalog: Catalog, version: string): Stake[] {
  const told = mentionsOf(catalog, notesIn(catalog, [version]).filter(isBreaking)).flatMap(({ change }) =>
    subjectsEndedBy(catalog, change).map((subject) => ({ subject, version, change })),
  );
  const tabled =
    isPatch(version) || isPrerelease(version)
      ? []
      : catalog.events.filter((event) => event.version === minorOf(version) && isAtStake(event));
  return [...told, ...tabled.map(({ subject }) => ({ subject, version }))];
}

/** Joins what some releases end with what clusters use. Each subject is judged once, for all channels. */
export class Stakes {
  private readonly stakes: Stake[];
  private readonly byKey: Map<string, Stake[]>;
  private readonly effects = new Map<string, Effect[]>();

  constructor(
    private readonly catalog: Catalog,
    versions: readonly string[],
  ) {
    this.stakes = versions.flatMap((version) => stakesOf(catalog, version));
    this.byKey = listsBy(this.stakes, ({ subject }) => [matchKey(subject)]);
  }

  /** By channel. One without any inventory is absent. */
  async touched(db: Db, workspace: string, channels: readonly string[]): Promise<Map<string, Touched>> {
    const outlines = groupBy(await outlinesIn(db, workspace, channels), ({ channel }) => channel);
    const subjects = this.stakes.map(({ subject }) => subject);
    const groups = outlines.size > 0 ? await groupsNamed(db, workspace, [...outlines.keys()], subjects) : [];
    const hits = groupBy(
      groups.flatMap((group) => this.effectsOn(group.uses[0]).map((effect) => ({ ...group, ...effect }))),
      ({ channel }) => channel,
    );
    return new Map(
      [...outlines].map(([channel, own]) => [channel, { outlines: own, hits: hits.get(channel) ?? [] }]),
    );
  }

  private effectsOn(use: Use): Effect[] {
    const key = `${subjectKey(use.subject)} ${use.value} ${use.evidence}`;
    return cached(this.effects, key, () => this.judge(use));
  }

  private judge(use: Use): Effect[] {
    const stakes = subjectsOf(use).flatMap((subject) => this.byKey.get(matchKey(subject)) ?? []);
    return [...groupBy(stakes, ({ version }) => version)].flatMap(([version, own]) => {
      const changes = own.flatMap(({ change }) => change ?? []);
      const [change] = changes;
      const finding = judgeAt(this.catalog, minorOf(version))(use);
      if (finding && finding.trouble !== "too new" && (change || finding.since === minorOf(version))) {
        const sentence = findingSentence({ ...finding, use });
        return { version, changes, breaks: isBlocking(finding), sentence };
      }
      if (!change) return [];
      const gist = citedGist(this.catalog, change, GIST_LENGTH);
      const sentence = rich(subjectNames([use.subject]), " is named in a note: ", gist);
      return { version, changes, breaks: false, sentence };
    });
  }
}
