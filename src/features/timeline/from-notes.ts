import { sentencesOf } from "../../base/sentences.js";
import type { Event } from "../../model/event.js";
import { arrivalOf } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { compareVersions, minorOf } from "../../model/versions.js";
import { glossary } from "../../question/glossary.js";
import { PROGRAM_WORDS } from "../../question/programs.js";
import { wordSet, wordsIn } from "../../question/sentence.js";
import { termOf } from "../../question/words.js";

const ENDED = "(deprecated|removed|dropped|no longer (?:supported|served))";
const STATEMENTS = [
  new RegExp(
    `^(?<thing>.{3,90}?) (?:is|are|was|were|has been|have been) (?:now |officially |completely )*(?<verb>${ENDED})\\b`,
  ),
  /^marked (?<thing>.{3,90}?) as (?<verb>deprecated)\b/,
  /^(?<verb>deprecate[sd]?|remove[sd]?|drop(?:s|ped)?) (?<thing>.{3,90}?)(?:[,;(]|\.?$| (?:which|that|in favou?r|since|as of|because)\b)/,
];
/** Words that leave a thing what it is. */
const QUALIFIERS = wordSet(
  "mode modes proxy value backend support api apis in-tree built-in legacy deprecated previously long feature type code config configuration beta alpha",
);
/** "Container Runtime Interface (CRI)". */
const SPELT_OUT = /(?:[A-Z]\w+ ){2,5}\(([A-Z]{2,5})\)/g;
const SERVERS = /^(?:in )?(?:kubelet|kube-[a-z-]+|action required)$/;
const NOTES_READ = 15;

/** A phrase's terms, without the programs that it names and its qualifiers. "AppArmor annotations" has two. */
function termsOf(text: string): Set<string> {
  const words = wordsIn(text.replace(PROGRAM_WORDS, " ")).filter(
    (word) => !QUALIFIERS.has(word) && !glossary().lists.filler.has(word),
  );
  return new Set(words.map((word) => termOf(word.replace(/^--/, ""))));
}

/** The step that a change takes of exactly this thing. One that ends a part of it, as a flag or a metric, takes none.
 * A later sentence, or one under a prefix such as "kubeadm:", may mean only within its note's subject, as a note on swap
 * does with "support for cgroup v1 is removed". */
function stepOf(
  { text }: Change,
  asked: ReadonlySet<string>,
  programs: readonly string[],
): "deprecated" | "removed" | undefined {
  const lower = text.toLowerCase().replace(/[`"*]/g, "");
  // A note on another program's thing of that name is no answer.
  if (lower.match(PROGRAM_WORDS) && !programs.every((program) => lower.includes(program))) return undefined;
  const prefix = /^([\w -]{1,25}): /.exec(lower)?.[1];
  if (prefix && !SERVERS.test(prefix) && !programs.includes(prefix)) return undefined;
  for (const [place, sentence] of sentencesOf(text).slice(0, 2).entries()) {
    const clause =
      sentence
        .replace(SPELT_OUT, "$1")
        .toLowerCase()
        .replace(/[`"*]/g, "")
        .replace(/^(?:[\w -]{1,25}: ){1,2}/, "")
        .split(/, and /, 1)[0] ?? "";
    for (const pattern of STATEMENTS) {
      const { thing = "", verb } = pattern.exec(clause.replace(/ \([^()]*\)/g, ""))?.groups ?? {};
      const terms = termsOf(thing);
      if (verb && terms.size === asked.size && [...asked].every((term) => terms.has(term)))
        return verb.startsWith("deprecat") ? "deprecated" : place === 0 ? "removed" : undefined;
    }
  }
  return undefined;
}

/** The end of a thing that no table lists, such as a proxy mode, as the notes that were found for it state it. */
export function endStatedIn(
  found: readonly Change[],
  words: readonly string[],
): { event: Event; change: Change }[] {
  const text = words.join(" ");
  const asked = termsOf(text);
  if (asked.size === 0) return [];
  const programs = text.match(PROGRAM_WORDS) ?? [];
  return found
    .slice(0, NOTES_READ)
    .flatMap((change) => {
      const step = !change.revertedBy && stepOf(change, asked, programs);
      const event = step && {
        subject: { type: "name" as const, name: text },
        step,
        version: minorOf(arrivalOf(change)),
        source: { type: "note" as const },
      };
      return event ? { event, change } : [];
    })
    .sort((a, b) => compareVersions(a.event.version, b.event.version));
}
