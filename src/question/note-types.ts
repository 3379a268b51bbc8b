import { type Change, isBreaking } from "../model/note.js";

export type NoteType = "fix" | "feature" | "retirement" | "stable" | "beta" | "alpha";

interface Sign {
  asked: RegExp;
  fits(change: Change): boolean;
}

const FIX = /^(?:[\w`' -]{1,30}: )?(?:fix|resolv|correct|prevent|avoid|ensur)|\b(?:bug|regression)\b/i;
const ADDITION =
  /^(?:[\w`' -]{1,30}: )?(?:add|introduc|implement|allow|support|enabl|new)|\b(?:can now|now supports?|a new)\b/i;

const reaches = (stage: string) => {
  const reached = new RegExp(
    `\\b(?:to|now|is|are|as|reached|an?|new) [\`*]{0,2}(?:${stage})\\b|^\\[(?:${stage})\\]`,
    "i",
  );
  return ({ text }: Change) => reached.test(text);
};
const isStable = reaches("GA|stable|general(?:ly)? availab\\w+|v\\d(?!\\.\\d)");

export const NOTE_TYPES: Record<NoteType, Sign> = {
  fix: {
    asked:
      /\b(?:fix|bug|regress|patched|broke|crash|panic|fail|error|stuck|hang|leak|wrong|ignor|reject|refus|die[sd]\b|kill|slow|spam|flood|invalid|unable|cannot|never|keeps|why|(?:wo|does|did|do|ca|is|are)nt\b|used to|suddenly|lost|missing|even (?:tho|when|if|with)|although|instead of|no reason|over and over|no effect|does nothing|not (?:work|found|start)|forbidden|denied|tim(?:es|ed|ing) out|stopped|started \w+ing)/,
    fits: ({ kinds, text }) => kinds.includes("bug") || kinds.includes("regression") || FIX.test(text),
  },
  feature: {
    asked:
      /\b(?:(?:can|could) (?!not)\w+|is there (?:an?|any)|how (?:do|can|to)|way to|possible|supports?|added|introduced|available|minimum|how old|(?:any|an) (?:option|flag|setting|knob))\b/,
    fits: ({ kinds, text }) =>
      kinds.includes("feature") || kinds.includes("api-change") || ADDITION.test(text),
  },
  retirement: {
    asked:
      /\b(?:deprecat|remov(?:ed|al)|dropped|gone\b|go(?:ing|es)? away|way out|ripped|sunset|retired|no longer|anymore|stop(?:s|ped)? (?:work|accept|serv|being)|replace(?:ment|s|d)\b|still (?:work|support|be|use|handle)|where did|(?:unknown|unrecognized) (?:flag|command|feature|field))/,
    fits: isBreaking,
  },
  stable: {
    asked: /\b(?:ga|stable|graduat\w+|generally available|general availability|prod(?:uction)? ready)\b/,
    fits: (change) => isStable(change) && !/\bremov/i.test(change.text.slice(0, 60)),
  },
  beta: {
    asked: /\bbeta\b|\b(?:on|enabled) by default\b/,
    fits: reaches("beta|enabled by default"),
  },
  alpha: { asked: /\balpha\b/, fits: reaches("alpha") },
};

const QUESTION_OR_WISH =
  /^\W*(?:wh\w+|how|is|are|was|were|do|does|did|can|could|will|should|has|have|any\w*|since|in|get|make|let|allow|limit|turn|stop|set|use|list|show)\b|\b(?:want|need|looking for)\b/;
const WORDS_OF_A_REPORT = 8;

/** Whoever tells at length what their cluster does, and asks nothing, has a problem with it. */
const isReport = (text: string) =>
  !QUESTION_OR_WISH.test(text) && text.split(/\s+/).length >= WORDS_OF_A_REPORT;

/** `text` is in lower case, without apostrophes. */
export function noteTypesIn(text: string): NoteType[] {
  const types = (Object.keys(NOTE_TYPES) as NoteType[]).filter((type) => NOTE_TYPES[type].asked.test(text));
  return types.length === 0 && isReport(text) ? ["fix"] : types;
}
