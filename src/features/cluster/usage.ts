import { assessUse } from "../../assessment/assess.js";
import { findingSentence, placesOf } from "../../assessment/wording.js";
import { groupBy, unique } from "../../base/collections.js";
import { unknownNameReply, whosePhrase } from "../../fleet/blockers-reply.js";
import { whoseIn } from "../../fleet/whose.js";
import { clusterNames } from "../../fleet/wording.js";
import type { Catalog } from "../../model/catalog.js";
import { newestMinor, nextMinor } from "../../model/minors.js";
import type { Subject } from "../../model/subject.js";
import { countOf, isUseOf, type Use } from "../../model/use.js";
import { nameAskedAbout } from "../../question/cluster.js";
import { namingIn } from "../../question/fleet.js";
import type { Question } from "../../question/question.js";
import { ageOf, howToSendInventory, unseenBlocks } from "../../reply/inventory.js";
import { firstLines, inlineList } from "../../reply/lists.js";
import {
  andList,
  bold,
  code,
  footnote,
  list,
  paragraph,
  plainText,
  type Rich,
  rich,
  sentence,
} from "../../reply/reply.js";
import { groupsNamed, outlinesIn } from "../../store/inventories.js";
import { sharesBy } from "../../store/shares.js";
import type { Answerer } from "../feature.js";

const MOST_LINES = 20;
const MOST_CLUSTERS_NAMED = 10;

const namesOf = (names: string[]) =>
  names.length > MOST_CLUSTERS_NAMED ? `${names.length} clusters` : andList(names);

function wantedBy(question: Question, names: string[]): Subject[] {
  const name = nameAskedAbout(question, names);
  return question.subjects.length === 0 && name ? [{ type: "name", name }] : question.subjects;
}

/** What is to become of the subject, if it is on its way out. */
function lifecycleSentences(catalog: Catalog, use: Use): Rich[] {
  return assessUse(catalog, use, { to: nextMinor(newestMinor(catalog) ?? "1.0") }).findings.map(
    findingSentence,
  );
}

/** "Who still uses cephfs?" */
export const answerUsage: Answerer = async ({ question, catalog, clusters, channel, now }) => {
  const named = question.clusters.length > 0 ? question.clusters : clusters;
  const asked = named.map(({ name }) => name);
  if (!channel || asked.length === 0) return undefined;
  const { db } = channel.store;
  const { workspace, channel: here } = channel.place;
  const outlines = (await outlinesIn(db, workspace, [here])).filter(({ cluster }) => asked.includes(cluster));
  const unknown = named.filter(({ name }) => !outlines.some(({ cluster }) => cluster === name));
  const gap =
    unknown[0] &&
    `I have no inventory of ${namesOf(unknown.map(({ name }) => name))}. ${howToSendInventory(unknown[0])}`;
  if (outlines.length === 0) return { blocks: [paragraph(bold("That is not known. "), sentence(gap ?? ""))] };

  const naming = namingIn(catalog, question);
  const shares = await sharesBy(db, workspace, here);
  const whose = await whoseIn(db, channel.place, { clusters: named, shares, namespaces: [] }, naming);
  if ("unknown" in whose)
    return { ...unknownNameReply(named, whose.unknown), isComplete: true, isSmallTalk: true };
  const where = whosePhrase(whose, named, shares);

  const wanted = wantedBy(question, whose.type === "all" ? [] : naming.words);
  const groups = (await groupsNamed(db, workspace, [here], wanted)).flatMap((group) => {
    const cluster = named.find(({ name }) => name === group.cluster);
    const uses = group.uses.filter(({ object }) => cluster && whose.covers(cluster, object?.namespace ?? ""));
    const [first, ...others] = uses;
    const isWanted = first && wanted.some((subject) => subject.type === "name" || isUseOf(first, subject));
    return isWanted ? { ...group, uses: [first, ...others] as const, count: countOf(uses) } : [];
  });
  const ages = [...groupBy(outlines, (outline) => ageOf(outline, now))]
    .slice(0, MOST_CLUSTERS_NAMED)
    .map(([age, alike]) => `${namesOf(alike.map(({ cluster }) => cluster))}: ${age}.`);
  const basis = footnote(
    ages.join(" "),
    named.some(({ share }) => share) && " Of a shared cluster, only the shared namespaces were searched.",
    gap && rich(" ", sentence(gap)),
  );
  const names = (subjects: Subject[]) => inlineList(unique(subjects.map(({ name }) => name)).map(code), 3);

  if (groups.length === 0) {
    // Of a thing that no inventory would list, its absence says nothing.
    if (wanted.every(({ type }) => type === "name")) return undefined;
    const known = namesOf(outlines.map(({ cluster }) => cluster));
    return {
      blocks: [
        paragraph(
          bold("Nothing that I have seen of "),
          where.length > 0 && rich(where, " on "),
          bold(`${known} uses `),
          names(wanted),
          bold("."),
        ),
        basis,
        ...unseenBlocks({ unseen: unique(outlines.flatMap(({ unseen }) => unseen)).slice(0, 5) }),
      ],
      names: whose.names,
      isComplete: true,
    };
  }

  const users = unique(groups.map(({ cluster }) => cluster)).sort();
  const bySubject = groupBy(groups, ({ uses: [{ subject }] }) => `${subject.name} ${subject.owner}`);
  const subjects = [...bySubject.values()].map(([{ uses }]) => uses[0]);
  const rows = groups
    .sort((a, b) => a.cluster.localeCompare(b.cluster))
    .map(({ cluster, uses, count }) => ({
      cluster,
      text: rich(subjects.length > 1 && rich(", ", code(uses[0].subject.name)), ": ", placesOf(uses, count)),
    }));
  const lines = [...groupBy(rows, ({ text }) => plainText(text)).values()].map((alike) =>
    rich(bold(clusterNames(unique(alike.map(({ cluster }) => cluster)))), alike[0].text),
  );
  return {
    blocks: [
      paragraph(
        bold(`${namesOf(users)} ${users.length === 1 ? "uses" : "use"} `),
        names(subjects.map(({ subject }) => subject)),
        whose.type !== "all" && rich(" in ", where),
        bold("."),
      ),
      list(firstLines(lines, MOST_LINES)),
      ...subjects
        .slice(0, 3)
        .flatMap((use) =>
          lifecycleSentences(catalog, use).map((text) => paragraph("Why it matters: ", text)),
        ),
      basis,
    ],
    names: whose.names,
    isComplete: true,
  };
};
